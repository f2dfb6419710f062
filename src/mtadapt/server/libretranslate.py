"""LibreTranslate's protocol, which Weblate has built in."""

from functools import cache
from typing import Literal

from py3langid.langid import MODEL_FILE, LanguageIdentifier
from starlette.concurrency import run_in_threadpool

from mtadapt.server.models import Model, Models, check_size, name_of
from mtadapt.server.routes import route
from mtadapt.text.languages import base_of

# Weblate will not save its settings unless this is answered, whatever its languages are.
_WEBLATE_PROBE = (["test"], "en", "de")


async def translate(
    models: Models,
    q: str | list[str],
    source: str,
    target: str,
    format: Literal["text", "html"] = "text",  # The engine keeps markup in either.
    alternatives: int = 0,
) -> object:
    if (q, source, target) == _WEBLATE_PROBE and not models.fitting(source, target):
        return {"translatedText": q}
    check_size(texts := [q] if isinstance(q, str) else q)
    reply: dict[str, list[object]] = {}
    if source == "auto":
        model, confidence = await _model_for(" ".join(texts), models, target)
        detected = {"language": _code(model.languages.source), "confidence": confidence}
        reply["detectedLanguage"] = [detected] * len(texts)
    else:
        model = models.find(source, target)
    reply["translatedText"] = [translation.text for translation in await model.translate(texts)]
    if alternatives:
        reply["alternatives"] = [[]] * len(texts)
    return {name: values[0] for name, values in reply.items()} if isinstance(q, str) else reply


async def suggest(models: Models, q: str, s: str, source: str, target: str) -> object:
    if source == "auto":
        model, _ = await _model_for(q, models, target)
    else:
        model = models.find(source, target)
    await model.learn(q, s)
    return {"success": True}


async def detect(q: str) -> object:
    check_size([q])
    language, confidence = next(iter((await run_in_threadpool(_confidences, q)).items()))
    return [{"language": language, "confidence": confidence}]


async def languages(models: Models) -> object:
    pairs = [model.languages.codes for model in models]
    return [
        {
            "code": _code(code),
            "name": name_of(code),
            "targets": [_code(target) for source, target in pairs if source == code],
        }
        for code in dict.fromkeys(code for pair in pairs for code in pair)
    ]


async def health() -> object:
    return {"status": "ok"}


def _code(code: str) -> str:
    return code.replace("_", "-")


async def _model_for(text: str, models: Models, target: str) -> tuple[Model, int]:
    """That of the likeliest source language, and how sure that language is."""
    models.find(None, target)
    confidences = await run_in_threadpool(_confidences, text)
    ranks = {language: rank for rank, language in enumerate(confidences)}
    sources = {model: base_of(model.languages.source) for model in models.fitting(None, target)}
    best = min(sources, key=lambda model: ranks.get(sources[model], len(ranks)))
    return best, confidences.get(sources[best], 0)


def _confidences(text: str) -> dict[str, int]:
    """From 0 to 100 for each language, likeliest first."""
    return {language: round(100 * share) for language, share in _identifier().rank(text[:2000])}


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


ROUTES = [
    route("POST", "/translate", translate),
    route("POST", "/suggest", suggest),
    route("POST", "/detect", detect),
    route("GET", "/languages", languages, needs_key=False),  # Weblate sends none here.
    route("GET", "/health", health, needs_key=False),
]

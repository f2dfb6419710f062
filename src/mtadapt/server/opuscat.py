"""The protocol of OPUS-CAT's engine, whose plugins connect Trados, memoQ and OmegaT."""

# ruff: noqa: N803 (The protocol names the arguments.)

import re
from difflib import SequenceMatcher

import numpy as np
from starlette.routing import Route

from mtadapt.server.models import Models
from mtadapt.server.routes import Handler, route
from mtadapt.text.languages import base_of

_PIECE = re.compile(r"\s*(?:\w+|\S)|\s+")
_SENTENCEPIECE = 1
_MOST_PIECES_COMPARED = 300


async def translate_json(
    models: Models, srcLangCode: str, trgLangCode: str, input: str = ""
) -> object:
    text = await translate(models, srcLangCode, trgLangCode, input)
    source, target = _pieces(input), _pieces(text)
    links = _links(source, target)
    return {
        "translation": text,
        "Translation": text,
        "SegmentedSourceSentence": source,
        "SegmentedTranslation": target,
        "SegmentedAlignmentSourceToTarget": {a: [b] for a, b in links},
        "SegmentedAlignmentTargetToSource": {b: [a] for b, a in _links(target, source)},
        "AlignmentString": " ".join(f"{a}-{b}" for a, b in links),
        "RawTranslation": " ".join(target),
        "Segmentation": _SENTENCEPIECE,
    }


async def translate(models: Models, srcLangCode: str, trgLangCode: str, input: str = "") -> str:
    (translation,) = await models.find(srcLangCode, trgLangCode).translate([input])
    return translation.text


async def language_pairs(models: Models) -> object:
    """Without regions, as the plugins split a pair at its hyphen."""
    return sorted({"-".join(map(base_of, model.languages.codes)) for model in models})


async def model_tags() -> object:
    return []


async def model_status(models: Models, srcLangCode: str, trgLangCode: str) -> object:
    if models.fitting(srcLangCode, trgLangCode):
        return f"Model available for {srcLangCode}-{trgLangCode}."
    return f"No model available for {srcLangCode}-{trgLangCode}."


async def pre_order() -> object:
    """Nothing is translated ahead, as that would miss the corrections that come meanwhile."""
    return "preorder received"


def _pieces(text: str) -> list[str]:
    """As SentencePiece writes them. The plugins join these, and put tags between them."""
    return [piece.replace(" ", "▁") for piece in _PIECE.findall(f" {text}")]


def _links(source: list[str], target: list[str]) -> list[tuple[int, int]]:
    """A guess, in order: equal pieces are linked, and the rest are spread evenly between them."""
    first, second = (side[1:-1][:_MOST_PIECES_COMPARED] for side in (source, target))
    blocks = SequenceMatcher(None, first, second).get_matching_blocks()
    equal = [(a + n, b + n) for a, b, size in blocks for n in range(1, size + 1)]
    anchors = {0: 0, **dict(equal), len(source) - 1: len(target) - 1} if source[1:] else {0: 0}
    places = np.interp(range(len(source)), list(anchors), list(anchors.values()))
    return list(enumerate(places.round().astype(int).tolist()))


def _route(method: str, name: str, handler: Handler) -> Route:
    """The plugins differ in the case of the prefix."""
    made = route(method, f"/MtRestService/{name}", handler)
    made.path_regex = re.compile(made.path_regex.pattern, re.IGNORECASE)
    return made


ROUTES = [
    _route("GET", "TranslateJson", translate_json),
    _route("GET", "Translate", translate),
    _route("GET", "ListSupportedLanguagePairs", language_pairs),
    _route("GET", "GetLanguagePairModelTags", model_tags),
    _route("GET", "CheckModelStatus", model_status),
    _route("POST", "PreOrderBatch", pre_order),
]

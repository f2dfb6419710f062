"""Find a language among a model's own names for them, such as `spa_Latn`, `es_XX` or `>>spa<<`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from babel.core import get_global

# What the Unicode CLDR does not take as the same language or script, but the models do.
_ALIASES = {"no": "nb", "nor": "nb", "pob": "pt_BR", "pbt": "ps", "quy": "qu", "fil": "tl"}
_SCRIPTS = {"Hang": "Kore"}


class _Locale(NamedTuple):
    language: str
    script: str | None  # As given, or as its region implies.
    region: str | None

    @classmethod
    def of(cls, code: str) -> "_Locale":
        name, *tags = re.findall(r"[^\W_]+", code) or [""]
        name = str(get_global("language_aliases").get(name.lower(), name.lower()))
        language, *implied = _ALIASES.get(name, name).split("_")
        tags += implied
        region = next((tag.upper() for tag in tags if len(tag) != 4 and tag != "XX"), None)
        script = next((tag.title() for tag in tags if len(tag) == 4), None)
        script = script or (region and _usual_script(language, region))
        return cls(language, script and _SCRIPTS.get(script, script), region)


def token_for(code: str, tokens: Iterable[str]) -> str | None:
    """The token of the same language and script whose region fits best."""
    wanted = _Locale.of(code)
    script = wanted.script or _usual_script(wanted.language, None)
    ranks = {
        token: (
            found.region != wanted.region,
            bool(found.region),
            not found.script,
            code not in token,
        )
        for token in sorted(tokens)
        if (found := _Locale.of(token)).language == wanted.language
        and (found.script in (script, None) or not script)
    }
    return min(ranks, key=ranks.__getitem__, default=None)


def is_another_language(name: str, code: str) -> bool:
    """Only where that is sure: a model may also name a group, such as `roa` or `ROMANCE`."""
    language = _Locale.of(name).language
    return "+" not in name and len(language) == 2 and language != _Locale.of(code).language


def _usual_script(language: str, region: str | None) -> str | None:
    likely = get_global("likely_subtags")
    full = likely.get(f"{language}_{region}") or likely.get(language)
    return str(full).split("_")[1] if full else None

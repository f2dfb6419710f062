"""The formats that hold one language: a file is translated into another, and two make pairs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair, normalise
from mtadapt.formats.document import Document, Original, Unit
from mtadapt.formats.inline import without_tags

REVIEW_LIST = ".mtadapt"


class Format(Protocol):
    def open(self, original: Original) -> Document: ...

    def units(self, original: Original) -> list[Unit]: ...


SUFFIXES = (
    *(".json", ".arb", ".yml", ".yaml", ".android", ".strings", ".properties", ".resx", ".resw"),
    *(".ftl", ".md", ".markdown", ".html", ".htm", ".xhtml", ".docx", ".srt", ".vtt"),
)


def format_of(suffix: str) -> Format:
    # Their parsers are slow to import, and most runs need none.
    from mtadapt.formats.prose import html, markdown, subtitles, word
    from mtadapt.formats.strings import android, apple, fluent, json, properties, resx, yaml

    formats: dict[str, Format] = {
        **dict.fromkeys([".json", ".arb"], json.JSON),
        **dict.fromkeys([".yml", ".yaml"], yaml.YAML),
        ".android": android.ANDROID,
        ".strings": apple.STRINGS,
        ".properties": properties.PROPERTIES,
        **dict.fromkeys([".resx", ".resw"], resx.RESX),
        ".ftl": fluent.FLUENT,
        **dict.fromkeys([".md", ".markdown"], markdown.MARKDOWN),
        **dict.fromkeys([".html", ".htm", ".xhtml"], html.HTML),
        ".docx": word.WORD,
        ".srt": subtitles.SRT,
        ".vtt": subtitles.WEBVTT,
    }
    return formats[suffix]


def units_of(original: Original) -> list[Unit]:
    return format_of(original.suffix).units(original)


def review_list_of(path: Path) -> Path:
    """Where our translations are listed if their file can hold no notes."""
    return path.with_name(path.name + REVIEW_LIST)


def pairs_of(source: Original, target: Original, target_path: Path) -> Iterator[Pair]:
    """Each text of `source`, with a person's translation if `target` has one at the same place."""
    sources, listed = units_of(source), _listed(review_list_of(target_path.resolve()))
    targets = {(unit.place, unit.outline): unit for unit in units_of(target)}
    if not any((unit.place, unit.outline) in targets for unit in sources):
        raise InputError(
            f"{source.file} and {target.file} have no keys, timings or outline in common, so "
            "their texts cannot be paired."
        )
    for unit in sources:
        other = targets.get((unit.place, unit.outline))
        text = "" if not other or other.is_ours or unit.is_ours else normalise(other.text)
        # A copy of the source is what many projects have for a text that is not yet translated.
        is_human = text != normalise(unit.text) and (unit.place, text) not in listed
        yield normalise(unit.text), text * is_human


def _listed(path: Path) -> set[tuple[str, str]]:
    try:
        records = map(json.loads, filter(bytes.strip, path.read_bytes().split(b"\n")))
        return {(each["place"], normalise(without_tags(each["translation"]))) for each in records}
    except FileNotFoundError:
        return set()
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a list of translations to review.") from None

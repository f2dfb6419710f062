"""The formats that hold one language: a file is translated into another, and two make pairs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from mtadapt.base.lines import Pair, normalise
from mtadapt.formats.document import Document, Original, Unit
from mtadapt.formats.review_lists import texts_to_review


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


def units_of(original: Original, path: Path) -> list[Unit]:
    """`path` is where the file lies, and so where its review list would."""
    listed = texts_to_review(path)
    return [
        unit._replace(is_ours=unit.is_ours or normalise(unit.text) in listed)
        for unit in format_of(original.suffix).units(original)
    ]


def pairs_of(sources: list[Unit], targets: list[Unit]) -> Iterator[Pair]:
    """Each source text, with a person's translation if there is one at the same place."""
    translations = {unit.address: unit.text for unit in targets if not unit.is_ours}
    for unit in sources:
        text = "" if unit.is_ours else translations.get(unit.address, "")
        # A copy of the source is what many projects have for a text that is not yet translated.
        yield unit.text, "" if normalise(text) == normalise(unit.text) else text

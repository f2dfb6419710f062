"""Any supported file as lines or pairs. Its suffix says what it is."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair, normalise
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats import gettext, monolingual, tables, tmx, workbooks, xliff
from mtadapt.formats.document import Original
from mtadapt.formats.streams import BILINGUAL, XLIFF, Stream, decode, open_streams, suffix_of
from mtadapt.formats.strings import qt, xcstrings

# A reader gives every unit. A side that is missing or not to be trusted is empty.
READERS: dict[str, Callable[[Stream, Languages], Iterator[Pair]]] = {
    **dict.fromkeys([".csv", ".tsv"], tables.read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], tables.read_json_lines),
    **dict.fromkeys([".po", ".pot"], gettext.read_po),
    **dict.fromkeys(XLIFF, xliff.read_xliff),
    ".qt": qt.read_ts,
    ".xcstrings": xcstrings.read_xcstrings,
    ".tmx": tmx.read_tmx,
    ".xlsx": workbooks.read_workbook,
}
_SEGMENT = re.compile(r"<seg\b[^<>]*>", re.IGNORECASE)


def read_units(
    file: File, path: Path | bytes, languages: Languages, as_written: bool = False
) -> Iterator[Pair]:
    """Each side is one normalised line, unless it is wanted `as_written`."""
    with open_streams(file, path) as streams:
        for stream in streams:
            yield from _units(stream, languages, as_written)


def read_bilingual(
    file: File, path: Path | bytes, languages: Languages, as_written: bool = False
) -> Iterator[Pair]:
    """The units that have both sides."""
    units = pairs = 0
    for unit in read_units(file, path, languages, as_written):
        units, pairs = units + any(unit), pairs + all(unit)
        if all(unit):
            yield unit
    if not pairs:
        raise InputError(
            f"None of the {units:,} units of {file} has confirmed text in both "
            f"`{languages.source}` and `{languages.target}`."
        )


def read_side(
    file: File, path: Path, languages: Languages | None = None, side: int = 0
) -> Iterator[str]:
    """The lines of a text, or with `languages`, one side of a bilingual file."""
    with open_streams(file, path) as streams:
        for stream in streams:
            if languages and stream.suffix in READERS:
                yield from (unit[side] for unit in _units(stream, languages))
                continue
            if languages and stream.suffix in monolingual.SUFFIXES:
                units = monolingual.units_of(Original.of(stream, languages))
                yield from (normalise(unit.text) for unit in units if not unit.is_ours)
                continue
            lines: Iterator[str] = map(normalise, decode(stream.content, file, file.encoding))
            if stream.suffix in (".sgm", ".sgml"):
                lines = _segments(" ".join(lines))
            yield from lines


def read_text(path: Path) -> list[str]:
    return list(read_side(File(path=str(path)), path))


def read_aligned(sides: list[tuple[File, Path]], languages: Languages) -> Iterator[Pair]:
    """A file and its translation: line by line, or text by text if their format has structure."""
    sources, targets = (_structured(file, path, languages) for file, path in sides)
    if not (sources or targets):
        yield from _aligned_lines(sides, languages)
    elif len(sources) != len(targets):
        raise InputError(f"{sides[0][0]} and {sides[1][0]} are not files of the same kind.")
    for source, target in zip(sources, targets, strict=True):
        yield from monolingual.pairs_of(source, target, sides[1][1])


def _structured(file: File, path: Path, languages: Languages) -> list[Original]:
    if suffix_of(file.member or file.name) not in (*monolingual.SUFFIXES, ".xml"):
        return []
    with open_streams(file, path) as streams:
        return [Original.of(s, languages) for s in streams if s.suffix in monolingual.SUFFIXES]


def _aligned_lines(sides: list[tuple[File, Path]], languages: Languages) -> Iterator[Pair]:
    source_lines = target_lines = 0
    text_is_left_over = False
    texts = (read_side(file, path, languages, side) for side, (file, path) in enumerate(sides))
    for source, target in zip_longest(*texts):
        source_lines += source is not None
        target_lines += target is not None
        if source is not None and target is not None:
            yield source, target
        elif source or target:  # Blank lines at the end of one file shift nothing.
            text_is_left_over = True
    if text_is_left_over:
        raise InputError(
            f"{sides[0][0]} has {source_lines:,} lines but {sides[1][0]} has {target_lines:,}, "
            "so they cannot be aligned."
        )


def _segments(sgml: str) -> Iterator[str]:
    for rest in _SEGMENT.split(sgml)[1:]:
        text = re.split("(?i)</seg>|</(?:p|doc)>", rest)[0]
        yield normalise(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))


def _units(stream: Stream, languages: Languages, as_written: bool = False) -> Iterator[Pair]:
    if stream.suffix not in READERS:
        raise InputError(
            f"{stream.file} holds no pairs; give a `source` and a `target` file, or one of these "
            f"kinds: {', '.join(sorted(BILINGUAL))}."
        )
    for source, target in READERS[stream.suffix](stream, languages):
        clean = normalise(source), normalise(target)
        yield (source, target) if as_written and all(clean) else clean

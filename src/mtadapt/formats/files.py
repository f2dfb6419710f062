"""Any supported file as lines or pairs. Its suffix says what it is."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair, normalise
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats import gettext, monolingual, tables, tmx, workbooks, xliff
from mtadapt.formats.document import Original, Unit
from mtadapt.formats.streams import BILINGUAL, XLIFF, Stream, open_streams, plain_lines, suffix_of
from mtadapt.formats.strings import qt, xcstrings

Side = tuple[File, Path]  # One of two aligned files, and where it lies.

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
            if stream.suffix not in READERS:
                raise InputError(
                    f"{file} holds no pairs; give a `source` and a `target` file, or one of these "
                    f"kinds: {', '.join(sorted(BILINGUAL))}."
                )
            for pair in READERS[stream.suffix](stream, languages):
                yield _cleaned(pair, as_written)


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
    file: File,
    path: Path,
    languages: Languages | None = None,
    side: int = 0,
    as_written: bool = False,
) -> Iterator[str]:
    """The lines of a text, or with `languages`, one side of a file of any format."""
    with open_streams(file, path) as streams:
        for stream in streams:
            texts = _texts(stream, path, languages, side)
            yield from texts if as_written else map(normalise, texts)


def read_text(path: Path) -> list[str]:
    return list(read_side(File(path=str(path)), path))


def holds_pairs(file: File, path: Path) -> bool:
    with open_streams(file, path) as streams:
        return next(streams).suffix in READERS


def read_aligned(
    sides: Sequence[Side], languages: Languages, as_written: bool = False
) -> Iterator[Pair]:
    """A file and its translation: line by line, or text by text if their format has structure."""
    sources, targets = (_keyed_texts(file, path, languages) for file, path in sides)
    if not (sources or targets):
        return _aligned_lines(sides, languages, as_written)
    names = " and ".join(str(file) for file, _ in sides)
    if len(sources) != len(targets):
        raise InputError(f"{names} are not files of the same kind.")
    pairs: list[Pair] = []
    for source, target in zip(sources, targets, strict=True):
        if {unit.address for unit in source}.isdisjoint(unit.address for unit in target):
            raise InputError(
                f"{names} have no keys, timings or outline in common, so their texts cannot be "
                "paired."
            )
        pairs += monolingual.pairs_of(source, target)
    return (_cleaned(pair, as_written) for pair in pairs)


def _texts(stream: Stream, path: Path, languages: Languages | None, side: int) -> Iterator[str]:
    if languages and stream.suffix in READERS:
        return (unit[side] for unit in READERS[stream.suffix](stream, languages))
    if languages and stream.suffix in monolingual.SUFFIXES:
        units = monolingual.units_of(Original.of(stream, languages), path)
        return (unit.text for unit in units if not unit.is_ours)
    lines = plain_lines(stream.content, stream.file, stream.file.encoding)
    return _segments(" ".join(lines)) if stream.suffix in (".sgm", ".sgml") else lines


def _keyed_texts(file: File, path: Path, languages: Languages) -> list[list[Unit]]:
    """Those of each file of strings or document that `file` names."""
    # Anything else is not opened twice, as it may be a pipe or a huge archive.
    if suffix_of(file.member or file.name) not in (*monolingual.SUFFIXES, ".xml", ".zip"):
        return []
    with open_streams(file, path) as streams:
        keyed = (stream for stream in streams if stream.suffix in monolingual.SUFFIXES)
        return [monolingual.units_of(Original.of(stream, languages), path) for stream in keyed]


def _aligned_lines(sides: Sequence[Side], languages: Languages, as_written: bool) -> Iterator[Pair]:
    source_lines = target_lines = 0
    text_is_left_over = False
    texts = (read_side(*located, languages, side, as_written) for side, located in enumerate(sides))
    for source, target in zip_longest(*texts):
        source_lines += source is not None
        target_lines += target is not None
        if source is not None and target is not None:
            yield _cleaned((source, target), as_written) if as_written else (source, target)
        elif normalise(source or target or ""):  # Blank lines at the end shift nothing.
            text_is_left_over = True
    if text_is_left_over:
        raise InputError(
            f"{sides[0][0]} has {source_lines:,} lines but {sides[1][0]} has {target_lines:,}, "
            "so they cannot be aligned."
        )


def _segments(sgml: str) -> Iterator[str]:
    for rest in _SEGMENT.split(normalise(sgml))[1:]:
        text = re.split("(?i)</seg>|</(?:p|doc)>", rest)[0]
        yield normalise(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))


def _cleaned(pair: Pair, as_written: bool) -> Pair:
    """Even `as_written`, a side that shows nothing is empty."""
    clean = normalise(pair[0]), normalise(pair[1])
    return pair if as_written and all(clean) else clean

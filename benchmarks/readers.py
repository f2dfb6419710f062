"""Each format's reader, in pairs a second, on the same real text."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import polib

from benchmarks.measurement import timed
from mtadapt.base.lines import Pair, write_lines
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats.files import read_aligned, read_bilingual

PAIRS = 30_000
LANGUAGES = Languages(source="en", target="es")

# The opening, each unit and the closing of the XML formats.
_XML = {
    "tmx": (
        "<tmx><body>",
        '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="es"><seg>{}</seg></tuv></tu>',
        "</body></tmx>",
    ),
    "xlf": (
        '<xliff><file source-language="en" target-language="es"><body>',
        "<trans-unit><source>{}</source><target>{}</target></trans-unit>",
        "</body></file></xliff>",
    ),
}
SUFFIXES = ["txt", "sgm", "tsv", "csv", "jsonl", "xlsx", "po", *_XML]


def write(pairs: Sequence[Pair], stem: Path, suffix: str, copies: int = 1) -> list[Path]:
    path = stem.with_suffix(f".{suffix}")
    if suffix in ("txt", "sgm"):
        sides = [path.with_stem(code) for code in LANGUAGES.codes]
        for side, lines in zip(sides, zip(*pairs, strict=True), strict=True):
            write_lines(side, (f"<seg>{line}</seg>" if suffix == "sgm" else line for line in lines))
        return sides
    if suffix in _XML:
        opening, unit, closing = _XML[suffix]
        units = [unit.format(*map(escape, pair)) for pair in pairs]
        write_lines(path, [opening, *units * copies, closing])
    elif suffix == "tsv":
        write_lines(path, map("\t".join, pairs))
    elif suffix == "csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(pairs)
    elif suffix == "jsonl":
        write_lines(path, (json.dumps({"en": source, "es": target}) for source, target in pairs))
    elif suffix == "po":
        write_lines(path, (str(polib.POEntry(msgid=s, msgstr=t)) for s, t in pairs))
    else:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for pair in pairs:
            sheet.append(pair)
        book.save(path)
    return [path]


def pairs_a_second(paths: list[Path]) -> float:
    files = [(File(path=path.name), path) for path in paths]
    pairs = read_aligned(files, LANGUAGES) if files[1:] else read_bilingual(*files[0], LANGUAGES)
    count, taken = timed(sum, (1 for _ in pairs))
    return count / taken

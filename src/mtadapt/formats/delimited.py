"""The rows of CSV and TSV files."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from mtadapt.base.errors import InputError
from mtadapt.formats.streams import LONGEST_LINE, Stream, decode

_LINES_TO_JUDGE_BY = 1000
_STRAY_CR = re.compile("\r(?!\n|$)")
_QUOTED_CELLS = re.compile(r'(?:(?:"(?:[^"]|"")*+"|[^"\t\n]*+)(?:\t|\r?\n|\Z))*+')


class Row(NamedTuple):
    number: int  # Of its first line.
    cells: list[str]
    text: str = ""  # As it stands in the file.


class Delimited:
    def __init__(self, stream: Stream) -> None:
        self.name = stream.file
        lines = decode(stream.content, stream.file, stream.file.encoding)
        head = list(islice(lines, _LINES_TO_JUDGE_BY))
        if len(_STRAY_CR.findall("".join(head))) > len(head):
            raise InputError(f"{self.name} ends its rows with CR alone; save it with LF or CRLF.")
        self.lines = chain(head, lines)
        self.delimiter = "\t" if stream.suffix == ".tsv" else _delimiter_of(head)
        # Spreadsheets quote the cells of a TSV file, but corpora use quotes as ordinary text.
        self.is_quoted = stream.suffix != ".tsv" or _is_quoted(head)

    def __iter__(self) -> Iterator[Row]:
        csv.field_size_limit(LONGEST_LINE)
        taken: list[str] = []

        def clean_lines() -> Iterator[str]:
            for line in self.lines:
                taken.append(line)
                yield _clean(line)

        reader = csv.reader(
            clean_lines(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE,
            strict=True,
            skipinitialspace=self.is_quoted and self.delimiter != "\t",
        )
        number = 1
        try:
            for cells in reader:
                yield Row(number, cells, "".join(taken))
                number += len(taken)
                taken.clear()
        except csv.Error:
            raise InputError(
                f"A quote is misplaced or left open at line {number} of {self.name}."
            ) from None


def is_formula(cell: str) -> bool:
    """Whether a spreadsheet would run it."""
    return cell.lstrip().startswith(tuple("=+-@"))


def _clean(line: str) -> str:
    line = line.removeprefix("\ufeff")
    return _STRAY_CR.sub(" ", line) if "\r" in line else line


def _delimiter_of(head: list[str]) -> str:
    """The one that cuts most rows into the same number of cells. Text has commas of its own."""

    def rows_that_agree(delimiter: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for cells in csv.reader(map(_clean, head), delimiter=delimiter, strict=True):
                widths[len(cells)] += len(cells) > 1
        return max(widths.values(), default=0)

    return max("\t;,|", key=rows_that_agree)


def _is_quoted(head: Iterable[str]) -> bool:
    text = "".join(map(_clean, head))
    rest = text[_QUOTED_CELLS.match(text).end() :]  # type: ignore[union-attr]  # It matches "".
    is_cut_short = (
        text.count("\n") == _LINES_TO_JUDGE_BY and rest.count('"') == 1 and rest[0] == '"'
    )
    return '"' in text and (not rest or is_cut_short)

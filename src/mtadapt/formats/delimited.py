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
# Only the rows that we filled in have this last cell.
_OUR_CELL = re.compile(r'[\t;,|](?:mtadapt|"?needs review \(.*)(?=\r?$)')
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
        self.delimiter = _delimiter_of(head)
        if stream.suffix == ".tsv" and not _is_misnamed(head, self.delimiter):
            self.delimiter = "\t"
        # Spreadsheets quote the cells of a TSV file, but corpora use quotes as ordinary text.
        self.is_quoted = stream.suffix != ".tsv" or self.delimiter != "\t" or _is_quoted(head)

    def edited(self, row: Row, changes: dict[int, str]) -> str:
        """The row's text with new cells. The others stay byte for byte."""
        text = row.text.removeprefix("\ufeff").rstrip("\r\n")
        delimiter = re.escape(self.delimiter)
        padding = "" if self.delimiter == "\t" else " *"
        quoted = f'{padding}"(?:[^"]|"")*+"|' if self.is_quoted else ""
        cells = re.findall(f"({quoted}[^{delimiter}]*){delimiter}", text + self.delimiter)
        cells += [""] * (max(changes) + 1 - len(cells))
        for column, cell in changes.items():
            if not self.is_quoted:
                cell = re.sub("[\t\r\n]", " ", cell)
            elif re.search(f'^ |["\r\n{delimiter}]', cell):
                cell = '"' + cell.replace('"', '""') + '"'
            cells[column] = cell
        return row.text.replace(text, self.delimiter.join(cells), 1)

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


def guarded(cell: str) -> str:
    return f"'{cell}" if is_formula(cell) else cell


def without_guard(cell: str) -> str:
    """Text such as `'-v' is unknown` has a quotation instead."""
    is_guarded = cell.startswith("'") and is_formula(cell[1:]) and cell.count("'") == 1
    return cell[1:] if is_guarded else cell


def _clean(line: str) -> str:
    line = line.removeprefix("\ufeff")
    return _STRAY_CR.sub(" ", line) if "\r" in line else line


def _delimiter_of(head: list[str]) -> str:
    """The one that cuts most rows into the same number of cells. Text has commas of its own."""
    head = [_OUR_CELL.sub("", _clean(line)) for line in head]

    def rows_that_agree(delimiter: str) -> tuple[int, bool]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for cells in csv.reader(head, delimiter=delimiter, strict=True):
                widths[len(cells)] += len(cells) > 1
        return max(widths.values(), default=0), delimiter in "".join(head[:1])

    return max("\t;,|", key=rows_that_agree)


def _is_misnamed(head: list[str], delimiter: str) -> bool:
    """A `.tsv` with no tabs is one column, unless it has a header parted by something else."""
    lines = [_clean(line).strip() for line in head if line.strip()]
    heading = r'"?[\w() -]{1,30}"?'
    return (
        not any("\t" in line for line in head)
        and len(lines) > 1
        and bool(re.fullmatch(f"{heading}(?:{re.escape(delimiter)}(?! ){heading})+", lines[0]))
    )


def _is_quoted(head: Iterable[str]) -> bool:
    text = "".join(map(_clean, head))
    rest = text[_QUOTED_CELLS.match(text).end() :]  # type: ignore[union-attr]  # It matches "".
    is_cut_short = (
        text.count("\n") == _LINES_TO_JUDGE_BY and rest.count('"') == 1 and rest[0] == '"'
    )
    return '"' in text and (not rest or is_cut_short)

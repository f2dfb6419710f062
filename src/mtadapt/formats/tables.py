"""Pairs from the rows of a table, and from JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats.codes import matches
from mtadapt.formats.columns import ROWS_TO_JUDGE_BY, Columns, find_columns
from mtadapt.formats.delimited import Delimited, Row, without_guard
from mtadapt.formats.streams import Stream, decode

REVIEW_MARK = "needs review"
_MARKED_COLUMN = re.compile(rf"(?:^| \| ){REVIEW_MARK}(?: \((.*?)\): confidence|\b)")
ERRORS = {"#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#DIV/0!", "#ERROR!", "#SPILL!"}
_OUR_DETAILS = {"translation", "confidence", "origin"}  # What `--details` prints.
_SHOPIFY = {"field", "locale", "default content", "translated content"}


class Table:
    def __init__(
        self, rows: Iterable[Row], file: File, languages: Languages, is_to_fill: bool = False
    ) -> None:
        self.file, self.languages = file, languages
        rows = (row for row in rows if any(map(str.strip, row.cells)))
        head = list(islice(rows, ROWS_TO_JUDGE_BY))
        texts = [[c for c in r.cells if not c.startswith(f"{REVIEW_MARK} (")] for r in head]
        self.columns = find_columns(texts, file, languages, is_to_fill)
        first = self.columns.first_row
        self.header = head[first - 1] if self.columns.has_header else Row(0, [])
        self.headings = [cell.strip().casefold() for cell in self.header.cells]
        widths = [len(cells) for cells in texts[first:]]
        self.width = len(self.headings) or max(widths, key=widths.count, default=0)
        self.is_shopify = set(self.headings) >= _SHOPIFY
        self.rows = filter(self._is_text, chain(head[first:], rows))

    def pairs(self) -> Iterator[Pair]:
        for row in self.rows:
            source, target = pair_in(row.cells, self.columns)
            is_unsure = target in ERRORS or (len(row.cells) > 2 and self._is_marked(row))
            yield "" if source in ERRORS else source, "" if is_unsure else target

    def heading_of(self, column: int | None) -> str:
        if column is not None and column < len(self.headings) and self.headings[column]:
            return self.headings[column]
        return f"column {(column or 0) + 1}"

    def _is_text(self, row: Row) -> bool:
        # A delimiter inside unquoted text would move part of one side into the other.
        is_checked = row.text and self.width > 1 and (self.headings or self.width == 2)
        rest = row.cells[self.width :] if is_checked else ()
        if rest and any(cell and not cell.startswith(REVIEW_MARK) for cell in rest):
            raise InputError(
                f"Line {row.number} of {self.file} has more than {self.width} cells; "
                "put its text in quotes."
            )
        if not self.is_shopify:
            return True
        # One export holds every language, and fields that are addresses or data.
        record = dict(zip(self.headings, row.cells, strict=False))
        is_data = record.get("default content", "").startswith(('{"', "[", "gid://", "shopify://"))
        is_ours = matches(self.languages.target, record.get("locale", ""))
        return is_ours and record.get("field") != "handle" and not is_data

    def _is_marked(self, row: Row) -> bool:
        """A mark counts unless it names the column of some other language."""
        sides = self.columns.sides
        others = (cell.casefold() for n, cell in enumerate(row.cells) if n not in sides)
        return any(
            name not in self.headings or name in map(self.heading_of, sides) or not name
            for cell in others
            if REVIEW_MARK in cell
            for name in _MARKED_COLUMN.findall(cell)
        )


def read_delimited(stream: Stream, languages: Languages) -> Iterator[Pair]:
    pairs = Table(Delimited(stream), stream.file, languages).pairs()
    return ((source, without_guard(target)) for source, target in pairs)


def read_json_lines(stream: Stream, languages: Languages) -> Iterator[Pair]:
    columns_of: dict[tuple[str, ...], Columns] = {}
    for number, line in enumerate(decode(stream.content, stream.file, stream.file.encoding), 1):
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        try:
            record = json.loads(line, strict=False)
            if isinstance(record.get("translation"), dict):  # As in Hugging Face's data sets.
                record = record["translation"]
        except (ValueError, AttributeError, RecursionError):
            raise InputError(f"Line {number} of {stream.file} is not a JSON object.") from None
        cells = ["" if value is None else str(value) for value in record.values()]
        if (keys := tuple(record)) not in columns_of:
            columns_of[keys] = find_columns([keys], stream.file, languages)
        if not columns_of[keys].has_header:
            raise InputError(
                f"No key at line {number} of {stream.file} names a language; give `columns`."
            )
        pair = pair_in(cells, columns_of[keys])
        yield (pair[0], "") if record.keys() >= _OUR_DETAILS else pair


def pair_in(cells: list[str], columns: Columns) -> Pair:
    source, target = (cells[n] if n is not None and n < len(cells) else "" for n in columns.sides)
    return source, target

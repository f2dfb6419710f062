"""Pairs from CSV, TSV, Excel and JSON Lines."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.engine.segments import Translator, translate_texts
from mtadapt.formats.columns import ROWS_TO_JUDGE_BY, Columns, find_columns
from mtadapt.formats.delimited import Delimited, Row, is_formula
from mtadapt.formats.streams import Stream, check_unpacked_size, decode

_REVIEW_HEADING, _REVIEW_MARK = "mtadapt", "needs review"


def read_delimited(stream: Stream, languages: Languages) -> Iterator[Pair]:
    return _pairs(Delimited(stream), stream.file, languages)


def read_workbook(stream: Stream, languages: Languages) -> Iterator[Pair]:
    """Every visible sheet, each with its own header."""
    import openpyxl  # It is slow to import.

    content = io.BytesIO(stream.content.read())
    unpacked = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
    check_unpacked_size(unpacked, len(content.getbuffer()), stream.file)
    try:
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
    except (KeyError, ValueError) as error:
        raise InputError(f"{stream.file} is not an Excel workbook: {error}.") from None
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state them wrongly.
            values = enumerate(sheet.iter_rows(values_only=True), start=1)
            rows = (Row(n, ["" if v is None else str(v) for v in cells]) for n, cells in values)
            yield from _pairs(rows, stream.file, languages)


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
        if (keys := tuple(record)) not in columns_of:
            columns_of[keys] = find_columns([keys], stream.file, languages)
        if not columns_of[keys].has_header:
            raise InputError(
                f"No key at line {number} of {stream.file} names a language; give `columns`."
            )
        yield _pair(["" if v is None else str(v) for v in record.values()], columns_of[keys])


def fill_delimited(
    stream: Stream, translator: Translator, languages: Languages
) -> tuple[bytes, int]:
    """A last column marks the new translations. Other rows stay as they are, byte for byte."""
    table = Delimited(stream)
    rows = list(table)
    first, source, target, has_header = columns = _columns(rows, stream.file, languages)
    if source is None:
        raise InputError(
            f"{stream.file} has no `{languages.source}` column; say which `columns` to read."
        )
    width, header = max(len(row.cells) for row in rows), rows[first - 1].cells if has_header else []
    headings = {}
    if target is None:
        target, headings = width, {width: languages.target}
    review = header.index(_REVIEW_HEADING) if _REVIEW_HEADING in header else max(width, target + 1)
    pairs = {n: _pair(rows[n].cells, columns) for n in range(first, len(rows))}
    missing = {n: text for n, (text, done) in pairs.items() if text.strip() and not done.strip()}
    changes = {
        n: {target: _as_text(translation), review: _REVIEW_MARK}
        for n, translation in zip(
            missing, translate_texts(translator, [*missing.values()]), strict=True
        )
    }
    if has_header and changes:
        changes[first - 1] = headings | {review: _REVIEW_HEADING}
    texts = (
        _edit(row, changes[n], table) if n in changes else row.text for n, row in enumerate(rows)
    )
    return "".join(texts).encode(stream.file.encoding), len(missing)


def _columns(rows: list[Row], file: File, languages: Languages) -> Columns:
    return find_columns([row.cells for row in rows[:ROWS_TO_JUDGE_BY]], file, languages)


def _pairs(table: Iterable[Row], file: File, languages: Languages) -> Iterator[Pair]:
    rows = (row for row in table if any(map(str.strip, row.cells)))
    head = list(islice(rows, ROWS_TO_JUDGE_BY))
    columns = _columns(head, file, languages)
    widths = [len(row.cells) for row in head[columns.first_row :]]
    width = (
        len(head[columns.first_row - 1].cells)
        if columns.has_header
        else max(widths, key=widths.count, default=0)
    )
    for row in chain(head[columns.first_row :], rows):
        # A delimiter inside unquoted text would move part of one side into the other.
        if row.text and width > 1 and (columns.has_header or width == 2) and any(row.cells[width:]):
            raise InputError(
                f"Line {row.number} of {file} has more than {width} cells; put its text in quotes."
            )
        yield _pair(row.cells, columns)


def _pair(cells: list[str], columns: Columns) -> Pair:
    source, target = (cells[n] if n is not None and n < len(cells) else "" for n in columns[1:3])
    return source, target


def _as_text(cell: str) -> str:
    return f"'{cell}" if is_formula(cell) else cell


def _edit(row: Row, changes: dict[int, str], table: Delimited) -> str:
    cells = row.cells + [""] * (max(changes) + 1 - len(row.cells))
    for column, text in changes.items():
        cells[column] = text
    line = io.StringIO()
    if table.is_quoted:
        csv.writer(line, delimiter=table.delimiter).writerow(cells)
    text = line.getvalue().removesuffix("\r\n") or table.delimiter.join(cells)
    return (
        "\ufeff" * row.text.startswith("\ufeff") + text + row.text[len(row.text.rstrip("\r\n")) :]
    )

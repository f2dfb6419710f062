"""Excel workbooks. Cells are written into the sheets' XML, so charts and styles are untouched."""

import io
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from lxml import etree

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats.columns import ROWS_TO_JUDGE_BY, NoColumnsError, find_columns
from mtadapt.formats.delimited import Row
from mtadapt.formats.document import Document, Original
from mtadapt.formats.markup import XML_SPACE, Element, attribute
from mtadapt.formats.streams import Stream
from mtadapt.formats.table_filling import Changes, TableToFill
from mtadapt.formats.tables import Table
from mtadapt.formats.zipped import Package, as_part
from mtadapt.text.translation import Translation


def read_workbook(stream: Stream, languages: Languages) -> Iterator[Pair]:
    package = Package(stream.content.read(), stream.file)
    for rows in _tables(package, stream.file, languages).values():
        yield from Table(rows, stream.file, languages).pairs()


def open_workbook(original: Original) -> Document:
    file, package = original.file, Package(original.content, original.file)
    sheets = _tables(package, file, original.languages, is_to_fill=True)
    tables = {title: TableToFill(rows, file, original.languages) for title, rows in sheets.items()}
    parts = _parts_by_title(package)
    trees = {title: package.tree(parts[title]) for title in tables}
    for title, table in tables.items():
        taken = _taken_rows(trees[title], table.target)
        table.missing = [(row, text) for row, text in table.missing if row.number not in taken]

    def render(translations: Sequence[Translation]) -> bytes:
        left, changed = iter(translations), {}
        for title, table in tables.items():
            if changes := table.changes(islice(left, len(table.missing))):
                _write(trees[title], changes)
                changed[parts[title]] = as_part(trees[title])
        return package.with_parts(changed)

    return Document([gap for title, t in tables.items() for gap in t.gaps(f"{title}, ")], render)


def _tables(
    package: Package, file: File, languages: Languages, is_to_fill: bool = False
) -> dict[str, list[Row]]:
    """The visible sheets whose headers fit best. The others hold notes and the like."""
    sheets = _sheets(package)
    headed, with_both = {}, {}
    for title, rows in sheets.items():
        head = islice((row.cells for row in rows if any(row.cells)), ROWS_TO_JUDGE_BY)
        with suppress(NoColumnsError):
            columns = find_columns(list(head), file, languages, is_to_fill)
            if columns.has_header:
                headed[title] = rows
            if columns.has_header and None not in columns:
                with_both[title] = rows
    if not headed and len(sheets) > 1 and not file.columns:
        raise InputError(f"No sheet of {file} names the languages; say which `columns` to read.")
    return with_both or headed or sheets


def _sheets(package: Package) -> dict[str, list[Row]]:
    import openpyxl  # It is slow to import.

    try:
        book = openpyxl.load_workbook(io.BytesIO(package.content), read_only=True, data_only=True)
        sheets = {}
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs state them wrongly.
            values = enumerate(sheet.iter_rows(values_only=True), start=1)
            rows = [Row(n, ["" if v is None else str(v) for v in cells]) for n, cells in values]
            if any(any(row.cells) for row in rows):
                sheets[sheet.title] = rows
    except (KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"{package.name} is not an Excel workbook: {error}.") from None
    return sheets


def _parts_by_title(package: Package) -> dict[str, str]:
    links = package.tree("xl/_rels/workbook.xml.rels").getroot()
    parts = {link.get("Id"): posixpath.join("xl", link.get("Target", "")) for link in links}
    sheets = package.tree("xl/workbook.xml").iter("{*}sheet")
    return {sheet.get("name"): parts[attribute(sheet, "id")].lstrip("/") for sheet in sheets}


def _cells(sheet: Element) -> Iterator[tuple[int, Element, dict[int, Element]]]:
    """Each row's number and element, and its cells by index. A file may leave positions unsaid."""
    from openpyxl.utils.cell import coordinate_to_tuple

    number = 0
    for row in sheet.iter("{*}row"):
        number, index, cells = int(row.get("r", number + 1)), -1, {}
        for cell in row.iterchildren("{*}c"):
            index = coordinate_to_tuple(cell.get("r"))[1] - 1 if cell.get("r") else index + 1
            cells[index] = cell
        yield number, row, cells


def _taken_rows(sheet: Element, column: int) -> set[int]:
    """Where the column looks empty, but holds a formula or is covered by a merged cell."""
    from openpyxl.worksheet.cell_range import CellRange

    rows = [(number, cells) for number, _, cells in _cells(sheet)]
    taken = {n for n, cells in rows if column in cells and cells[column].find("{*}f") is not None}
    for merged in (CellRange(cell.get("ref")) for cell in sheet.iter("{*}mergeCell")):
        if merged.min_col <= column + 1 <= merged.max_col:
            holds_value = merged.min_col == column + 1  # Only its first cell does.
            taken.update(range(merged.min_row + holds_value, merged.max_row + 1))
    return taken


def _write(sheet: Element, changes: Changes) -> None:
    from openpyxl.utils.cell import get_column_letter

    namespace = sheet.getroot().tag.removesuffix("worksheet")
    for number, row, cells in _cells(sheet):
        for column, text in sorted(changes.get(number, {}).items()):
            row.attrib.pop("spans", None)
            if (cell := cells.get(column)) is None:
                cell = cells[column] = row.makeelement(f"{namespace}c")
                row.insert(sum(index < column for index in cells), cell)
            # An inline string is always text, even if it starts with `=`.
            cell.attrib.update({"r": f"{get_column_letter(column + 1)}{number}", "t": "inlineStr"})
            cell[:] = []
            holder = etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t")
            holder.set(XML_SPACE, "preserve")
            holder.text = text
    for size in sheet.findall("{*}dimension"):  # It is optional, and a new column outdates it.
        size.getparent().remove(size)

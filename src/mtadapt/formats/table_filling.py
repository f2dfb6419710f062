"""Filling in tables."""

from collections.abc import Iterable, Sequence

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats.columns import NOT_ALWAYS_LANGUAGES
from mtadapt.formats.delimited import Delimited, Row, guarded
from mtadapt.formats.document import Document, Gap, Original, encode, verdict_on
from mtadapt.formats.splicing import has_words
from mtadapt.formats.tables import ERRORS, REVIEW_MARK, Table, pair_in
from mtadapt.text.translation import Translation

# The new text of cells, by the number of their row and the index of their column.
Changes = dict[int, dict[int, str]]

_REVIEW_HEADING = "mtadapt"


class TableToFill:
    """A last column marks the new translations."""

    def __init__(self, rows: Sequence[Row], file: File, languages: Languages) -> None:
        self.table = table = Table(rows, file, languages, is_to_fill=True)
        _, source, target, has_header = table.columns
        if source is None or source == target or not (has_header or file.columns):
            raise InputError(
                f"No header of {file} names `{languages.source}`; say which columns hold the "
                "source and the target with `--columns`."
            )
        width = max(len(row.cells) for row in rows)
        self.new_headings: dict[int, str] = {}
        if target is None:
            target = width
            given = file.columns and file.columns.target
            self.new_headings[target] = str(given or _new_heading(languages, table.headings))
        self.target = target
        self.review = self._review_column(rows, width, last_side=max(source, target))
        self.label = self.new_headings.get(target, "").casefold() or table.heading_of(target)
        pairs = [(row, *pair_in(row.cells, table.columns)) for row in table.rows]
        is_guess = not (file.columns or target in self.new_headings)
        if is_guess and _may_hold_data(self.label, target < source, [p[1:] for p in pairs]):
            raise InputError(
                f"In {file}, `{self.label}` could head data or translations; say which columns "
                "hold the source and the target with `--columns`."
            )
        self.missing = [
            (row, text)
            for row, text, done in pairs
            if text.strip() and text not in ERRORS and not done.strip()
        ]

    def _review_column(self, rows: Sequence[Row], width: int, last_side: int) -> int:
        """That of an earlier run, or else a new one."""
        if _REVIEW_HEADING in self.table.headings:
            return self.table.headings.index(_REVIEW_HEADING)
        last_cells = (row.cells[-1] for row in rows if len(row.cells) == width)
        has_marks = any(cell.startswith(REVIEW_MARK) for cell in last_cells)
        if has_marks and not self.table.columns.has_header and width - 1 > last_side:
            return width - 1
        column = max(width, self.target + 1)
        self.new_headings[column] = _REVIEW_HEADING
        return column

    def gaps(self, prefix: str = "") -> list[Gap]:
        return [Gap(text, f"{prefix}row {row.number}") for row, text in self.missing]

    def changes(self, translations: Iterable[Translation]) -> Changes:
        changes: Changes = {}
        ours = f"{REVIEW_MARK} ({self.label})"
        for (row, _), translation in zip(self.missing, translations, strict=True):
            earlier = "".join(row.cells[self.review : self.review + 1]).split(" | ")
            marks = [mark for mark in earlier if mark and not mark.startswith(ours)]
            if translation.origin != "person":
                marks.append(f"{ours}: {verdict_on(translation)}")
            changes[row.number] = {self.target: translation.text, self.review: " | ".join(marks)}
        if changes and self.new_headings and self.table.columns.has_header:
            changes[self.table.header.number] = self.new_headings
        return changes


def open_delimited(original: Original) -> Document:
    """Other rows and cells stay as they are, byte for byte."""
    delimited = Delimited(original.stream())
    rows = list(delimited)
    table = TableToFill(rows, original.file, original.languages)

    def render(translations: Sequence[Translation]) -> bytes:
        changes = table.changes(each._replace(text=guarded(each.text)) for each in translations)
        texts = (
            delimited.edited(row, changes[row.number]) if row.number in changes else row.text
            for row in rows
        )
        return encode("".join(texts), original.file.encoding, original.file)

    return Document(table.gaps(), render)


def _may_hold_data(heading: str, precedes_source: bool, pairs: list[Pair]) -> bool:
    """Such as prices under `price_es`, or an `id` that is yet to be given."""
    done = [target for source, target in pairs if has_words(source) and target.strip()]
    if done:
        return not any(map(has_words, done))
    return precedes_source and heading in NOT_ALWAYS_LANGUAGES


def _new_heading(languages: Languages, headings: list[str]) -> str:
    return "target" if languages.target.casefold() in headings else languages.target

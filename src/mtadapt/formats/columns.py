"""Which columns of a table hold the source and the target."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats.codes import choose
from mtadapt.text.languages import base_of

ROWS_TO_JUDGE_BY = 20

_ROLES = (
    re.compile(r"(source|src|original)([ _]?(text|segment|string|term))?|msgid|term"),
    re.compile(r"(target|tgt|trg|translation)([ _]?(text|segment|string|term))?|msgstr"),
)
_IDENTIFIER = re.compile(r"\S*[\d_]\S*|\w+(\.\w+)+")


class Columns(NamedTuple):
    first_row: int  # Of the data.
    source: int | None
    target: int | None
    has_header: bool = True


def find_columns(rows: Sequence[Sequence[str]], file: File, languages: Languages) -> Columns:
    """From the first rows. Anything above a header is a title."""
    rows = [[" ".join(cell.split()).casefold() for cell in row] for row in rows]
    if file.columns:
        return _as_given(rows, file)
    for index, cells in enumerate(rows):
        source, target = (_headed(cells, side, file, languages) for side in (0, 1))
        if None not in (source, target) and source != target:
            return Columns(index + 1, source, target)

    # What follows is a table with no header, or with only one of the languages.
    width = max((n + 1 for cells in rows for n, cell in enumerate(cells) if cell), default=0)
    first = next((n for n, cells in enumerate(rows) if sum(map(bool, cells)) >= min(2, width)), 0)
    cells = rows[first] if rows else []
    source, target = (_headed(cells, side, file, languages) for side in (0, 1))
    if (source, target) != (None, None) and not _is_translation(cells):
        return Columns(first + 1, source, target)
    used = [n for n in range(width) if any(n < len(cells) and cells[n] for cells in rows[first:])]
    for column in used[:2] if len(used) > 2 else ():
        texts = [cells[column] for cells in rows[first:] if column < len(cells) and cells[column]]
        if 2 * sum(map(bool, map(_IDENTIFIER.fullmatch, texts))) > len(texts):
            raise InputError(
                f"No header of {file} names the languages; say which `columns` to read."
            )
    source, target = [*used, 0, 1][:2] if len(used) != 1 else (used[0], used[0] + 1)
    return Columns(first, source, target, has_header=False)


def _as_given(rows: Sequence[Sequence[str]], file: File) -> Columns:
    assert file.columns
    given = [file.columns.source, file.columns.target]
    names = [column.casefold() for column in given if isinstance(column, str)]
    for index, cells in enumerate(rows):
        if set(names) <= set(cells):
            source, target = (
                cells.index(c.casefold()) if isinstance(c, str) else c and c - 1 for c in given
            )
            return Columns(index + bool(names), source, target, bool(names))
    raise InputError(f"{file} has no header with the `columns` {' and '.join(names)}.")


def _headed(cells: Sequence[str], side: int, file: File, languages: Languages) -> int | None:
    """The column whose heading is the language's code or name, or else the side's role."""
    wanted = languages.codes[side]
    codes = {n: code for n, cell in enumerate(cells) if (code := _language_in(cell, wanted))}
    chosen = choose(wanted, codes.values(), file)
    found = [n for n, code in codes.items() if code == chosen]
    found = found or [n for n, cell in enumerate(cells) if _ROLES[side].fullmatch(cell)]
    if len(found) > 1 and len({cells[n] for n in found}) > 1:
        options = " or ".join(cells[n] for n in found)
        raise InputError(
            f"In {file}, `{wanted}` could mean {options}; say which `columns` to read."
        )
    return found[0] if found else None


def _language_in(cell: str, wanted: str) -> str | None:
    """From headings such as `es`, `name_es`, `Title (es-MX)` and `Spanish (Spain)`."""
    base = base_of(wanted)
    if re.sub(r" ?\(.*\)$| text$", "", cell) in _names_of(base):
        return base
    pattern = (
        rf"(?:[\w ]{{0,20}}[_.(\[/:-] ?)??({base}(?:[-_](?:[a-z]{{2}}|[a-z]{{4}}|\d{{3}}))?)[)\]]?"
    )
    match = re.fullmatch(pattern, cell)
    return match[1] if match else None


def _is_translation(cells: Sequence[str]) -> bool:
    """A first row such as `Source, Fuente` is data, but `en, fr` and `sku, en` are headers."""
    return len([c for c in cells if c]) == 2 and any(r.fullmatch(c) for r in _ROLES for c in cells)


@cache
def _names_of(language: str) -> set[str]:
    try:
        locale = Locale.parse(language)
    except UnknownLocaleError:
        return set()
    return {name.casefold() for name in (locale.english_name, locale.display_name) if name}

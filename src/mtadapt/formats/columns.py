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
    re.compile(
        r"(source|src|original)([ _]?(text|segment|string|term))?|msgid|term|default content"
    ),
    re.compile(
        r"(target|tgt|trg|translat(ion|ed))([ _]?(text|segment|string|term|content))?|msgstr"
    ),
)
_IDENTIFIER = re.compile(r"\S*[\d_]\S*|\w+(\.\w+)+")
# The codes of Indonesian and Norwegian also head columns of keys and row numbers.
NOT_ALWAYS_LANGUAGES = ("id", "no")


class NoColumnsError(InputError):
    """No header fits, and nothing else tells the columns."""


class Columns(NamedTuple):
    first_row: int  # Of the data.
    source: int | None
    target: int | None
    has_header: bool = True

    @property
    def sides(self) -> tuple[int | None, int | None]:
        return self.source, self.target


def find_columns(
    rows: Sequence[Sequence[str]], file: File, languages: Languages, may_add_target: bool = False
) -> Columns:
    """From the first rows. Anything above a header is a title."""
    rows = [[" ".join(cell.split()).casefold() for cell in row] for row in rows]
    if file.columns:
        return _as_given(rows, file, may_add_target)
    for index in range(len(rows)):
        source, target = (_headed(rows[index:], side, file, languages) for side in (0, 1))
        if None not in (source, target) and source != target:
            return Columns(index + 1, source, target)
    return _without_both_headings(rows, file, languages)


def _without_both_headings(
    rows: Sequence[Sequence[str]], file: File, languages: Languages
) -> Columns:
    """The table has no header, or one with only one of the languages."""
    width = max((n + 1 for cells in rows for n, cell in enumerate(cells) if cell), default=0)
    first = next((n for n, cells in enumerate(rows) if sum(map(bool, cells)) >= min(2, width)), 0)
    cells = rows[first] if rows else []
    source, target = (_headed(rows[first:] or [[]], side, file, languages) for side in (0, 1))
    if (source, target) != (None, None) and not _is_translation(cells):
        return Columns(first + 1, source, target)
    used = [n for n in range(width) if any(n < len(cells) and cells[n] for cells in rows[first:])]
    texts = [_texts_in(rows[first:], column) for column in used]
    if len(used) > 2 and (any(map(_are_identifiers, texts[:2])) or any(map(_heads_numbers, texts))):
        raise NoColumnsError(
            f"No header of {file} names the languages; say which `columns` (or `--columns`) to use."
        )
    source = used[0] if used else 0
    target = used[1] if len(used) > 1 else source + 1
    return Columns(first, source, target, has_header=False)


def _as_given(rows: Sequence[Sequence[str]], file: File, may_add_target: bool) -> Columns:
    assert file.columns
    given = [c.casefold() if isinstance(c, str) else c for c in dict(file.columns).values()]
    names = [column for column in given if isinstance(column, str)]
    may_lack_target = may_add_target and isinstance(given[0], str)
    for needed in (names, names[:1]) if may_lack_target else (names,):
        for index, cells in enumerate(rows):
            if set(needed) <= set(cells):
                numbers = {heading: n for n, heading in reversed([*enumerate(cells)])}
                source, target = (c - 1 if isinstance(c, int) else numbers.get(c) for c in given)
                return Columns(index + bool(names), source, target, bool(names))
    raise NoColumnsError(f"{file} has no header with the `columns` {' and '.join(names)}.")


def _headed(
    rows: Sequence[Sequence[str]], side: int, file: File, languages: Languages
) -> int | None:
    """The column whose heading is the language's code or name, or else the side's role."""
    wanted, cells = languages.codes[side], rows[0]
    roles = [n for n, cell in enumerate(cells) if _ROLES[side].fullmatch(cell)]
    codes = {n: code for n, cell in enumerate(cells) if (code := _language_in(cell, wanted))}
    for n in [n for n, code in codes.items() if code in NOT_ALWAYS_LANGUAGES]:
        if re.sub(r" ?\(.*", "", cells[n]) in _names_of(codes[n]):
            continue
        texts = _texts_in(rows[1:], n)
        if roles or _are_identifiers(texts):
            del codes[n]
        elif n == 0 and texts and not any(" " in text for text in texts):
            if len(codes) == 1:
                raise InputError(
                    f"In {file}, `{cells[n]}` could head keys or text; say which `columns` to read."
                )
            del codes[n]
    chosen = choose(wanted, codes.values(), file)
    found = [n for n, code in codes.items() if code == chosen] or roles
    if len(found) > 1 and len({cells[n] for n in found}) > 1:
        options = " or ".join(cells[n] for n in found)
        raise InputError(
            f"In {file}, `{wanted}` could mean {options}; say which `columns` to read."
        )
    return found[0] if found else None


def _texts_in(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    return [cells[column] for cells in rows if column < len(cells) and cells[column]]


def _are_identifiers(texts: list[str]) -> bool:
    return 2 * sum(map(bool, map(_IDENTIFIER.fullmatch, texts))) > len(texts)


def _heads_numbers(texts: list[str]) -> bool:
    """Such as `price` above figures, which shows that the first row is a header."""
    are_words = [any(map(str.isalpha, text)) for text in texts]
    return are_words[0] and len(texts) > 1 and not any(are_words[1:])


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

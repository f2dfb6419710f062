"""A language's plural forms, by gettext's numbers and by Unicode's names."""

import gettext
import re
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from mtadapt.text.languages import base_of, parts_of

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_COUNTS = range(200)  # Every rule has repeated itself by then, apart from those for millions.


class Slots(NamedTuple):
    """What a `Plural-Forms` header says of `msgstr[0]`, `msgstr[1]` and so on."""

    size: int
    of_one: int
    is_one_alone: bool  # Russian's form for 1 also serves 21, and French's also serves 0.
    of_several: int


@cache
def slots_of(header: str) -> Slots | None:
    """None if the header holds no valid rule, as in a template."""
    if not (match := re.search(r"nplurals\s*=\s*(\d\d?)\s*[;,]\s*plural\s*=([^;]+)", header)):
        return None
    try:
        slots = list(map(gettext.c2py(match[2].strip()), _COUNTS))
    except (ValueError, ZeroDivisionError):
        return None
    if not all(0 <= slot < int(match[1]) for slot in slots):
        return None
    return Slots(int(match[1]), slots[1], slots.count(slots[1]) == 1, slots[5])


@cache
def usual_header(language: str) -> str:
    from babel.messages.plurals import get_plural  # It is slow to import.

    return str(get_plural(_locale(language)))


@cache
def categories(language: str) -> list[str]:
    """Such as `one`, `few`, `many` and `other` for Russian."""
    rules = _locale(language).plural_form.tags
    return [name for name in CATEGORIES if name in rules or name == "other"]


def whole_number_forms(language: str) -> int:
    """How many forms counts need, short of a million."""
    return len(set(map(_locale(language).plural_form, _COUNTS)))


@cache
def is_one_alone(language: str) -> bool:
    """Whether the category `one` serves no other number than 1."""
    return list(map(_locale(language).plural_form, _COUNTS)).count("one") == 1


def serves_as_singular(singular: str, plural: str, is_one_alone: bool) -> bool:
    """`One file` must not be shown for 21 files, but `%d file` may."""
    return is_one_alone or _placeholders(singular) >= _placeholders(plural)


def _placeholders(text: str) -> int:
    return len(re.findall(r"%[^%\s]|\{+", text.replace("%%", "")))


def _locale(language: str) -> Locale:
    for code in ("_".join(parts_of(language)), base_of(language)):
        try:
            return Locale.parse(code)
        except (UnknownLocaleError, ValueError):
            continue
    return Locale("en")

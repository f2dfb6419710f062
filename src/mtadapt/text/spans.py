"""The parts of a line that are not prose, and that a translation must carry over."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from mtadapt.text import patterns
from mtadapt.text.figures import FIGURE


class Kind(StrEnum):
    """Each value is the private character that holds such a span's place in a `Marked` text."""

    PLACEHOLDER = "\ue000"
    TAG = "\ue001"
    BREAK = "\ue002"  # Markup at which a sentence ends.
    SYMBOL = "\ue003"
    CODE = "\ue004"  # Inline code, addresses, paths and options.
    NAME = "\ue005"  # Also product codes and identifiers.
    FIGURE = "\ue006"
    TERM = "\ue007"  # Of a glossary.
    SELECTOR = "\ue008"  # A plural or a select, with all its branches.


class Found(NamedTuple):
    start: int
    end: int
    kind: Kind
    output: str | None = None  # What the translation has in its place, if not the same text.


# What a program reads: placeholders and tags. The look ahead only saves time.
SYNTAX = regex.compile(
    rf"(?=[%{{$\#@\[\]_:<&!*~\\\x1b])(?:{patterns.TAG} | {patterns.PLACEHOLDER})", regex.VERBOSE
)

# The first that matches wins. One without a kind is prose, which no later pattern may cut.
_PATTERNS = {
    "command": (Kind.CODE, patterns.COMMAND),
    "words": (None, r"(?<![^ ])(?:[A-Z]?[a-z]++,?\ )++(*SKIP)(*FAIL)"),  # Only to save time.
    "code": (Kind.CODE, patterns.CODE),
    "break": (Kind.BREAK, patterns.BREAK),
    "tag": (Kind.TAG, patterns.TAG),
    "placeholder": (Kind.PLACEHOLDER, patterns.PLACEHOLDER),
    "apostrophe": (None, patterns.APOSTROPHE_ENTITY),
    "name": (Kind.NAME, patterns.NAME),
    "figure": (Kind.FIGURE, FIGURE),
    "symbol": (Kind.SYMBOL, patterns.SYMBOL),
}
_NAMED = [f"(?<{name}>{pattern})" for name, (_, pattern) in _PATTERNS.items()]
_SPAN = regex.compile("|".join(_NAMED), regex.VERBOSE)
# Most lines are only words and punctuation, which this finds far sooner.
_MAY_HAVE_SPAN = re.compile(
    r"""[^\w ,.:;!?'"’“”¿¡()-] | [\d_²³¹¼-¾⁰-↋①-⓿]     # A sign or a digit
    | [.:(]\S | \B-\S | [a-z][A-Z]                     # a.py, :name, -v, PayPal
    | [OD]['’][A-Z] | (?i:-(?:yy|mm|dd))               # O'Brien, YYYY-MM""",
    re.VERBOSE,
)


@lru_cache(maxsize=64)  # Those who mark a line and those who check it ask in turn.
def find_spans(line: str) -> tuple[Found, ...]:
    """In order, and without overlaps."""
    if not _MAY_HAVE_SPAN.search(line):
        return ()
    matches = ((match, _PATTERNS[str(match.lastgroup)][0]) for match in _SPAN.finditer(line))
    return tuple(Found(*match.span(), kind) for match, kind in matches if kind)

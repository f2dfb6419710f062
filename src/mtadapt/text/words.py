"""Lower-case words, for the stages that work on vocabulary and not on subwords."""

from collections import Counter
from itertools import pairwise

import regex

WORD = regex.compile(r"[\p{L}\p{M}]+")


def words_of(line: str) -> list[str]:
    return WORD.findall(line.lower())


def is_repeating(line: str, counterpart: str) -> bool:
    """Some pair of words occurs at least twice more often than any does in `counterpart`."""
    return _most_repeats(line) >= _most_repeats(counterpart) + 2


def _most_repeats(line: str) -> int:
    return max(Counter(pairwise(line.lower().split())).values(), default=1)

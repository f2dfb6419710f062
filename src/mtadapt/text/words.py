"""Lower-case words, for the stages that work on vocabulary and not on subwords."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import regex

# In these scripts no spaces part the words, so each character counts as one.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|[{UNSPACED}]\p{{M}}*")
_ASCII_WORD = re.compile("[a-z]+")


def words_of(line: str) -> list[str]:
    return (_ASCII_WORD if line.isascii() else WORD).findall(line.lower())


def vocabulary_of(lines: Iterable[str]) -> set[str]:
    return {word for line in lines for word in words_of(line)}


def is_repeating(line: str, counterpart: str) -> bool:
    """Some pair of words occurs at least twice more often than any does in `counterpart`."""
    return _most_repeats(line) >= _most_repeats(counterpart) + 2


def _most_repeats(line: str) -> int:
    return max(Counter(pairwise(line.lower().split())).values(), default=1)

"""What a word is.

Models read a line as units: runs of letters and digits, and the separators between them, which
join into the same line again. Stages that work on vocabulary take only the lower-case letters.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Keys = NDArray[np.uint64]
MIXER = np.uint64(0x9E3779B97F4A7C15)  # An odd multiplier, to hash a sequence of keys.

# In these scripts no spaces part the words, so each character counts as one.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|[{UNSPACED}]\p{{M}}*")
_ASCII_WORD = re.compile("[a-z]+")

_LETTER = r"\p{L}\p{M}\p{N}"
WORD_CHARACTER = regex.compile(f"[{_LETTER}]")
_UNIT_PATTERN = r"[{0}]+|[^{0}]{{2,}}|[^ ]|\A | \Z"
_UNITS = regex.compile(_UNIT_PATTERN.format(_LETTER))
# `re` has no Unicode classes but is faster, so it takes the lines that fit a small table.
_LATIN_1_LETTERS = "".join(filter(WORD_CHARACTER.match, map(chr, range(256))))
_LATIN_1_UNITS = re.compile(_UNIT_PATTERN.format(_LATIN_1_LETTERS))
_BEYOND_LATIN_1 = re.compile("[^\x00-\xff]")
_HAS_UNSPACED = regex.compile(f"[{UNSPACED}]").search
_CHARACTERS = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^{UNSPACED}]+")
_IS_SPACED_WORD = regex.compile(rf"(?![{UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}]").match


def split_units(line: str) -> list[str]:
    """A single space between two words is left out."""
    fits = line.isascii() or not _BEYOND_LATIN_1.search(line)
    return (_LATIN_1_UNITS if fits else _UNITS).findall(line)


def split_words(line: str) -> list[str]:
    """The units, but in scripts without spaces each character is one."""
    units = split_units(line)
    if line.isascii() or not _HAS_UNSPACED(line):
        return units
    return [word for unit in units for word in _CHARACTERS.findall(unit)]


@cache
def _is_spaced(character: str) -> bool:
    return bool(_IS_SPACED_WORD(character))


def join_words(words: Iterable[str]) -> str:
    line, was_spaced = "", False
    for word in words:
        is_spaced = _is_spaced(word[0])
        line += f" {word}" if was_spaced and is_spaced else word
        was_spaced = is_spaced
    return line


def keys_of(words: Iterable[str]) -> Keys:
    """Words are known by their hashes, so models need share no vocabulary."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64)


def words_of(line: str) -> list[str]:
    return (_ASCII_WORD if line.isascii() else WORD).findall(line.lower())


def vocabulary_of(lines: Iterable[str]) -> set[str]:
    return {word for line in lines for word in words_of(line)}


def is_repeating(line: str, counterpart: str) -> bool:
    """Some pair of words occurs at least twice more often than any does in `counterpart`."""
    return _most_repeats(line) >= _most_repeats(counterpart) + 2


def _most_repeats(line: str) -> int:
    return max(Counter(pairwise(line.lower().split())).values(), default=1)


def without_accents(words: Iterable[str]) -> list[str]:
    decomposed = (unicodedata.normalize("NFD", word.lower()) for word in words)
    return ["".join(c for c in word if not unicodedata.combining(c)) for word in decomposed]

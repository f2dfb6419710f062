"""Text as words and separators. Each is known by a hash, so models need share no vocabulary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from mtadapt.text.subwords import split_units
from mtadapt.text.words import UNSPACED

Keys = NDArray[np.uint64]

BOUNDARY = "\n"
MIXER = np.uint64(0x9E3779B97F4A7C15)  # An odd multiplier, to hash a sequence of keys.

_HAS_UNSPACED = regex.compile(f"[{UNSPACED}]").search
_CHARACTERS = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^{UNSPACED}]+")
_IS_SPACED_WORD = regex.compile(rf"(?![{UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}]").match


def split_words(line: str) -> list[str]:
    """In scripts without spaces, each character is a word."""
    units = split_units(line)
    if line.isascii() or not _HAS_UNSPACED(line):
        return units
    return [word for unit in units for word in _CHARACTERS.findall(unit)]


def join_words(words: Iterable[str]) -> str:
    line, was_spaced = "", False
    for word in words:
        is_spaced = bool(_IS_SPACED_WORD(word))
        line += f" {word}" if was_spaced and is_spaced else word
        was_spaced = is_spaced
    return line


def keys_of(words: Iterable[str]) -> Keys:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64)


def lower_cased(lines: Iterable[str]) -> list[list[str]]:
    return [[word.lower() for word in split_words(line)] for line in lines]


def true_cased(lines: Iterable[str]) -> list[list[str]]:
    """Each first word loses its capital, unless it is more often written with one elsewhere."""
    sentences = [split_words(line) for line in lines]
    counts = Counter(word for words in sentences for word in words)
    firsts = [(words, at) for words in sentences for at in first_word(words)]
    counts.subtract(words[at] for words, at in firsts)
    for words, at in firsts:
        lower = words[at].lower()
        if words[at].istitle() and counts[lower] >= counts[words[at]]:
            words[at] = lower
    return sentences


def first_word(words: Sequence[str]) -> list[int]:
    """Where the first word stands, after any opening marks; empty if there is none."""
    return [at for at, word in enumerate(words[:2]) if word[0].isalnum()][:1]


class Text(NamedTuple):
    """Sentences in one array, with a boundary (id 0) before, between and after them."""

    ids: NDArray[np.int32]
    vocabulary: list[str]

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Self:
        words = [BOUNDARY]
        for sentence in sentences:
            words += sentence
            words.append(BOUNDARY)
        ids = dict(zip(dict.fromkeys(words), count()))
        return cls(np.fromiter(map(ids.__getitem__, words), np.int32, len(words)), list(ids))

    def boundaries(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.ids == 0)

    def keys(self) -> Keys:
        return keys_of(self.vocabulary)[self.ids]

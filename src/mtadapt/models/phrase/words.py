"""Text as the phrase-based system sees it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mtadapt.text.words import Keys, keys_of, split_words

BOUNDARY = "\n"
MIXER = np.uint64(0x9E3779B97F4A7C15)  # An odd multiplier, to hash a sequence of keys.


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

"""Text as the phrase-based system sees it.

One word stands for every number and placeholder, so that what is learned about one holds for all.
"""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

from mtadapt.text.spans import SYNTAX
from mtadapt.text.typography import straight
from mtadapt.text.words import UNSPACED, Keys, join_words, keys_of, split_words

BOUNDARY, FIGURE = "\n", "0"

_LETTER = rf"(?![{UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}]"
# The number 1 keeps its own word, as it alone takes a singular.
_FIGURES = regex.compile(
    rf"(?<!{_LETTER})(?:(?:{SYNTAX.pattern})+|\d\d+|[^\D1])(?!{_LETTER})", regex.VERBOSE
)
_MAY_HAVE_FIGURE = regex.compile(r"[\d%{$#@\[\]_:<&!*~]").search
_IS_WALL = regex.compile(r"[,;:.!?)] | \(| [-–—] |[，；：。！？]|[.:!?]$").search


class Sentence(NamedTuple):
    words: list[str]
    figures: list[str]  # What each FIGURE stands for, in order.

    @classmethod
    def of(cls, line: str) -> Self:
        figures: list[str] = []

        def take(match: regex.Match[str]) -> str:
            figures.append(match[0])
            return FIGURE

        words = split_words(_FIGURES.sub(take, line) if _MAY_HAVE_FIGURE(line) else line)
        if words.count(FIGURE) != len(figures):  # A zero beside a stray combining mark.
            return cls(words := split_words(line), [FIGURE] * words.count(FIGURE))
        return cls(words, figures)

    def lower(self) -> "Sentence":
        return Sentence([word.lower() for word in self.words], self.figures)

    def walls(self) -> NDArray[np.bool_]:
        """The marks between clauses, across which no word is moved."""
        return np.array([bool(_IS_WALL(word)) for word in self.words])

    def spelled(self) -> str:
        if not self.figures:
            return join_words(self.words)
        # A mark that no word has shows where the figures go once the spaces are in.
        marked = join_words(FIGURE + BOUNDARY if word == FIGURE else word for word in self.words)
        pieces = marked.split(FIGURE + BOUNDARY)
        return "".join(map("".join, zip(pieces, [*self.figures, ""], strict=True)))


def lower_cased(lines: Iterable[str]) -> list[Sentence]:
    return [Sentence.of(straight(line)).lower() for line in lines]


def true_cased(lines: Iterable[str]) -> list[Sentence]:
    """Each first word loses its capital, unless it is more often written with one elsewhere."""
    sentences = list(map(Sentence.of, lines))
    counts = Counter(word for words, _ in sentences for word in words)
    firsts = [(words, at) for words, _ in sentences for at in first_word(words)]
    counts.subtract(words[at] for words, at in firsts)
    for words, at in firsts:
        lower = words[at].lower()
        if words[at].istitle() and counts[lower] >= counts[words[at]]:
            words[at] = lower
    return sentences


def in_usual_case(words: list[str], vocabulary: Container[str]) -> list[str]:
    """The first word loses its capital, if the vocabulary has it without one."""
    for at in first_word(words):
        if words[at].lower() in vocabulary:
            return [*words[:at], words[at].lower(), *words[at + 1 :]]
    return words


def first_word(words: Sequence[str]) -> list[int]:
    """Where the first word stands, after any opening marks; empty if there is none."""
    return [at for at, word in enumerate(words[:2]) if word[0].isalnum()][:1]


class Text(NamedTuple):
    """Sentences in one array, with a boundary (id 0) before, between and after them."""

    ids: NDArray[np.int32]
    vocabulary: list[str]
    figures: Keys

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> Self:
        words, figures = [BOUNDARY], list[str]()
        for sentence in sentences:
            words += sentence.words
            words.append(BOUNDARY)
            figures += sentence.figures
        ids = dict(zip(dict.fromkeys(words), count()))
        numbered = np.fromiter(map(ids.__getitem__, words), np.int32, len(words))
        return cls(numbered, list(ids), keys_of(figures))

    def boundaries(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.ids == 0)

    def spread(self, by_sentence: NDArray[np.intp]) -> NDArray[np.intp]:
        """Each sentence's value at each of its positions."""
        return np.asarray(by_sentence.take(np.cumsum(self.ids == 0) - 1, mode="clip"))

    def keys(self) -> Keys:
        return keys_of(self.vocabulary)[self.ids]

    def figures_in(self, starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Keys:
        """A hash of what the figures of each span stand for, in their order."""
        before = np.cumulative_sum(self.keys() == keys_of([FIGURE]), include_initial=True)
        first, last = before[starts], before[starts + lengths]
        ranks = np.arange(1, len(self.figures) + 1, dtype=np.uint64)
        plain, ranked = (
            np.cumulative_sum(keys, include_initial=True)
            for keys in (self.figures, self.figures * ranks)
        )
        offset = first.astype(np.uint64) * (plain[last] - plain[first])
        return np.asarray(ranked[last] - ranked[first] - offset)

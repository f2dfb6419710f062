"""A target-to-source dictionary, from word alignment where there are pairs, else from spelling."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from mtadapt.text.words import words_of

Lexicon = dict[str, str]

_ITERATIONS = 5
_DIAGONAL_PULL = 4.0
_LEAST_SHARE = 0.25  # Of a word's occurrences, how many its translation must explain.

_SHORTEST_COGNATE = 5
_LEAST_SIMILARITY = 72  # Out of 100.
_INFLECTION_MARGIN = 5  # Several forms of a word may share a cognate.
_MOST_WORDS = 25_000


def aligned_words(pairs: Iterable[tuple[str, str]]) -> Lexicon:
    """IBM Model 1 with a pull to the diagonal, run both ways and multiplied so that they agree."""
    ids: dict[str, int] = {}
    sides: tuple[list[list[int]], list[list[int]]] = [], []
    for pair in pairs:
        for side, line in zip(sides, pair, strict=True):
            side.append([ids.setdefault(word, len(ids)) for word in words_of(line)])
    source, target = (np.array([id_ for line in side for id_ in line], np.intp) for side in sides)
    source_at, target_at, distance = _links(*(np.fromiter(map(len, s), np.intp) for s in sides))
    keys, entry_of_link = np.unique(
        target[target_at] * len(ids) + source[source_at], return_inverse=True
    )
    entry_target, entry_source = np.divmod(keys, len(ids))

    prior = np.exp(-_DIAGONAL_PULL * distance)
    counts: NDArray[np.floating] = np.ones(len(keys))
    for _ in range(_ITERATIONS):
        agreement = np.ones(len(prior))
        for given, explained in ((entry_source, target_at), (entry_target, source_at)):
            posterior = _normalise(counts, given)[entry_of_link] * prior
            agreement *= _normalise(posterior, explained)
        counts = np.bincount(entry_of_link, np.sqrt(agreement)) + 1e-9

    words, shares = list(ids), counts / np.bincount(target)[entry_target]
    good = np.flatnonzero(shares >= _LEAST_SHARE)
    return {words[entry_target[e]]: words[entry_source[e]] for e in good[np.argsort(shares[good])]}


def cognates(target_words: Counter[str], source_words: Counter[str]) -> Lexicon:
    """Words that are spelled alike, and more like each other than like any other."""
    targets, sources = (
        [word for word, _ in counts.most_common(_MOST_WORDS) if len(word) >= _SHORTEST_COGNATE]
        for counts in (target_words, source_words)
    )
    if not targets or not sources:
        return {}
    similarity = process.cdist(
        _without_accents(targets), _without_accents(sources), scorer=fuzz.ratio, dtype=np.uint8
    )
    best_source, best_for_source = similarity.argmax(axis=1), similarity.max(axis=0)
    return {
        word: sources[best]
        for word, best, score in zip(targets, best_source, similarity.max(axis=1), strict=True)
        if score >= max(_LEAST_SIMILARITY, int(best_for_source[best]) - _INFLECTION_MARGIN)
    }


def _links(
    source_lengths: NDArray[np.intp], target_lengths: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """For each two words of a pair: where they are in the corpus, and how far off the diagonal."""
    sizes = source_lengths * target_lengths
    pair = np.repeat(np.arange(len(sizes)), sizes)
    i, j = np.divmod(np.arange(len(pair)) - _starts(sizes)[pair], target_lengths[pair])
    distance = abs((i + 0.5) / source_lengths[pair] - (j + 0.5) / target_lengths[pair])
    return _starts(source_lengths)[pair] + i, _starts(target_lengths)[pair] + j, distance


def _starts(lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.cumsum(lengths) - lengths


def _normalise(values: NDArray[np.floating], groups: NDArray[np.intp]) -> NDArray[np.float64]:
    return values / np.bincount(groups, values)[groups]


def _without_accents(words: Sequence[str]) -> list[str]:
    decomposed = (unicodedata.normalize("NFD", word) for word in words)
    return ["".join(c for c in word if not unicodedata.combining(c)) for word in decomposed]

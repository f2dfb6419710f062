"""The phrase table: every pair of phrases that is consistent with the word alignment."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mtadapt.models.phrase.features import ORIGINS, PROBABILITIES, TABLE_SCORES
from mtadapt.models.phrase.words import Text
from mtadapt.text.words import MIXER, Keys

Table = NDArray[np.void]

LONGEST_PHRASE = 6
MONOTONE, SWAP, APART = range(3)
GENERAL, SYNTHETIC, MEMORY = range(3)  # Where a pair of sentences comes from.

# Rows are sorted by source, and then best first.
ROW = np.dtype(
    [
        ("source", np.uint64),  # A key from `phrase_keys`.
        ("words", np.int32, LONGEST_PHRASE),  # Ids in the target vocabulary, padded with zeros.
        ("scores", np.float32, TABLE_SCORES),  # The first features.
        ("orientations", np.float32, (2, 3)),  # Logs, towards the previous phrase and the next.
    ]
)

_TRANSLATIONS_KEPT = 20
_DISCOUNT = 0.7  # Most pairs occur once, and relative frequency would trust them too much.
_ORIENTATION_PRIOR = 1.5
_WORTH = np.array([1.0, 1, 5])  # Of an occurrence, by where it comes from.

# The columns of an occurrence. Phrases are given by their first position and their length.
_SOURCE_SPAN, _TARGET_SPAN, _ORIENTATIONS = slice(0, 2), slice(2, 4), slice(4, 6)


def build_table(
    source: Text, target: Text, links: NDArray[np.intp], origins: NDArray[np.intp]
) -> Table:
    """`origins` has an entry for each pair of sentences. A phrase must keep its figures."""
    found = _extract(
        _reach(source.ids, links), _reach(target.ids, links[:, ::-1]), source.ids, target.ids
    )
    found = found[
        :, source.figures_in(*found[_SOURCE_SPAN]) == target.figures_in(*found[_TARGET_SPAN])
    ]
    spans = found[_SOURCE_SPAN], found[_TARGET_SPAN]
    source_keys, target_keys = (
        phrase_keys(text.keys(), *span) for text, span in zip((source, target), spans, strict=True)
    )
    _, first, pair, counts = np.unique(source_keys * MIXER * MIXER ^ target_keys, True, True, True)

    table = np.zeros(len(first), ROW)
    table["source"] = source_keys[first]
    origin = source.spread(origins)[spans[0][0]]
    by_origin = np.bincount(pair * 3 + origin, minlength=3 * len(table)).reshape(-1, 3)
    worth = by_origin @ _WORTH
    for column, keys in enumerate((source_keys, target_keys)):
        phrase = np.unique(keys[first], return_inverse=True)[1]
        table["scores"][:, column] = np.log(
            worth * (1 - _DISCOUNT / counts) / np.bincount(phrase, worth)[phrase]
        )
    for column, sums, (start, length) in (
        (2, _lexical_sums(target, source, links[:, ::-1], origins), spans[1]),
        (3, _lexical_sums(source, target, links, origins), spans[0]),
    ):
        best = np.full(len(table), -np.inf)
        np.maximum.at(best, pair, sums[start + length] - sums[start])
        table["scores"][:, column] = best
    table["scores"][:, ORIGINS] = np.transpose(
        [counts == 1, by_origin[:, MEMORY] > 0, by_origin[:, SYNTHETIC] == counts]
    )
    for side, orientations in enumerate(found[_ORIENTATIONS]):
        seen = np.bincount(pair * 3 + orientations, minlength=3 * len(table)).reshape(-1, 3)
        prior = _ORIENTATION_PRIOR * (seen.sum(axis=0) + 1) / (seen.sum() + 3)
        table["orientations"][:, side] = np.log((seen + prior) / (counts + prior.sum())[:, None])
    start, length = spans[1][:, first]
    for at in range(LONGEST_PHRASE):
        table["words"][:, at] = target.ids.take(start + at, mode="clip") * (at < length)
    return _best_translations(table)


def consistent_spans(links: NDArray[np.bool_]) -> list[list[int]]:
    """The start and length of both sides of each phrase pair of one sentence [source, target]."""
    ids = [np.array([0, *[1] * size, 0], np.int32) for size in links.shape]
    pairs = np.array([(-1, -1), links.shape, *np.argwhere(links)]) + 1
    found = _extract(_reach(ids[0], pairs), _reach(ids[1], pairs[:, ::-1]), *ids)
    spans: list[list[int]] = (found[:4].T - [1, 0, 1, 0]).tolist()
    return spans


@njit(cache=True, nogil=True)
def phrase_keys(words: Keys, starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Keys:
    keys = np.zeros(len(starts), np.uint64)
    for row in range(len(starts)):
        for word in words[starts[row] : starts[row] + lengths[row]]:
            keys[row] = keys[row] * MIXER + word
    return keys


def _best_translations(table: Table) -> Table:
    order = np.lexsort((-table["scores"][:, PROBABILITIES] @ [1, 0.5, 0.3, 0.3], table["source"]))
    sources = table["source"][order]
    ranks = np.arange(len(order)) - np.searchsorted(sources, sources)
    return table[order[ranks < _TRANSLATIONS_KEPT]]


def _reach(ids: NDArray[np.int32], links: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each word, the first and last position that it is linked to; -1 last if there is none."""
    reach = np.array([[np.iinfo(np.intp).max], [-1]]).repeat(len(ids), axis=1)
    np.minimum.at(reach[0], *links.T)
    np.maximum.at(reach[1], *links.T)
    return reach


def _lexical_sums(
    explained: Text, given: Text, links: NDArray[np.intp], origins: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Running sums of each word's log probability, averaged over the words that it is linked to.

    A consistent pair holds all the links of its words, so its lexical weight is a difference.
    """
    unlinked = np.setdiff1d(np.arange(len(explained.ids)), links[:, 0])
    at = np.concatenate([links[:, 0], unlinked])
    nothing = len(given.vocabulary)
    causes = np.concatenate([given.ids[links[:, 1]], np.full(len(unlinked), nothing)])
    keys = causes * len(explained.vocabulary) + explained.ids[at]
    entry, worth = np.unique(keys, return_inverse=True)[1], _WORTH[explained.spread(origins)[at]]
    probabilities = np.bincount(entry, worth)[entry] / np.bincount(causes, worth)[causes]
    return np.cumulative_sum(
        np.log(np.bincount(at, probabilities) / np.bincount(at)), include_initial=True
    )


@njit(cache=True)
def _extract(
    source_reach: NDArray[np.intp],
    target_reach: NDArray[np.intp],
    source: NDArray[np.int32],
    target: NDArray[np.int32],
) -> NDArray[np.int32]:
    """[column, occurrence]. Target phrases also spread over unlinked words at their edges."""
    lowest, highest = target_reach[0], target_reach[1]
    found, size = np.empty((6, len(source)), np.int32), 0
    for start in range(len(source)):
        low, high = len(target), -1
        for end in range(start, start + LONGEST_PHRASE):
            if source[end] == 0:
                break
            low, high = min(low, source_reach[0, end]), max(high, source_reach[1, end])
            if high - low >= LONGEST_PHRASE:
                break
            if (
                high < 0
                or lowest[low : high + 1].min() < start
                or highest[low : high + 1].max() > end
            ):
                continue
            for first in range(low, high - LONGEST_PHRASE, -1):
                if first < low and highest[first] >= 0:
                    break
                for last in range(high, first + LONGEST_PHRASE):
                    if last > high and highest[last] >= 0:
                        break
                    if size == found.shape[1]:
                        found = np.concatenate((found, found), axis=1)
                    before = orientation(
                        highest[first - 1] == start - 1, lowest[first - 1] == end + 1
                    )
                    after = orientation(lowest[last + 1] == end + 1, highest[last + 1] == start - 1)
                    found[:, size] = start, end - start + 1, first, last - first + 1, before, after
                    size += 1
    return found[:, :size]


@njit(cache=True, inline="always")
def orientation(is_monotone: bool, is_swap: bool) -> int:
    return MONOTONE if is_monotone else SWAP if is_swap else APART

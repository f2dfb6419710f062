"""BLEU and chrF, which count shared n-grams. Both give sacreBLEU's scores."""

from collections.abc import Callable, Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU

from mtadapt.metrics.metric import Counts, Metric
from mtadapt.text.words import Keys, keys_of

_WORD_ORDERS, _CHARACTER_ORDERS = 4, 6
_BETA = 2  # chrF weighs recall this many times as much as precision.

_MULTIPLIER, _ORDER_BITS = np.uint64(0x9E3779B97F4A7C15), np.uint64(7)


class Bleu(Metric[Keys]):
    """Counts are the length, the nearest reference's, the matches by order, and the n-grams."""

    def __init__(self, tokenise: Callable[[str], str], signature: str) -> None:
        self.tokenise, self.signature = tokenise, signature

    def prepare(self, line: str) -> Keys:
        return _ngrams(keys_of(self.tokenise(line.rstrip()).split()), _WORD_ORDERS)

    def count(self, line: Keys, references: Sequence[Keys]) -> Counts:
        is_matched = np.zeros(len(line), np.bool_)
        lengths = []
        for reference in references:
            totals, expected, matches = _match(line, reference, is_matched, _WORD_ORDERS).T.tolist()
            lengths.append(expected[0])
        nearest = min(sorted(lengths), key=lambda length: abs(length - totals[0]))
        return [totals[0], nearest, *matches, *totals]

    def score(self, sums: Counts) -> float:
        length, expected, *counts = map(round, sums)
        matches, totals = counts[:_WORD_ORDERS], counts[_WORD_ORDERS:]
        return BLEU.compute_bleu(matches, totals, length, expected, smooth_method="exp").score


class Chrf(Metric[Keys]):
    """For each order, counts are the n-grams, the best reference's, and the matches."""

    def __init__(self, signature: str) -> None:
        self.signature = signature

    def prepare(self, line: str) -> Keys:
        characters = np.frombuffer("".join(line.split()).encode("utf-32-le"), np.uint32)
        return _ngrams(characters.astype(np.uint64), _CHARACTER_ORDERS)

    def count(self, line: Keys, references: Sequence[Keys]) -> Counts:
        candidates = []
        for reference in references:
            counts = _match(line, reference, np.zeros(len(line), np.bool_), _CHARACTER_ORDERS)
            counts[:, 0] *= counts[:, 1] > 0  # An order that the reference lacks costs nothing.
            candidates.append(counts.ravel().tolist())
        return self.best(candidates)

    def score(self, sums: Counts) -> float:
        orders = [
            (matches / total, matches / expected)
            for total, expected, matches in zip(sums[::3], sums[1::3], sums[2::3], strict=True)
            if total and expected
        ]
        if not any(precision for precision, _ in orders):
            return 0.0
        precision, recall = (sum(shares) / len(orders) for shares in zip(*orders, strict=True))
        return 100 * (1 + _BETA**2) * precision * recall / (_BETA**2 * precision + recall)


@njit(cache=True, nogil=True)
def _ngrams(symbols: Keys, orders: int) -> Keys:
    """The sorted hashes of all n-grams. The lowest bits of each hold its order, less one."""
    hashes = np.empty(len(symbols) * orders, np.uint64)
    count = 0
    for start in range(len(symbols)):
        state = _MULTIPLIER
        for order in range(min(orders, len(symbols) - start)):
            state = (state ^ (state >> np.uint64(32)) ^ symbols[start + order]) * _MULTIPLIER
            hashes[count] = (state & ~_ORDER_BITS) | np.uint64(order)
            count += 1
    return np.sort(hashes[:count])


@njit(cache=True, nogil=True)
def _match(
    ngrams: Keys, reference: Keys, is_matched: NDArray[np.bool_], orders: int
) -> NDArray[np.int64]:
    """By order: the n-grams of both, and how many have been matched, now or by an earlier call."""
    counts = np.zeros((orders, 3), np.int64)
    for ngram in reference:
        counts[ngram & _ORDER_BITS, 1] += 1
    unused = 0
    for index, ngram in enumerate(ngrams):
        while unused < len(reference) and reference[unused] < ngram:
            unused += 1
        if unused < len(reference) and reference[unused] == ngram:
            is_matched[index] = True
            unused += 1
        counts[ngram & _ORDER_BITS, 0] += 1
        counts[ngram & _ORDER_BITS, 2] += is_matched[index]
    return counts

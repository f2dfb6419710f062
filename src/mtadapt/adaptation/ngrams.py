"""Scorers on hashed byte n-grams, which need no tokeniser and see style as well as topic."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_BITS = 20
_BUCKETS = 1 << _BITS
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class _Ngrams:
    """The n-grams that end at each byte of some lines, as if each line had spaces around it."""

    def __init__(self, lines: Sequence[str]) -> None:
        text = (" " * 7 + "".join([f"{line} \n       " for line in lines])).encode()
        windows = np.ndarray(len(text) - 7, ">u8", text, strides=1).astype(np.uint64)
        # Each window's last byte is the lowest. Those that reach over a line break are skipped.
        breaks = np.flatnonzero(np.frombuffer(text, np.uint8)[7:] == ord("\n"))
        self.windows = np.delete(windows, breaks[:, None] + np.arange(8))
        self.lengths = np.diff(breaks, prepend=-8) - 8
        self.starts = np.cumsum(self.lengths) - self.lengths

    def buckets(self, order: int, skip: int = 0) -> NDArray[np.intp]:
        """Hashes of the `order` bytes that end `skip` bytes before each position."""
        ngrams = self.windows << np.uint64(64 - 8 * (order + skip)) >> np.uint64(64 - 8 * order)
        return ((ngrams + np.uint64(order)) * _GOLDEN_RATIO >> np.uint64(64 - _BITS)).view(np.intp)

    def mean_by_line(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(np.add.reduceat(values, self.starts) / self.lengths, np.float32)


class MooreLewis:
    """Cross-entropy under a language model of the pool, less that under one of the domain."""

    _ORDER = 5
    _PRIOR_COUNT = 20

    def __init__(self, guide: Sequence[str], pool: Sequence[str]) -> None:
        # Models of equal size have comparable entropies.
        background = pool[:: max(1, len(pool) // len(guide))]
        self.domain, self.background = self._count(guide), self._count(background)

    def __call__(self, lines: Sequence[str]) -> NDArray[np.float32]:
        ngrams = _Ngrams(lines)
        probabilities = np.full((2, len(ngrams.windows)), 1 / 256, np.float32)
        for order in range(1, self._ORDER + 1):
            events, contexts = ngrams.buckets(order), ngrams.buckets(order - 1, skip=1)
            for p, counts in zip(probabilities, (self.domain, self.background), strict=True):
                p[:] = counts[0, events] + self._PRIOR_COUNT * p
                p /= counts[1, contexts] + self._PRIOR_COUNT
        return ngrams.mean_by_line(np.log(probabilities[0] / probabilities[1]))

    def _count(self, lines: Sequence[str]) -> NDArray[np.float32]:
        ngrams = _Ngrams(lines)
        counts = np.zeros((2, _BUCKETS), np.float32)
        for order in range(1, self._ORDER + 1):
            np.add.at(counts[0], ngrams.buckets(order), 1)
            np.add.at(counts[1], ngrams.buckets(order - 1, skip=1), 1)
        return counts


class Classifier:
    """Naive Bayes: the mean log odds that a line's n-grams are the domain's, not the pool's.

    A machine-translated guide lacks the domain's real vocabulary. Self-training finds it, by
    moving the pool lines that score best over to the domain's side. With a real guide that
    only makes the selection drift.
    """

    _ORDER = 5
    _PRIOR_COUNT = 0.3
    _MARGIN = 0.1
    _POOL_LINES = 15_000

    def __init__(self, guide: Sequence[str], pool: Sequence[str], self_training: int = 0) -> None:
        ngrams = _Ngrams([*guide, *pool[:: -(-len(pool) // self._POOL_LINES)]])
        buckets = ngrams.buckets(self._ORDER)
        totals = np.bincount(buckets, minlength=_BUCKETS)
        is_guide = np.arange(len(ngrams.lengths)) < len(guide)
        is_domain = is_guide
        for _ in range(self_training + 1):
            labels = np.repeat(is_domain, ngrams.lengths)
            inside, share = np.bincount(buckets[labels], minlength=_BUCKETS), labels.mean()
            # Each n-gram is left out of its own counts, or lines would only vote for themselves.
            odds = self._log_odds(inside[buckets] - labels, totals[buckets] - 1, share)
            is_domain = is_guide | (ngrams.mean_by_line(odds) > self._MARGIN)
        self.weights = self._log_odds(inside, totals, share)

    def __call__(self, lines: Sequence[str]) -> NDArray[np.float32]:
        ngrams = _Ngrams(lines)
        return ngrams.mean_by_line(self.weights[ngrams.buckets(self._ORDER)])

    def _log_odds(
        self, inside: NDArray[np.intp], totals: NDArray[np.intp], share: float
    ) -> NDArray[np.float32]:
        outside = (totals - inside) * share / max(1 - share, 1e-9)
        return np.log(
            (inside + self._PRIOR_COUNT) / (outside + self._PRIOR_COUNT), dtype=np.float32
        )

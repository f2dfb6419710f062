"""Scorers on hashed byte n-grams, which need no tokeniser and see style as well as topic."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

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

    def sum_by_line(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.add.reduceat(values, self.starts)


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
        total = ngrams.sum_by_line(np.log(probabilities[0] / probabilities[1]))
        return np.asarray(total / ngrams.lengths, np.float32)

    def _count(self, lines: Sequence[str]) -> NDArray[np.float32]:
        ngrams = _Ngrams(lines)
        counts = np.zeros((2, _BUCKETS), np.float32)
        for order in range(1, self._ORDER + 1):
            np.add.at(counts[0], ngrams.buckets(order), 1)
            np.add.at(counts[1], ngrams.buckets(order - 1, skip=1), 1)
        return counts


class Classifier:
    """The log odds that a line is the domain's and not the pool's, by logistic regression.

    The pool holds some of the domain too, so a second fit moves its best lines over.
    """

    _ORDERS = (3, 6)
    _PENALTY = 1e-4
    _POOL_LINES = 20_000

    def __init__(self, guide: Sequence[str], pool: Sequence[str]) -> None:
        pool = pool[:: -(-len(pool) // self._POOL_LINES)]
        features = self._features([*guide, *pool])
        is_domain = np.arange(features.shape[0]) < len(guide)
        self.weights, self.bias = self._fit(features, is_domain)
        for _ in range(2):
            is_found = features @ self.weights + self.bias > 0
            self.weights, self.bias = self._fit(features, is_domain | is_found)

    def __call__(self, lines: Sequence[str]) -> NDArray[np.float32]:
        ngrams = _Ngrams(lines)
        total = sum(ngrams.sum_by_line(self.weights[ngrams.buckets(n)]) for n in self._ORDERS)
        return np.asarray(total / np.sqrt(ngrams.lengths) + self.bias, np.float32)

    def _features(self, lines: Sequence[str]) -> sparse.csr_array:
        ngrams = _Ngrams(lines)
        columns = np.stack([ngrams.buckets(order) for order in self._ORDERS], axis=1).ravel()
        sizes = ngrams.lengths * len(self._ORDERS)
        values = np.repeat(ngrams.lengths**-0.5, sizes)
        starts = np.append(0, np.cumsum(sizes))
        return sparse.csr_array((values, columns, starts), shape=(len(lines), _BUCKETS))

    def _fit(
        self, features: sparse.csr_array, is_domain: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float32], float]:
        used = np.flatnonzero(np.bincount(features.indices) > 1)
        x = features[:, used]
        signs = np.where(is_domain, 1, -1)
        shares = 1 / np.bincount(is_domain)[is_domain.astype(int)]  # The classes weigh the same.

        def objective(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            weights, bias = parameters[:-1], parameters[-1]
            margins = signs * (x @ weights + bias)
            slopes = -shares * signs * special.expit(-margins)
            loss = shares @ np.logaddexp(0, -margins) + self._PENALTY / 2 * (weights @ weights)
            return loss, np.append(slopes @ x + self._PENALTY * weights, slopes.sum())

        start = np.zeros(len(used) + 1)
        best = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", tol=1e-4).x
        weights = np.zeros(_BUCKETS, np.float32)
        weights[used] = best[:-1]
        return weights, float(best[-1])

"""Bootstrap intervals and paired tests, as arithmetic on per-sentence statistics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtadapt.metrics.metric import Metric

RESAMPLES = 1000
SIGNIFICANCE_LEVEL = 0.05
_SEED = 12345


@dataclass(frozen=True)
class Estimate:
    """A score, and the same score on each resampled test set."""

    score: float
    resampled: NDArray[np.float64]

    @property
    def interval(self) -> tuple[float, float]:
        """The middle 95% of the resampled scores."""
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        return float(low), float(high)

    @property
    def p_value(self) -> float:
        """For a difference: how often chance alone moves it as far as it is from zero."""
        as_extreme = np.abs(self.resampled - self.score) >= abs(self.score)
        return (int(as_extreme.sum()) + 1) / (len(self.resampled) + 1)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.score - other.score, self.resampled - other.resampled)


def bootstrap(metric: Metric[Any], statistics: NDArray[np.float64]) -> list[Estimate]:
    """An estimate for each system of `statistics` [system, sentence, count].

    All systems and metrics get the same resamples, so the estimates can be subtracted.
    """
    systems, sentences, _ = statistics.shape
    by_sentence = statistics.transpose(1, 0, 2).reshape(sentences, -1)
    rng = np.random.default_rng(_SEED)
    resampled = np.empty((systems, RESAMPLES))
    for resample in range(RESAMPLES):
        times_drawn = np.bincount(rng.integers(sentences, size=sentences), minlength=sentences)
        sums = (times_drawn @ by_sentence).reshape(systems, -1)
        resampled[:, resample] = [metric.score(row) for row in sums.tolist()]
    scores = [metric.score(row) for row in statistics.sum(axis=1).tolist()]
    return [Estimate(*pair) for pair in zip(scores, resampled, strict=True)]

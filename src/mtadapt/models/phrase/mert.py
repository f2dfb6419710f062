"""Och's minimum error rate training: exact line searches for the weights with the best BLEU."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SWEEPS = 3
_LONGEST_STEP = 0.3  # Far from the weights that made them, n-best lists say little.
_LEAST_GAIN = 1e-4
# Log BLEU given up for each unit of squared distance from the prior. A few hundred sentences
# do not pin the weights down, and without this they wander.
_PULL = 1.0


def optimise(
    weights: Floats,
    prior: Floats,
    features: Floats,
    counts: Floats,
    starts: NDArray[np.intp],
    seed: int,
) -> Floats:
    """Sentence i has candidates `starts[i] : starts[i + 1]`, with sacreBLEU's `counts`."""
    rng = np.random.default_rng(seed)
    axes = np.eye(len(weights))[features.any(axis=0)]  # The rest would only drift.
    for _ in range(_SWEEPS):
        random = rng.normal(size=(len(axes), len(axes))) @ axes * (abs(weights) + 0.01)
        for direction in rng.permutation(np.concatenate([axes, random])):
            direction /= abs(direction).sum()
            cost = 2 * _PULL * (weights - prior) @ direction, _PULL * direction @ direction
            step = best_step(features @ weights, features @ direction, counts, starts, cost)
            weights = weights + step * direction
            weights /= abs(weights).sum()
    return weights


@njit(cache=True)
def best_step(
    heights: Floats,
    slopes: Floats,
    counts: Floats,
    starts: NDArray[np.intp],
    cost: tuple[float, float],
) -> float:
    """Each candidate's score is a line, and BLEU changes only where the top line does.

    A step is charged `cost[0] * step + cost[1] * step ** 2`.
    """
    total = np.zeros(counts.shape[1])
    changes = [(_LONGEST_STEP, 0, 0)]
    for sentence in range(len(starts) - 1):
        low, high = starts[sentence], starts[sentence + 1]
        top = low + np.argmax(heights[low:high] - _LONGEST_STEP * slopes[low:high])
        total += counts[top]
        while True:
            nearest, successor = _LONGEST_STEP, top
            for row in range(low, high):
                if slopes[row] > slopes[top] + 1e-9:
                    crossing = (heights[top] - heights[row]) / (slopes[row] - slopes[top])
                    if crossing < nearest:
                        nearest, successor = crossing, row
            if successor == top:
                break
            changes.append((nearest, top, successor))
            top = successor

    changes.sort()
    left, best, best_bleu, present_bleu = -_LONGEST_STEP, 0.0, -np.inf, -np.inf
    for right, old, new in changes:
        if right > left:
            bleu = _log_bleu(total)
            if left <= 0 < right:
                present_bleu = bleu
            step = (left + right) / 2
            bleu -= step * (cost[0] + cost[1] * step)
            if bleu > best_bleu and right - left > 1e-7:
                best, best_bleu = step, bleu
        for column in range(len(total)):
            total[column] += counts[new, column] - counts[old, column]
        left = right
    return best if best_bleu > present_bleu + _LEAST_GAIN else 0.0


@njit(cache=True)
def _log_bleu(total: Floats) -> Any:
    """A smoothed copy of sacreBLEU's formula, as a line search needs it thousands of times."""
    log_bleu = min(0.0, 1 - total[1] / max(total[0], 1))
    for order in range(4):
        log_bleu += np.log((total[2 + order] + 0.01) / (total[6 + order] + 1)) / 4
    return log_bleu

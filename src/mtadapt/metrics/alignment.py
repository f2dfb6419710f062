"""METEOR's word alignment: the most matches, stage by stage, and then the fewest chunks.

Fewest chunks means most steps, where a step is two matches in a row on both sides. That is
NP-hard, so this is a branch and bound: an assignment that credits each match with half of
every step that it could be part of gives an upper bound, and is often the answer itself.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

# The search stops with its best alignment so far after this many assignments, or table cells.
_MOST_NODES = 1000
_MOST_CELLS = 3_000_000


def align(ranks: NDArray[np.intp]) -> tuple[int, int]:
    """The matches and chunks of the best alignment.

    `ranks[i, j]` is 0 where hypothesis word i and reference word j do not match, and otherwise
    higher for an earlier stage.
    """
    is_link = ranks > 0
    # One match of a stage outweighs all those of later stages, and those outweigh all steps.
    weights = (min(ranks.shape) + 1.0) ** ranks * is_link
    steps = is_link[:-1, :-1] & is_link[1:, 1:]
    tie_break = _run_lengths(is_link) / (4.0 * (min(ranks.shape) + 1) ** 2)

    best_value, best = -1.0, (0, 0)
    open_nodes = [(weights, steps)]
    for _ in range(max(1, min(_MOST_NODES, _MOST_CELLS // max(1, ranks.size)))):
        if not open_nodes:
            break
        weights, credited = open_nodes.pop()
        credited = credited & (weights[:-1, :-1] > 0) & (weights[1:, 1:] > 0)
        gains = weights.copy()
        gains[:-1, :-1] += credited / 2
        gains[1:, 1:] += credited / 2
        chosen = np.zeros_like(is_link)
        chosen[linear_sum_assignment(gains + tie_break * (weights > 0), maximize=True)] = True
        chosen &= weights > 0

        matches, taken = int(chosen.sum()), int((chosen[:-1, :-1] & chosen[1:, 1:]).sum())
        if (value := weights[chosen].sum() + taken) > best_value:
            best_value, best = value, (matches, matches - taken)
        if gains[chosen].sum() >= best_value + 1:
            # Some step was credited but not taken: either give it up, or insist on it.
            i, j = np.argwhere(credited & (chosen[:-1, :-1] ^ chosen[1:, 1:]))[0]
            without = credited.copy()
            without[i, j] = False
            open_nodes += [(weights, without), (_insist(weights, i, j), credited)]
    return best


def _run_lengths(is_link: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each link, the length of the longest chunk that could hold it."""
    runs = ndimage.label(is_link, structure=np.eye(3))[0]
    lengths: NDArray[np.intp] = np.bincount(runs.ravel())[runs] * is_link
    return lengths


def _insist(weights: NDArray[np.float64], i: int, j: int) -> NDArray[np.float64]:
    """Remove all links that compete with (i, j) and (i + 1, j + 1)."""
    remaining = weights.copy()
    remaining[i : i + 2] = remaining[:, j : j + 2] = 0
    remaining[[i, i + 1], [j, j + 1]] = weights[[i, i + 1], [j, j + 1]]
    return remaining

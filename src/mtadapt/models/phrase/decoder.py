"""Stack decoding with future costs, recombination and a distortion limit.

Stack n holds the hypotheses that cover n source words. Each keeps its few best incoming arcs,
which makes the stacks a lattice from which tuning reads the best derivations.
"""

import heapq
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mtadapt.models.phrase.features import DISTORTION, GENERAL_MODEL, MODELS, REORDERING
from mtadapt.models.phrase.language_model import (
    BOUNDARY_KEY,
    NO_MODEL,
    LanguageModel,
    advance,
    start_state,
)
from mtadapt.models.phrase.table import LONGEST_PHRASE, orientation
from mtadapt.text.words import MIXER

Floats = NDArray[np.float64]
Records = NDArray[np.void]
Models = tuple[LanguageModel, ...]

# A way to translate a span. A sentence's options are sorted by start, then by end.
OPTION = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("length", np.int64),
        ("words", np.uint64, LONGEST_PHRASE),
        ("features", np.float32, DISTORTION),
        ("orientations", np.float32, (2, 3)),
    ]
)

_NO_MODEL_SIZE = len(NO_MODEL)
_ARCS = 4
_HYPOTHESIS = np.dtype(
    [
        ("option", np.int64),  # The last one used, or -1.
        ("gap", np.int64),  # The first word not covered.
        ("covered", np.int64),  # Bits for the words from `gap` on.
        ("states", np.int64, MODELS),
        ("scores", np.float64, _ARCS),  # By each arc, best first.
        ("parents", np.int64, _ARCS),
    ]
)
# How far its context may raise an option above its estimate, with weights that sum to one.
_MOST_GAIN_FROM_CONTEXT = 0.055

_compile = njit(cache=True, nogil=True)


@_compile
def decode(
    options: Records,
    walls: NDArray[np.bool_],
    models: Models,
    weights: Floats,
    beam: int,
    reach: int,
    count: int,
) -> tuple[NDArray[np.int64], Floats]:
    """The `count` best derivations that read differently, and their features.

    Each is its rows of `options`, padded with -1. `reach` is the distortion limit, and no
    phrase is moved across a word that is one of the `walls`.
    """
    length = options[-1]["end"]
    own, estimates = _estimate(options, models, weights)
    future, firsts, order = _arrange(options, estimates)
    next_wall = np.full(length + 1, length)
    for at in range(length - 1, -1, -1):
        next_wall[at] = at if walls[at] else next_wall[at + 1]

    hypotheses = np.zeros((length + 1) * beam, _HYPOTHESIS)
    keys, totals = np.zeros((length + 1, beam), np.uint64), np.full((length + 1, beam), -np.inf)
    worst = np.zeros(length + 1, np.int64)
    _begin(hypotheses[0], models)
    totals[0, 0] = 0
    states, features = np.zeros(MODELS, np.int64), np.zeros(len(weights))

    for done in range(length):
        for rank in np.argsort(-totals[done]):
            if totals[done, rank] == -np.inf:
                break
            parent = done * beam + rank
            old = hypotheses[parent]
            last_end = options[old["option"]]["end"] if done else 0
            wall = next_wall[old["gap"]]
            for start in range(
                max(old["gap"], last_end - reach), min(length, last_end + reach + 1)
            ):
                for size in range(1, min(LONGEST_PHRASE, length - start) + 1):
                    offset, stack = start - old["gap"], done + size
                    bits = ((1 << size) - 1) << offset
                    # A jump must leave the gap within reach, and on this side of a wall.
                    if old["covered"] & bits or (
                        offset and start + size > min(wall, old["gap"] + reach)
                    ):
                        break
                    gap, covered = old["gap"], old["covered"] | bits
                    while covered & 1:
                        gap, covered = gap + 1, covered >> 1
                    rest = _future_score(future, gap, covered)
                    outlook = old["scores"][0] + weights[DISTORTION] * abs(start - last_end) + rest
                    for at in range(firsts[start, size - 1], firsts[start, size]):
                        row = order[at]
                        bar = totals[stack, worst[stack]]
                        if outlook + estimates[row] + _MOST_GAIN_FROM_CONTEXT < bar:
                            break
                        _step(options, models, old, row, stack == length, states, features)
                        score = old["scores"][0] + own[row]
                        for feature in range(DISTORTION, len(weights)):
                            score += weights[feature] * features[feature]
                        if score + rest <= bar:
                            continue
                        key = np.uint64(row + 1)
                        for part in (gap, covered):
                            key = key * MIXER + np.uint64(part)
                        for index in range(MODELS):
                            key = key * MIXER + np.uint64(states[index])
                        slot = _slot_for(key, keys, stack, worst[stack])
                        new = hypotheses[stack * beam + slot]
                        if keys[stack, slot] != key:
                            keys[stack, slot] = key
                            new["option"], new["gap"], new["covered"] = row, gap, covered
                            for index in range(MODELS):
                                new["states"][index] = states[index]
                            new["scores"][:] = -np.inf
                        _add_arc(new, score, parent)
                        totals[stack, slot] = new["scores"][0] + rest
                        if slot == worst[stack]:
                            worst[stack] = totals[stack].argmin()
    paths = _best_paths(options, hypotheses, totals[length], count)
    summed = np.zeros((len(paths), len(weights)))
    for rank, path in enumerate(paths):
        summed[rank] = features_of(options, models, path[path >= 0])
    return paths, summed


@_compile
def features_of(options: Records, models: Models, derivation: NDArray[np.int64]) -> Floats:
    hypothesis = np.zeros(1, _HYPOTHESIS)[0]
    _begin(hypothesis, models)
    total, features = np.zeros(GENERAL_MODEL + len(models)), np.zeros(GENERAL_MODEL + len(models))
    for row in derivation:
        is_last = row == derivation[-1]
        _step(options, models, hypothesis, row, is_last, hypothesis["states"], features)
        features[:DISTORTION] = options[row]["features"]
        hypothesis["option"] = row
        total += features
    return total


@_compile
def _begin(hypothesis: Any, models: Models) -> None:
    hypothesis["option"] = -1
    for index, model in enumerate(models):
        hypothesis["states"][index] = start_state(model)


@njit(cache=True, inline="always")
def _step(
    options: Records,
    models: Models,
    old: Any,
    row: int,
    is_last: bool,
    states: Any,
    features: Floats,
) -> None:
    """Set the features that depend on context, and the states, for option `row` after `old`."""
    option, previous, is_first = options[row], options[old["option"]], old["option"] < 0
    jump = option["start"] - (0 if is_first else previous["end"])
    features[DISTORTION] = abs(jump)
    for feature in range(REORDERING, GENERAL_MODEL):
        features[feature] = 0
    turn = orientation(jump == 0, not is_first and option["end"] == previous["start"])
    features[REORDERING + turn] = option["orientations"][0, turn]
    if not is_first:
        features[REORDERING + 3 + turn] = previous["orientations"][1, turn]
    for index in range(len(models)):
        total, state = 0.0, old["states"][index]
        if len(models[index]) == _NO_MODEL_SIZE:
            continue
        for at in range(option["length"] + is_last):
            word = option["words"][at] if at < option["length"] else BOUNDARY_KEY
            log_probability, state = advance(models[index], state, word)
            total += log_probability
        features[GENERAL_MODEL + index], states[index] = total, state


@_compile
def _estimate(options: Records, models: Models, weights: Floats) -> tuple[Floats, Floats]:
    """Each option's own score, and that plus its words' probability out of context."""
    own, estimates = np.zeros(len(options)), np.zeros(len(options))
    for row, option in enumerate(options):
        for feature in range(DISTORTION):
            own[row] += weights[feature] * option["features"][feature]
        for index, model in enumerate(models):
            state = 0
            for at in range(option["length"] * (len(model) > _NO_MODEL_SIZE)):
                log_probability, state = advance(model, state, option["words"][at])
                estimates[row] += weights[GENERAL_MODEL + index] * log_probability
    return own, own + estimates


@_compile
def _arrange(options: Records, estimates: Floats) -> tuple[Floats, Any, Any]:
    """The best estimate for each span [start, end], and the options of each, best first.

    Those of `size` words from `start` are `order[firsts[start, size - 1] : firsts[start, size]]`.
    """
    length = options[-1]["end"]
    future = np.full((length + 1, length + 1), -np.inf)
    np.fill_diagonal(future, 0)
    firsts, order = np.zeros((length, LONGEST_PHRASE + 1), np.int64), np.arange(len(options))
    row = len(options)
    for start in range(length - 1, -1, -1):
        firsts[start, -1] = row
        for size in range(LONGEST_PHRASE, 0, -1):
            stop, end = row, start + size
            while row and options[row - 1]["start"] == start and options[row - 1]["end"] == end:
                row -= 1
            firsts[start, size - 1] = row
            if row < stop:
                order[row:stop] = row + np.argsort(-estimates[row:stop])
                for far in range(end, length + 1):
                    future[start, far] = max(
                        future[start, far], estimates[order[row]] + future[end, far]
                    )
    return future, firsts, order


@njit(cache=True, inline="always")
def _future_score(future: Floats, gap: int, covered: int) -> Any:
    total, start, at = 0.0, gap, gap
    while covered:
        if covered & 1:
            total += future[start, at]
            start = at + 1
        at, covered = at + 1, covered >> 1
    return total + future[start, -1]


@njit(cache=True, inline="always")
def _slot_for(key: np.uint64, keys: NDArray[np.uint64], stack: int, otherwise: int) -> int:
    for slot in range(keys.shape[1]):
        if keys[stack, slot] == key:
            return slot
    return otherwise


@njit(cache=True, inline="always")
def _add_arc(hypothesis: Any, score: float, parent: int) -> None:
    scores, parents = hypothesis["scores"], hypothesis["parents"]
    for at in range(_ARCS):
        if score > scores[at]:
            score, scores[at], parent, parents[at] = scores[at], score, parents[at], parent


@_compile
def _best_paths(
    options: Records, hypotheses: Records, finals: Floats, count: int
) -> NDArray[np.int64]:
    """Best-first search backwards. A hypothesis's best score makes an exact heuristic.

    A second way to reach a hypothesis with the same words after it leads to no new reading.
    """
    first_final, nothing = len(hypotheses) - len(finals), np.uint64(0)
    queue = [
        (-total, first_final + slot, -1, nothing)
        for slot, total in enumerate(finals)
        if total > -np.inf
    ]
    heapq.heapify(queue)
    paths, found = np.full((count, options[-1]["end"]), -1), 0
    trail, seen = [(0, 0)], {(-1, nothing)}
    while queue and found < count:
        cost, node, later, words = heapq.heappop(queue)
        if (node, words) in seen:
            continue
        seen.add((node, words))
        if node == 0:
            at = 0
            while later >= 0:
                (paths[found, at], later), at = trail[later], at + 1
            found += 1
            continue
        hypothesis = hypotheses[node]
        trail.append((hypothesis["option"], later))
        option = options[hypothesis["option"]]
        for at in range(option["length"] - 1, -1, -1):
            words = words * MIXER + option["words"][at]
        for score, parent in zip(hypothesis["scores"], hypothesis["parents"]):  # noqa: B905
            if score > -np.inf:
                longer = cost + (hypothesis["scores"][0] - score)
                heapq.heappush(queue, (longer, parent, len(trail) - 1, words))
    return paths[:found]

"""An interpolated, modified Kneser-Ney language model, stored as one hash table.

A slot holds an n-gram, and is also the state that has this n-gram as its context. Slot 0 is the
empty context, and holds the probability of an unknown word.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mtadapt.models.phrase.words import BOUNDARY, Text
from mtadapt.text.words import MIXER, Keys, keys_of

LanguageModel = NDArray[np.void]

BOUNDARY_KEY = keys_of([BOUNDARY])[0]

_SLOT = np.dtype(
    [
        ("key", np.uint64),  # Of the context's slot and the word; zero if empty.
        ("log_probability", np.float32),
        ("log_backoff", np.float32),
        ("shorter", np.int32),  # The n-gram without its first word.
        ("state", np.int32),  # Its longest ending that some n-gram extends.
    ]
)
NO_MODEL = np.zeros(2, _SLOT)  # It gives every word a log probability of zero.
_REWARDED_ORDER = 4
_USUAL_DISCOUNTS = np.array([0.5, 1, 1.5])


class _Level(NamedTuple):
    """The distinct n-grams of one order. Contexts and endings are rows of the order below."""

    contexts: NDArray[np.intp]
    words: NDArray[np.int32]
    endings: NDArray[np.intp]
    counts: NDArray[np.intp]


def estimate(text: Text, order: int = 5) -> LanguageModel:
    levels = _count(text, order)
    model = np.zeros(
        1 << int(1.3 * sum(len(level.words) for level in levels) + 1).bit_length(), _SLOT
    )
    word_keys = keys_of(text.vocabulary)
    slots, probabilities = np.zeros(1, np.intp), np.array([1 / (len(text.vocabulary) + 1)])
    unknown = probabilities[0]
    for contexts, words, endings, counts in levels:
        discounts = _discounts(counts)[counts.clip(max=3) - 1]
        totals = np.bincount(contexts, counts, len(slots))
        backoffs = np.bincount(contexts, discounts, len(slots)) / totals.clip(min=1)
        is_extended = totals > 0
        model["log_backoff"][slots[is_extended]] = np.log(backoffs[is_extended])
        model["state"][slots[is_extended]] = slots[is_extended]

        lower = backoffs[contexts] * probabilities[endings]
        probabilities = (counts - discounts) / totals[contexts] + lower
        shorter, slots = slots[endings], _claim(model, slots[contexts], word_keys[words])
        model["log_probability"][slots] = np.log(probabilities)
        model["shorter"][slots], model["state"][slots] = shorter, model["state"][shorter]
    model["log_probability"][0] = np.log(unknown)
    return model


def rewarding(words: Keys, rewards: NDArray[np.float64]) -> LanguageModel:
    """A table of the same form that rewards a word for each n-gram of a small text that it ends.

    `words` has boundaries as a `Text` does. Where an n-gram repeats, its first reward counts.
    """
    model = np.zeros(1 << (2 * _REWARDED_ORDER * len(words)).bit_length(), _SLOT)
    _add_rewards(model, words, rewards)
    return model


@njit(cache=True, nogil=True)
def advance(model: LanguageModel, state: int, word: np.uint64) -> tuple[float, int]:
    """The log probability of `word` after `state`, and the state that follows."""
    total = 0.0
    while True:
        slot = model[_find(model, _key(state, word))]
        if slot["key"]:
            return total + slot["log_probability"], slot["state"]
        total += model[state]["log_backoff"]
        if state == 0:
            return total + model[0]["log_probability"], 0
        state = model[state]["shorter"]


@njit(cache=True, nogil=True)
def start_state(model: LanguageModel) -> int:
    return advance(model, 0, BOUNDARY_KEY)[1]


@njit(cache=True, nogil=True)
def _add_rewards(model: LanguageModel, words: Keys, rewards: NDArray[np.float64]) -> None:
    contexts = [0]  # The slots of the n-grams that end at the last word, shortest first.
    for at, word in enumerate(words):
        slots = [0]
        for context in contexts:
            key = _key(context, word)
            slot = _find(model, key)
            if not model[slot]["key"]:
                new, shorter = model[slot], slots[-1]
                new["key"], new["shorter"] = key, shorter
                new["log_probability"] = model[shorter]["log_probability"] + rewards[at]
                new["state"] = slot if len(slots) < _REWARDED_ORDER else shorter
            slots.append(slot)
        contexts = slots[: 2 if word == BOUNDARY_KEY else _REWARDED_ORDER]


def _count(text: Text, order: int) -> list[_Level]:
    """Below the top order, an n-gram counts the words that precede it, unless none can."""
    ids = text.ids
    levels: list[_Level] = []
    at = np.arange(1, len(ids))  # Where n-grams of this order end.
    rows = np.zeros(len(ids), np.intp)  # The row of the n-gram of the order below that ends there.
    for length in range(1, order + 1):
        keys = rows[at - 1] * len(text.vocabulary) + ids[at]
        _, first, inverse, counts = np.unique(keys, True, True, True)
        level = _Level(rows[at[first] - 1], ids[at[first]], rows[at[first]], counts)
        if levels:
            preceded = np.bincount(level.endings, minlength=len(levels[-1].counts))
            np.copyto(levels[-1].counts, preceded, where=preceded > 0)
        levels.append(level)
        rows[at] = inverse
        if length == 1:
            rows[0] = rows[-1]  # One symbol both ends and starts a sentence.
        else:
            at = at[ids[at - length + 1] != 0]
    return levels


def _discounts(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    """Chen and Goodman's, for counts of 1, 2 and more. Tiny texts give no valid estimate."""
    n = np.bincount(counts.clip(max=5), minlength=5)[1:5]
    if not n.all():
        return _USUAL_DISCOUNTS
    discounts = np.arange(1, 4) - np.arange(2, 5) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
    return discounts if (discounts > 0).all() else _USUAL_DISCOUNTS


@njit(cache=True, inline="always")
def _key(state: int, word: np.uint64) -> Any:
    return (np.uint64(state) * MIXER + word) | np.uint64(1)


@njit(cache=True, inline="always")
def _find(model: LanguageModel, key: np.uint64) -> int:
    """The slot of `key`, or else the empty one where it belongs."""
    mask = len(model) - 1
    at = int(np.int64(key >> np.uint64(24))) & mask
    while at == 0 or (model[at]["key"] != key and model[at]["key"] != 0):
        at = (at + 1) & mask
    return at


@njit(cache=True)
def _claim(model: LanguageModel, states: NDArray[np.intp], words: Keys) -> NDArray[np.intp]:
    slots = np.empty_like(states)
    for row in range(len(states)):
        key = _key(states[row], words[row])
        slots[row] = _find(model, key)
        model[slots[row]]["key"] = key
    return slots

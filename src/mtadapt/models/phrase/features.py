"""What a derivation is scored by, and the weights from which tuning starts."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

# In the order in which the decoder holds them. The magnitudes sum to about one.
STARTING_WEIGHTS = {
    # Of a phrase pair, from the table.
    "target given source": 0.018,
    "source given target": 0.022,
    "target words given source words": 0.013,
    "source words given target words": 0.014,
    "seen once": -0.012,
    "seen in the memory": 0.012,
    "seen only in synthetic text": -0.005,
    # Of any option.
    "words": 0.06,
    "phrases": 0.0,
    "copied although known": -0.03,
    "guessed although known": -0.11,
    "unlikeness of a guess": -0.12,
    "familiar cognate": -0.045,
    "induced": 0.09,
    "log chance of an induced word": 0.045,
    "corrected": 0.07,
    "drops a capital": -0.035,
    "adds a capital": -0.025,
    "changes a word in capitals": -0.045,
    # Of an option in its context.
    "distortion": -0.012,
    "follows in order": 0.025,
    "follows swapped": 0.007,
    "follows apart": 0.011,
    "followed in order": 0.016,
    "followed swapped": 0.005,
    "followed apart": 0.013,
    "general language model": 0.03,
    "domain language model": 0.0,
    "likeness to close matches": 0.03,
    "likeness to hints": 0.012,
}
NAMES = list(STARTING_WEIGHTS)

PROBABILITIES, ORIGINS = slice(0, 4), slice(4, 7)
IN_MEMORY = NAMES.index("seen in the memory")
WORDS, PHRASES, CORRECTED = map(NAMES.index, ("words", "phrases", "corrected"))
OF_A_GUESS = slice(PHRASES + 1, CORRECTED)
DROPS_CAPITAL, ADDS_CAPITAL, CHANGES_CAPITALS = range(CORRECTED + 1, CORRECTED + 4)
DISTORTION, REORDERING = map(NAMES.index, ("distortion", "follows in order"))
GENERAL_MODEL, DOMAIN_MODEL, MATCHES_MODEL, HINTS_MODEL = range(len(NAMES) - 4, len(NAMES))
TABLE_SCORES, MODELS = WORDS, len(NAMES) - GENERAL_MODEL
_LANGUAGE_MODEL_SHARES = np.array([0.4, 0.6])


def in_order(weights: Mapping[str, float]) -> NDArray[np.float64]:
    return np.array([weights[name] for name in NAMES])


def starting_weights(has_domain: bool) -> NDArray[np.float64]:
    weights = in_order(STARTING_WEIGHTS)
    if has_domain:
        weights[[GENERAL_MODEL, DOMAIN_MODEL]] = weights[GENERAL_MODEL] * _LANGUAGE_MODEL_SHARES
    return weights

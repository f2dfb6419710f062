"""What a derivation is scored by, and the weights from which tuning starts."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

# In the order in which the decoder holds them. The magnitudes sum to about one.
STARTING_WEIGHTS = {
    # Of a phrase pair, from the table.
    "target given source": 0.025,
    "source given target": 0.035,
    "target words given source words": 0.025,
    "source words given target words": 0.03,
    "seen once": -0.02,
    "seen in the memory": 0.02,
    "seen only in synthetic text": -0.005,
    # Of any option.
    "words": 0.11,
    "phrases": 0.0,
    "copied although known": -0.05,
    "guessed although known": -0.15,
    "unlikeness of a guess": -0.15,
    "familiar cognate": -0.05,
    "induced": 0.12,
    "log chance of an induced word": 0.06,
    "corrected": 0.15,
    # Of an option in its context.
    "distortion": -0.022,
    "follows in order": 0.03,
    "follows swapped": 0.012,
    "follows apart": 0.022,
    "followed in order": 0.03,
    "followed swapped": 0.012,
    "followed apart": 0.018,
    "general language model": 0.055,
    "domain language model": 0.0,
    "likeness to close matches": 0.05,
    "likeness to hints": 0.02,
}
NAMES = list(STARTING_WEIGHTS)

WORDS, PHRASES, CORRECTED = map(NAMES.index, ("words", "phrases", "corrected"))
OF_A_GUESS = slice(PHRASES + 1, CORRECTED)
DISTORTION, REORDERING = map(NAMES.index, ("distortion", "follows in order"))
GENERAL_MODEL, DOMAIN_MODEL = (NAMES.index(f"{n} language model") for n in ("general", "domain"))
TABLE_SCORES, MODELS = WORDS, len(NAMES) - GENERAL_MODEL
_LANGUAGE_MODEL_SHARES = np.array([0.4, 0.6])


def in_order(weights: Mapping[str, float]) -> NDArray[np.float64]:
    return np.array([weights[name] for name in NAMES])


def starting_weights(has_domain: bool) -> NDArray[np.float64]:
    weights = in_order(STARTING_WEIGHTS)
    if has_domain:
        weights[[GENERAL_MODEL, DOMAIN_MODEL]] = weights[GENERAL_MODEL] * _LANGUAGE_MODEL_SHARES
    return weights

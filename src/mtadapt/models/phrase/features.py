"""What a derivation is scored by, and the weights from which tuning starts."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

# In the order in which the decoder holds them. The magnitudes sum to about one.
STARTING_WEIGHTS = {
    # Of a phrase pair, from the table.
    "target given source": 0.03,
    "source given target": 0.05,
    "target words given source words": 0.02,
    "source words given target words": 0.05,
    "seen once": -0.01,
    "seen in the memory": 0.02,
    "seen only in synthetic text": 0.0,
    # Of any option.
    "words": 0.15,
    "phrases": -0.01,
    "copied although known": -0.05,
    "guessed although known": -0.15,
    "unlikeness of a guess": -0.15,
    "familiar cognate": -0.05,
    "corrected": 0.3,
    # Of an option in its context.
    "distortion": -0.03,
    "follows in order": 0.03,
    "follows swapped": 0.03,
    "follows apart": 0.03,
    "followed in order": 0.03,
    "followed swapped": 0.03,
    "followed apart": 0.03,
    "general language model": 0.09,
    "domain language model": 0.0,
    "likeness to close matches": 0.05,
}
NAMES = list(STARTING_WEIGHTS)

WORDS, PHRASES, COPIED, GUESSED, UNLIKENESS, FAMILIAR, CORRECTED, DISTORTION, REORDERING = range(
    NAMES.index("words"), NAMES.index("follows in order") + 1
)
GENERAL_MODEL, DOMAIN_MODEL, MATCHES_MODEL = range(
    NAMES.index("general language model"), len(NAMES)
)
TABLE_SCORES, MODELS = WORDS, len(NAMES) - GENERAL_MODEL


def in_order(weights: Mapping[str, float]) -> NDArray[np.float64]:
    return np.array([weights[name] for name in NAMES])

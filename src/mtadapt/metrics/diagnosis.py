"""What scores hide: output that is empty, stuck in a loop, or far too long."""

import numpy as np
from numpy.typing import NDArray

from mtadapt.metrics.metric import Lines
from mtadapt.text.words import is_repeating


def word_counts(lines: Lines) -> NDArray[np.intp]:
    return np.array([len(line.split()) for line in lines], np.intp)


def diagnose(lines: Lines, reference: Lines) -> dict[str, float]:
    """Lengths in words, and faults as percentages of the lines."""
    words, expected = word_counts(lines), word_counts(reference)
    return {
        "words": int(words.sum()),
        "mean_length": words.mean(),
        "length_ratio": words.sum() / max(1, expected.sum()),
        "empty": 100 * (words == 0).mean(),
        "repeating": 100 * sum(map(is_repeating, lines, reference)) / len(lines),
        "overlong": 100 * (words > 1.5 * expected + 3).mean(),
    }

"""Scores on parts of the test set: by length, by closeness to the memory, and by confidence."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.diagnosis import word_counts
from mtadapt.metrics.metric import Lines

Bands = Mapping[str, list[int]]  # The rows of each, by its title.

MATCH_EDGES = 0, 50, 75, 85, 95, 101  # In percent, as translation tools have them.
CONFIDENCE_EDGES = 0, 40, 55, 70, 85, 101


class Band(NamedTuple):
    title: str
    lines: int
    scores: Mapping[str, Mapping[str, float]]  # By system, then by metric.


class ConfidenceBand(NamedTuple):
    title: str
    lines: int
    confidence: float
    chrf: float  # The mean over its sentences, which is what confidence predicts.
    ter: float
    identical: float  # The percentage of its lines that equal the reference.


def bands_of(values: Iterable[float], edges: Sequence[int], unit: str = "") -> Bands:
    """From the highest down, without those that are empty."""
    places = np.digitize(list(values), edges) - 1
    return {
        f"{edges[place]}–{edges[place + 1] - 1}{unit}": np.flatnonzero(places == place).tolist()
        for place in np.unique(places)[::-1].tolist()
    }


def length_bands(source: Lines) -> Bands:
    """Up to four that are about equally full."""
    words = word_counts(source)
    places = np.searchsorted(np.quantile(words, [0.25, 0.5, 0.75]), words)
    groups = (np.flatnonzero(places == place) for place in np.unique(places))
    return {f"{words[rows].min()}–{words[rows].max()} words": rows.tolist() for rows in groups}


def score_bands(bands: Bands, *comparisons: Comparison) -> list[Band]:
    def scores(rows: list[int]) -> dict[str, dict[str, float]]:
        return {
            system: {key: comparison.score_on(key, system, rows) for key in ("bleu", "chrf")}
            for comparison in comparisons
            for system in comparison.systems
        }

    return [Band(title, len(rows), scores(rows)) for title, rows in bands.items()]


def quality_by_confidence(
    comparison: Comparison, system: str, confidences: Sequence[int]
) -> list[ConfidenceBand]:
    lines, reference = comparison.systems[system], comparison.references[0]
    chrf = comparison.sentence_scores("chrf", system)
    return [
        ConfidenceBand(
            title,
            len(rows),
            fmean(confidences[row] for row in rows),
            fmean(chrf[row] for row in rows),
            comparison.score_on("ter", system, rows),
            100 * fmean(lines[row] == reference[row] for row in rows),
        )
        for title, rows in bands_of(confidences, CONFIDENCE_EDGES).items()
    ]

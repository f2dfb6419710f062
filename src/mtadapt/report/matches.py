"""What the user's memory would have done for the test set by itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from mtadapt.base.lines import Bitext, read_pairs
from mtadapt.corpus.domain_splits import IN_MEMORY
from mtadapt.metrics.comparison import Comparison, shortened
from mtadapt.metrics.metric import Lines
from mtadapt.models.memory.memory import Match, Memory
from mtadapt.report.bands import MATCH_EDGES, Band, bands_of, score_bands

CLOSEST_MATCH = "closest match alone"


@dataclass(frozen=True)
class Matches:
    # Of the lines of the user's own test set. Nothing can be said of one that was cut.
    exact: int | None
    given: int | None
    closest: Mapping[str, float]  # The scores of each line's closest match, by metric.
    bands: list[Band]

    @classmethod
    def of(
        cls, memory: Bitext, source: Lines, comparison: Comparison, steps: Mapping[str, int]
    ) -> Self:
        """`steps` counts what was read of the test set, and what was dropped from it."""
        lookup = Memory.of(read_pairs(memory))
        matches = [next(iter(lookup.closest(line)), Match("", "", 0)) for line in source]
        alone = Comparison(
            {CLOSEST_MATCH: [shortened(match.target) for match in matches]},
            comparison.references,
            {key: comparison.metrics[key] for key in ("bleu", "chrf")},
        )
        bands = bands_of((100 * match.similarity for match in matches), MATCH_EDGES, "%")
        return cls(
            steps.get(IN_MEMORY, 0) if steps else None,
            steps.get("read"),
            {key: found[CLOSEST_MATCH].score for key, found in alone.estimates.items()},
            score_bands(bands, comparison, alone),
        )

"""All that was measured about a domain's systems, for the verdict and the page to tell."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mtadapt.config.corpora import Languages
from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.metric import Lines
from mtadapt.report.matches import Matches
from mtadapt.text.translation import Translation

GENERAL_MODEL, REFERENCE = "nmt", "reference"


@dataclass(frozen=True)
class Provenance:
    """The files that tell how the systems were made. Mappings are keyed by title."""

    general_curves: Mapping[str, Path]
    tuning_curves: Mapping[str, Path]
    selections: Mapping[str, Path]
    counts: list[Path]

    def steps(self) -> dict[str, dict[str, int]]:
        """For each corpus, how many lines were read, dropped at each step, and kept."""
        counts = pd.concat(pd.read_csv(path, sep="\t") for path in self.counts).query("lines > 0")
        corpora = counts.groupby("corpus", sort=False)
        return {str(name): dict(steps.to_numpy()[:, 1:]) for name, steps in corpora}


@dataclass(frozen=True)
class Trial:
    """The lines that were looked at: the test set, or else some of the domain's source text."""

    source: Lines
    shipped: list[Translation]  # With the confidence that the shipped model gives.
    faults: pd.DataFrame
    fallbacks: pd.DataFrame
    comparison: Comparison | None = None  # Only on a test set.
    matches: Matches | None = None

    @property
    def confidences(self) -> list[int]:
        return [translation.confidence for translation in self.shipped]

    def spearman(self, system: str) -> float:
        """Between the confidence of the shipped `system` and its sentences' chrF."""
        if not self.comparison:
            return math.nan
        chrf = self.comparison.sentence_scores("chrf", system)
        return float(pd.DataFrame([self.confidences, chrf]).T.corr("spearman").to_numpy()[0, 1])


@dataclass(frozen=True)
class Findings:
    domain: str
    languages: Languages
    shipped: str
    has_own_dev: bool
    table: pd.DataFrame  # As in report.tsv.
    trial: Trial

    def value(self, column: str, system: str | None = None) -> float:
        """A figure of the shipped system, or another. It is NaN if it was not measured."""
        return float(self.table[column][system or self.shipped])

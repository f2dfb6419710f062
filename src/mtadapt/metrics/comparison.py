"""Systems scored side by side on one test set."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mtadapt.base.errors import InputError
from mtadapt.base.parallel import map_in_processes
from mtadapt.metrics.catalogue import LOWER_IS_BETTER, TITLES, Metrics
from mtadapt.metrics.diagnosis import diagnose, word_counts
from mtadapt.metrics.metric import Lines
from mtadapt.metrics.significance import bootstrap

# TER and METEOR take more than quadratic time in a line's length.
MAX_WORDS = 1000
_BLOCK_SENTENCES = 50

# Those of `Comparison.table`, given all the metrics.
COLUMNS = [
    *TITLES,
    *diagnose([""], [""]),
    *(f"{key}_{part}" for key in TITLES for part in ("low", "high", "sd", "p")),
    *(f"{key}_signature" for key in TITLES),
]


class Comparison:
    """The first system is the baseline, against which the others are tested."""

    def __init__(
        self, systems: Mapping[str, Lines], references: Sequence[Lines], metrics: Metrics
    ) -> None:
        for name, lines in [*systems.items(), *(("the reference", r) for r in references)]:
            if (words := word_counts(lines)).max() > MAX_WORDS:
                raise InputError(
                    f"Line {words.argmax() + 1} of {name} has {words.max():,} words, but scoring "
                    f"takes at most {MAX_WORDS:,} a line."
                )
        self.systems = systems
        self.references = references
        self.metrics = metrics
        self.baseline = next(iter(systems))

        texts = [*systems.values(), *references]
        starts = range(0, len(references[0]), _BLOCK_SENTENCES)
        blocks = [[lines[at : at + _BLOCK_SENTENCES] for lines in texts] for at in starts]
        counted = list(map_in_processes(partial(_count, metrics, len(systems)), blocks))
        # By metric, as [system, sentence, count].
        self.statistics = {key: np.hstack([block[key] for block in counted]) for key in metrics}
        self.estimates = {
            key: dict(zip(systems, bootstrap(metric, self.statistics[key]), strict=True))
            for key, metric in metrics.items()
        }

    def table(self) -> pd.DataFrame:
        rows = []
        for system, lines in self.systems.items():
            row = {key: estimates[system].score for key, estimates in self.estimates.items()}
            row |= diagnose(lines, self.references[0])
            for key, estimates in self.estimates.items():
                estimate = estimates[system]
                row[f"{key}_low"], row[f"{key}_high"] = estimate.interval
                row[f"{key}_sd"] = float(estimate.resampled.std())
                difference = estimate - estimates[self.baseline]
                row[f"{key}_p"] = np.nan if system == self.baseline else difference.p_value
            rows.append(row)
        table = pd.DataFrame(rows, pd.Index(list(self.systems), name="system"))
        return table.assign(**{f"{key}_signature": m.signature for key, m in self.metrics.items()})

    def score_on(self, key: str, system: str, sentences: Sequence[int]) -> float:
        counts = self.statistics[key][list(self.systems).index(system), sentences]
        return self.metrics[key].score(counts.sum(axis=0).tolist())

    def sentence_scores(self, key: str, system: str) -> list[float]:
        counts = self.statistics[key][list(self.systems).index(system)]
        return list(map(self.metrics[key].score, counts.tolist()))

    def disagreement(self) -> str | None:
        """A plain statement, if the metrics rank some two systems in opposite orders."""
        merit = np.array(
            [
                [-e.score if key in LOWER_IS_BETTER else e.score for e in estimates.values()]
                for key, estimates in self.estimates.items()
            ]
        ).round(2)
        leads = merit[:, :, None] - merit[:, None, :]  # [metric, system, other system]
        conflicts = np.minimum(leads.max(axis=0), -leads.min(axis=0))
        if conflicts.max() <= 0:
            return None
        one, other = np.unravel_index(conflicts.argmax(), conflicts.shape)
        names, titles = list(self.systems), np.array([TITLES[key] for key in self.metrics])
        lead = leads[:, one, other]
        return (
            f"The metrics rank the systems differently: {names[one]} beats {names[other]} on "
            f"{_listed(titles[lead > 0])}, but loses on {_listed(titles[lead < 0])}."
        )


def shortened(line: str) -> str:
    """To what can be scored."""
    words = line.split()
    return line if len(words) <= MAX_WORDS else " ".join(words[:MAX_WORDS])


def _listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _count(metrics: Metrics, systems: int, texts: list[Lines]) -> dict[str, NDArray[np.float64]]:
    return {
        key: np.array(metric.statistics(texts[:systems], texts[systems:]), np.float64)
        for key, metric in metrics.items()
    }

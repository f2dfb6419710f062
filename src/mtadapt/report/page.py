"""The report as one self-contained page."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from mtadapt.base.lines import read_lines
from mtadapt.metrics.catalogue import LOWER_IS_BETTER, TITLES
from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.diagnosis import word_counts
from mtadapt.metrics.metric import Lines
from mtadapt.metrics.significance import RESAMPLES, SIGNIFICANCE_LEVEL
from mtadapt.report.charts import Axis, Histograms, LineChart
from mtadapt.report.examples import extremes

_SELECTED_LINES_SHOWN = 10


@dataclass(frozen=True)
class Provenance:
    """The files that tell how the systems were made. Mappings are keyed by title."""

    general_curves: Mapping[str, Path]
    tuning_curves: Mapping[str, Path]
    selections: Mapping[str, Path]
    counts: list[Path]


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("mtadapt.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["missing"] = pd.isna
    return environment.get_template(template).render(
        titles=TITLES, lower_is_better=LOWER_IS_BETTER, level=SIGNIFICANCE_LEVEL, **values
    )


def report_page(
    domain: str,
    source: Lines,
    comparison: Comparison,
    table: pd.DataFrame,
    verdict: list[str],
    made: Provenance,
) -> str:
    (shipped,) = table.index[table["shipped"] == "yes"]
    # If the baseline is shipped, show what its best rival would have changed.
    rival = table["dev_bleu"].drop(comparison.baseline).idxmax()
    contrasted = str(rival if shipped == comparison.baseline else shipped)
    improved, damaged = extremes(comparison, contrasted, source)
    texts = {"reference": comparison.references[0], **comparison.systems}
    counts = pd.concat(pd.read_csv(path, sep="\t") for path in made.counts).query("lines > 0")
    return render(
        "report.html",
        domain=domain,
        sentences=len(source),
        resamples=RESAMPLES,
        verdict=verdict,
        disagreement=comparison.disagreement(),
        is_guided_by_test="test" in set(table["selected_by"]),
        baseline=comparison.baseline,
        rows=table.to_dict("index"),
        bleu_axis=Axis.covering([*table["bleu_low"], *table["bleu_high"]]),
        lengths=Histograms.of({name: word_counts(lines) for name, lines in texts.items()}),
        by_length=_bleu_by_length(comparison, source),
        general_curves=made.general_curves and _curves(made.general_curves),
        tuning_curves=made.tuning_curves and _curves(made.tuning_curves),
        selections={title: _spread(path) for title, path in made.selections.items()},
        counts={
            name: dict(steps.to_numpy()[:, 1:])
            for name, steps in counts.groupby("corpus", sort=False)
        },
        contrasted=contrasted,
        examples={"Most improved": improved, "Most damaged": damaged},
    )


def _bleu_by_length(comparison: Comparison, source: Lines) -> dict[str, dict[str, float]]:
    """BLEU in up to four bands of source length that are about equally full."""
    words = word_counts(source)
    bands = np.searchsorted(np.quantile(words, [0.25, 0.5, 0.75]), words)
    scores = {}
    for band in np.unique(bands):
        rows = np.flatnonzero(bands == band)
        title = f"{words[rows].min()}–{words[rows].max()} words ({len(rows):,})"
        scores[title] = {
            s: comparison.score_on("bleu", s, rows.tolist()) for s in comparison.systems
        }
    return scores


def _curves(paths: Mapping[str, Path]) -> LineChart:
    tables = {title: pd.read_csv(path, sep="\t") for title, path in paths.items()}
    return LineChart.of(
        {title: list(zip(t["updates"], t["dev_loss"], strict=True)) for title, t in tables.items()}
    )


def _spread(path: Path) -> list[str]:
    lines = list(read_lines(path))
    return lines[:: max(1, len(lines) // _SELECTED_LINES_SHOWN)][:_SELECTED_LINES_SHOWN]

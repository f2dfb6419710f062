"""The report as one self-contained page."""

import random
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from mtadapt.base.lines import read_lines
from mtadapt.metrics.catalogue import LOWER_IS_BETTER, TITLES
from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.diagnosis import word_counts
from mtadapt.metrics.significance import RESAMPLES, SIGNIFICANCE_LEVEL
from mtadapt.report.bands import length_bands, quality_by_confidence, score_bands
from mtadapt.report.charts import Axis, Histograms, LineChart
from mtadapt.report.examples import extremes
from mtadapt.report.findings import REFERENCE, Findings, Provenance

_SELECTED_LINES_SHOWN = 10
_SAMPLE = 20


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("mtadapt.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["missing"] = pd.isna
    environment.filters["grouped"] = "{:,}".format
    return environment.get_template(template).render(
        titles=TITLES, lower_is_better=LOWER_IS_BETTER, level=SIGNIFICANCE_LEVEL, **values
    )


def report_page(findings: Findings, verdict: list[str], made: Provenance) -> str:
    trial = findings.trial
    return render(
        "report.html",
        domain=findings.domain,
        shipped=findings.shipped,
        verdict=verdict,
        is_guided_by_test="test" in set(findings.table["selected_by"]),
        rows=findings.table.to_dict("index"),
        trial=trial,
        sample=random.Random(0).sample(range(len(trial.source)), min(len(trial.source), _SAMPLE)),
        test=trial.comparison and _test_sections(findings, trial.comparison),
        general_curves=made.general_curves and _curves(made.general_curves),
        tuning_curves=made.tuning_curves and _curves(made.tuning_curves),
        selections={title: _spread(path) for title, path in made.selections.items()},
        counts=made.steps(),
    )


def _test_sections(findings: Findings, comparison: Comparison) -> dict[str, object]:
    table, shipped, trial = findings.table, findings.shipped, findings.trial
    # If the baseline is shipped, show what its best rival would have changed.
    rivals = table["chrf"].drop(comparison.baseline)
    contrasted = str(rivals.idxmax()) if shipped not in rivals and len(rivals) else shipped
    improved, damaged = extremes(comparison, contrasted, trial.source)
    texts = {REFERENCE: comparison.references[0], **comparison.systems}
    return {
        "resamples": RESAMPLES,
        "baseline": comparison.baseline,
        "reference": comparison.references[0],
        "disagreement": comparison.disagreement(),
        "bleu_axis": Axis.covering([*table["bleu_low"], *table["bleu_high"]]),
        "by_confidence": quality_by_confidence(comparison, shipped, trial.confidences),
        "lengths": Histograms.of({name: word_counts(lines) for name, lines in texts.items()}),
        "by_length": score_bands(length_bands(trial.source), comparison),
        "contrasted": contrasted,
        "examples": {"Most improved": improved, "Most damaged": damaged},
    }


def _curves(paths: Mapping[str, Path]) -> LineChart:
    tables = {title: pd.read_csv(path, sep="\t") for title, path in paths.items()}
    return LineChart.of(
        {title: list(zip(t["updates"], t["dev_loss"], strict=True)) for title, t in tables.items()}
    )


def _spread(path: Path) -> list[str]:
    lines = list(read_lines(path))
    return lines[:: max(1, len(lines) // _SELECTED_LINES_SHOWN)][:_SELECTED_LINES_SHOWN]

"""A domain's results, and the summary of all domains."""

import math
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from mtadapt.base.lines import Bitext, read_lines, write_lines
from mtadapt.config.corpora import Languages
from mtadapt.engine.confidence import Calibration
from mtadapt.engine.corpora import read_details
from mtadapt.engine.engine import load_translator
from mtadapt.metrics.catalogue import corpus_scores, make_metrics
from mtadapt.metrics.comparison import COLUMNS, Comparison, shortened
from mtadapt.metrics.metric import Metric
from mtadapt.metrics.tables import as_tsv, for_terminal, read_tsv
from mtadapt.models.folder import settings_of
from mtadapt.report.faults import count_fallbacks, count_faults
from mtadapt.report.findings import GENERAL_MODEL, REFERENCE, Findings, Provenance, Trial
from mtadapt.report.matches import Matches
from mtadapt.report.page import render, report_page
from mtadapt.report.verdict import verdict

_LINES_WITHOUT_TEST = 200


def write_report(
    *,
    domain: str,
    languages: Languages,
    systems: list[str],
    guides: dict[str, str],
    has_own_dev: bool,
    model: Path,
    choice: Path,
    source: Path,
    provenance: Provenance,
    report: Path,
    page: Path,
    digest: Path,
    test: list[Path] | None = None,
    details: list[Path] | None = None,
    dev: list[Path] | None = None,
    general: list[Path] | None = None,
    memory: Bitext | None = None,
    pretrained: Path | None = None,
    synonyms: Path | None = None,
) -> None:
    """`test`, `dev` and `general` each list a reference, then translations named for systems.

    `source` and `details` are those of `test`. Without that, `source` is any text of the domain.
    `guides` says which of the domain's texts guided each adapted system's selection. `pretrained`
    is the general model's folder, if it is a published one.
    """
    (shipped,) = read_lines(choice)
    metrics, lines = make_metrics(languages.target, synonyms=synonyms), list(read_lines(source))
    if test and details:
        reference, texts = _read(test)
        comparison = Comparison(texts, [reference], metrics)
        translations = {path.stem: read_details(path) for path in details}
        steps = provenance.steps().get(f"domains.{domain}.test", {})
        trial = Trial(
            lines,
            list(map(Calibration.load(model).apply, translations[shipped])),
            count_faults(lines, {REFERENCE: reference, **texts}, languages),
            count_fallbacks(translations),
            comparison,
            Matches.of(memory, lines, comparison, steps) if memory else None,
        )
        table = comparison.table()
    else:
        trial = _try_out(model, shipped, lines, languages)
        table = pd.DataFrame(math.nan, pd.Index(systems, name="system"), COLUMNS)

    columns: dict[str, Any] = {
        "general_bleu": _scores(general, metrics["bleu"]),
        "dev_bleu": _scores(dev, metrics["bleu"]),
        "dev_chrf": _scores(dev, metrics["chrf"]),
        "selected_by": pd.Series(guides, dtype=str),
        "shipped": ["yes" if system == shipped else "no" for system in table.index],
    }
    if pretrained:
        origin = settings_of(pretrained)
        for key, column in (("name", "model"), ("revision", "revision")):
            columns[column] = pd.Series({GENERAL_MODEL: origin[key]})
    for name, values in columns.items():
        table.insert(list(table).index("empty"), name, values)
    table = table.assign(**_trial_columns(trial, shipped))

    findings = Findings(domain, languages, shipped, has_own_dev, table, trial)
    conclusion = verdict(findings)
    report.write_text(as_tsv(table), "utf-8")
    write_lines(page, [report_page(findings, conclusion, provenance)])
    write_lines(digest, [for_terminal(table), "", *conclusion])


def write_summary(*, reports: list[Path], summary: Path, page: Path) -> None:
    tables = {path.parent.name: read_tsv(path) for path in reports}
    summary.write_text(as_tsv(pd.concat(tables, names=["domain"])), "utf-8")
    domains = {domain: table.to_dict("index") for domain, table in tables.items()}
    page.write_text(render("summary.html", domains=domains), "utf-8")


def _try_out(model: Path, shipped: str, lines: list[str], languages: Languages) -> Trial:
    """What can be told without references, from lines that are new to the model."""
    engine = load_translator(model, corrections=False)
    lines = [line for line in lines if not engine.memory.exact(line)]
    lines = random.Random(0).sample(lines, min(len(lines), _LINES_WITHOUT_TEST))
    translations = engine.details(lines)
    faults = count_faults(lines, {shipped: [line.text for line in translations]}, languages)
    return Trial(lines, translations, faults, count_fallbacks({shipped: translations}))


def _trial_columns(trial: Trial, shipped: str) -> Mapping[str, Any]:
    counts = trial.faults.join(trial.fallbacks.add_prefix("fallback "))
    columns: dict[str, Any] = {
        _column(name): 100 * lines / len(trial.source) for name, lines in counts.items()
    }
    # Many faults are harmless, so a system's rate means little without that of the references.
    for name in map(_column, trial.faults):
        columns[f"{REFERENCE}_{name}"] = columns[name].get(REFERENCE, math.nan)
    columns["confidence_spearman"] = pd.Series({shipped: trial.spearman(shipped)})
    if (matches := trial.matches) and matches.exact is not None and matches.given:
        columns["exact_matches"] = 100 * matches.exact / matches.given
    return columns


def _column(title: object) -> str:
    return str(title).replace(" ", "_")


def _read(paths: list[Path]) -> tuple[list[str], dict[str, list[str]]]:
    reference, *translations = paths
    texts = {path.stem: list(map(shortened, read_lines(path))) for path in translations}
    return list(read_lines(reference)), texts


def _scores(paths: list[Path] | None, metric: Metric[Any]) -> "pd.Series[float] | float":
    if not paths:
        return math.nan
    reference, systems = _read(paths)
    return pd.Series(corpus_scores(metric, list(systems.values()), reference), list(systems))

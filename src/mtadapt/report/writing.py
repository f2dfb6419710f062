"""A domain's results, and the summary of all domains."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from mtadapt.base.lines import read_lines, write_lines
from mtadapt.metrics.catalogue import bleu_scores, make_metrics
from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.tables import as_tsv, for_terminal, read_tsv
from mtadapt.models.folder import settings_of
from mtadapt.report.page import Provenance, render, report_page
from mtadapt.report.verdict import verdict


def write_report(
    *,
    domain: str,
    language: str,
    source: Path,
    test: list[Path],
    dev: list[Path],
    guides: dict[str, str],
    has_own_dev: bool,
    choice: Path,
    provenance: Provenance,
    report: Path,
    page: Path,
    digest: Path,
    general: list[Path] | None = None,
    pretrained: Path | None = None,
    synonyms: Path | None = None,
) -> None:
    """`test`, `dev` and `general` each list a reference, then translations named for systems.

    `guides` says which of the domain's texts guided each adapted system's selection. `pretrained`
    is the baseline's folder, if it is a published model.
    """
    reference, systems = _read(test)
    comparison = Comparison(systems, [reference], make_metrics(language, synonyms=synonyms))
    (shipped,) = read_lines(choice)

    table = comparison.table()
    extra: dict[str, Any] = {
        "general_bleu": _bleu(general, language) if general else math.nan,
        "dev_bleu": _bleu(dev, language),
        "selected_by": pd.Series(guides, dtype=str),
        "shipped": ["yes" if system == shipped else "no" for system in systems],
    }
    if pretrained:
        origin = settings_of(pretrained)
        for key, column in (("name", "model"), ("revision", "revision")):
            extra[column] = pd.Series({comparison.baseline: origin[key]})
    for name, column in extra.items():
        table.insert(list(table).index("empty"), name, column)

    report.write_text(as_tsv(table), "utf-8")
    conclusion = verdict(comparison, shipped, table, has_own_dev)
    sources = list(read_lines(source))
    write_lines(page, [report_page(domain, sources, comparison, table, conclusion, provenance)])
    write_lines(digest, [for_terminal(table), "", *conclusion])


def write_summary(*, reports: list[Path], summary: Path, page: Path) -> None:
    tables = {path.parent.name: read_tsv(path) for path in reports}
    summary.write_text(as_tsv(pd.concat(tables, names=["domain"])), "utf-8")
    domains = {domain: table.to_dict("index") for domain, table in tables.items()}
    page.write_text(render("summary.html", domains=domains), "utf-8")


def _read(paths: list[Path]) -> tuple[list[str], dict[str, list[str]]]:
    reference, *translations = paths
    return list(read_lines(reference)), {p.stem: list(read_lines(p)) for p in translations}


def _bleu(paths: list[Path], language: str) -> "pd.Series[float]":
    reference, systems = _read(paths)
    return pd.Series(bleu_scores(list(systems.values()), reference, language), list(systems))

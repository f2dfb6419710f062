"""A domain's results: a row for each system."""

from pathlib import Path

import pandas as pd

from mtadapt.corpus.lines import read_lines
from mtadapt.evaluation.metrics import bleu, score


def write_report(
    *,
    systems: list[str],
    test: list[Path],
    dev: list[Path],
    general: list[Path],
    choice: Path,
    language: str,
    guides: list[str],
    report: Path,
) -> None:
    """`test`, `dev` and `general` each list a reference, then every system's translation."""
    test_reference, *tests = (list(read_lines(path)) for path in test)
    table = pd.DataFrame([score(lines, test_reference, language) for lines in tests])
    table.insert(0, "system", systems)
    for column, paths in (("general_bleu", general), ("dev_bleu", dev)):
        reference, *translations = (list(read_lines(path)) for path in paths)
        table[column] = [bleu(lines, reference, language) for lines in translations]
    table["selected_by"] = guides
    table["shipped"] = ["yes" if name in read_lines(choice) else "no" for name in systems]
    table.to_csv(report, sep="\t", index=False, float_format="%.2f")

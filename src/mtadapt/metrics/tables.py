"""Results as text: TSV for programs, and a narrow table for terminals."""

from pathlib import Path

import pandas as pd

_HEADLINE = ["bleu", "ter", "meteor", "chrf", "length_ratio", "bleu_p", "general_bleu", "shipped"]


def as_tsv(table: pd.DataFrame) -> str:
    return _formatted(table).to_csv(sep="\t", lineterminator="\n")


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col="system", dtype={"model": str, "revision": str})


def for_terminal(table: pd.DataFrame) -> str:
    shown = _formatted(table.filter(_HEADLINE).dropna(axis="columns", how="all"))
    if "bleu" in shown:
        shown["bleu"] += ((table["bleu_high"] - table["bleu_low"]) / 2).map(" ±{:.1f}".format)
    return shown.rename_axis(index=None).to_string()


def _formatted(table: pd.DataFrame) -> pd.DataFrame:
    text = table.copy()
    for column in table.select_dtypes("float"):
        pattern = f"{{:.{_decimals(str(column))}f}}"
        text[column] = table[column].map(pattern.format, na_action="ignore").astype(object)
    return text.fillna("")


def _decimals(column: str) -> int:
    if column == "words":
        return 0
    return 3 if column.endswith(("_p", "_ratio", "_spearman")) else 2

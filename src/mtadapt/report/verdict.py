"""The report's conclusion, in plain sentences."""

import pandas as pd

from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.significance import SIGNIFICANCE_LEVEL

_LIMITED, _PHRASE_BASED = "nmt+limit", ["phrase", "phrase+domain"]


def verdict(
    comparison: Comparison, shipped: str, table: pd.DataFrame, has_own_dev: bool
) -> list[str]:
    """A headline, then its grounds."""
    sentences = _judge(comparison, shipped, table, has_own_dev)
    if "model" in table:
        name, revision = table.loc[comparison.baseline, ["model", "revision"]]
        sentences.append(f"{comparison.baseline} is {name}, at revision {revision}.")
    rival = str(table["dev_bleu"].filter([shipped, *_PHRASE_BASED]).idxmax())
    if rival != shipped:
        folder = "../general/models" if rival == "phrase" else "models"
        sentences.append(
            f"The phrase-based system {rival} did better on the dev set, which may have tuned "
            f"it, and scores {table['bleu'][rival]:.1f} on the test set. Compare their output, as "
            f"BLEU favours such systems; it is in {folder}/{rival}."
        )
    return sentences


def _judge(
    comparison: Comparison, shipped: str, table: pd.DataFrame, has_own_dev: bool
) -> list[str]:
    baseline, bleu = comparison.baseline, comparison.estimates["bleu"]
    dev = "the dev set" if has_own_dev else "the general dev set, as this domain has none"
    if shipped == baseline:
        return [
            f"Ship {baseline}, the general model.",
            f"No other network beat it on {dev}. "
            f"It scores {bleu[baseline].score:.1f} BLEU on the test set.",
        ]
    gain = bleu[shipped] - bleu[baseline]
    low, high = gain.interval
    if gain.p_value >= SIGNIFICANCE_LEVEL:
        reading = "which could be chance"
    else:
        reading = "a significant gain" if gain.score > 0 else "a significant loss"
    general = table["general_bleu"]
    change = general[shipped] - general[baseline]
    sentences = [
        f"Ship {shipped}: {gain.score:+.1f} BLEU over the general model.",
        f"It did best of the single networks on {dev}. On the test set it scores "
        f"{bleu[shipped].score:.1f} BLEU against {bleu[baseline].score:.1f} for {baseline}, "
        f"{reading} (95% interval {low:+.1f} to {high:+.1f}, p = {gain.p_value:.3f}).",
        "What it loses on general text is unknown, as there is no `general.test`."
        if pd.isna(change)
        else f"On general text it {'loses' if change < 0 else 'gains'} {abs(change):.1f} BLEU, "
        f"from {general[baseline]:.1f} to {general[shipped]:.1f}.",
    ]
    if shipped.startswith("adapted") and _LIMITED in bleu:
        sentences.append(
            "It also has a tighter length limit, which alone gives the general model "
            f"{bleu[_LIMITED].score:.1f} on the test set and {general[_LIMITED]:.1f} on general "
            "text."
        )
    return sentences

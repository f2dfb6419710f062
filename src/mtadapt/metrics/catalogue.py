"""Metrics as per-sentence statistics that add up. All but METEOR are sacreBLEU's."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from sacrebleu.metrics import base
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER

from mtadapt.base.errors import InputError
from mtadapt.metrics.meteor import Meteor
from mtadapt.metrics.ter import quick_ter
from mtadapt.text.languages import base_of

Lines = Sequence[str]

TITLES = {"bleu": "BLEU", "ter": "TER", "meteor": "METEOR", "chrf": "chrF"}
LOWER_IS_BETTER = {"ter"}

# sacreBLEU knows Chinese, Japanese and Korean, but not that these have no spaces either.
_BY_CHARACTER = {"bo", "km", "lo", "my", "th"}


class Metric(Protocol):
    signature: str

    def statistics(
        self, systems: Sequence[Lines], references: Sequence[Lines]
    ) -> list[list[Sequence[float]]]:
        """Counts by system and sentence."""
        ...

    def score(self, sums: Sequence[float]) -> float:
        """The score, out of 100, of sentences whose counts add up to `sums`."""
        ...


class _SacreMetric:
    def __init__(self, metric: base.Metric, references: int) -> None:
        self.metric = metric
        metric.num_refs = references
        self.signature = str(metric.get_signature())

    def statistics(
        self, systems: Sequence[Lines], references: Sequence[Lines]
    ) -> list[list[Sequence[float]]]:
        metric = self.metric
        prepared = metric._cache_references(references)

        @cache  # Systems often agree.
        def count(row: int, line: str) -> Sequence[float]:
            return metric._compute_segment_statistics(
                metric._preprocess_segment(line), prepared[row]
            )

        with quick_ter():
            return [[count(*numbered) for numbered in enumerate(lines)] for lines in systems]

    def score(self, sums: Sequence[float]) -> float:
        return float(self.metric._compute_score_from_stats(list(sums)).score)


def make_metrics(
    language: str, references: int = 1, synonyms: Path | None = None, tokeniser: str | None = None
) -> dict[str, Metric]:
    language = base_of(language)
    tokeniser = tokeniser or ("char" if language in _BY_CHARACTER else None)
    try:
        bleu = BLEU(trg_lang=language, tokenize=tokeniser)
    except RuntimeError:
        raise InputError(
            f'Scoring `{language}` needs `pip install "sacrebleu[{language}]"`.'
        ) from None
    is_asian = language in ("ja", "zh")
    return {
        "bleu": _SacreMetric(bleu, references),
        "ter": _SacreMetric(TER(normalized=is_asian, asian_support=is_asian), references),
        "meteor": Meteor(language, bleu.tokenizer, synonyms),
        "chrf": _SacreMetric(CHRF(), references),
    }


def bleu_scores(systems: Sequence[Lines], reference: Lines, language: str) -> list[float]:
    bleu = make_metrics(language)["bleu"]
    return [bleu.score(np.sum(rows, axis=0)) for rows in bleu.statistics(systems, [reference])]

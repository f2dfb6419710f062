"""The metrics, set up for a language. sacreBLEU supplies their tokenisers and signatures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sacrebleu.metrics import base
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER

from mtadapt.base.errors import InputError
from mtadapt.metrics.meteor import Meteor
from mtadapt.metrics.metric import Lines, Metric
from mtadapt.metrics.ngrams import Bleu, Chrf
from mtadapt.metrics.ter import Ter
from mtadapt.text.languages import base_of

Metrics = dict[str, Metric[Any]]

TITLES = {"bleu": "BLEU", "ter": "TER", "meteor": "METEOR", "chrf": "chrF"}
LOWER_IS_BETTER = {"ter"}

# sacreBLEU knows Chinese, Japanese and Korean, but not that these have no spaces either.
_BY_CHARACTER = {"bo", "km", "lo", "my", "th"}


def make_metrics(
    language: str, references: int = 1, synonyms: Path | None = None, tokeniser: str | None = None
) -> Metrics:
    language = base_of(language)
    tokeniser = tokeniser or ("char" if language in _BY_CHARACTER else None)
    try:
        bleu = BLEU(trg_lang=language, tokenize=tokeniser)
    except RuntimeError:
        raise InputError(
            f'Scoring `{language}` needs `pip install "sacrebleu[{language}]"`.'
        ) from None
    is_asian = language in ("ja", "zh")
    ter = TER(normalized=is_asian, asian_support=is_asian)
    return {
        "bleu": Bleu(bleu.tokenizer, _signature(bleu, references)),
        "ter": Ter(ter.tokenizer, _signature(ter, references)),
        "meteor": Meteor(language, bleu.tokenizer, synonyms),
        "chrf": Chrf(_signature(CHRF(), references)),
    }


def corpus_scores(metric: Metric[Any], systems: Sequence[Lines], reference: Lines) -> list[float]:
    counts = metric.statistics(systems, [reference])
    return [metric.score(np.sum(rows, axis=0).tolist()) for rows in counts]


def sentence_scores(metric: Metric[Any], lines: Lines, reference: Lines) -> list[float]:
    return list(map(metric.score, metric.statistics([lines], [reference])[0]))


def bleu_scores(systems: Sequence[Lines], reference: Lines, language: str) -> list[float]:
    return corpus_scores(make_metrics(language)["bleu"], systems, reference)


def _signature(metric: base.Metric, references: int) -> str:
    metric.corpus_score(["a"], [["a"]] * references)  # It learns their number only by scoring.
    return str(metric.get_signature())

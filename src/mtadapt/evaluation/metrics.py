"""Scores of a translation, from sacreBLEU with its default settings."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER


def bleu(hypotheses: Sequence[str], references: Sequence[str], language: str) -> float:
    metric = BLEU(trg_lang=language, force=True)
    return float(metric.corpus_score(hypotheses, [references]).score)


def score(hypotheses: Sequence[str], references: Sequence[str], language: str) -> dict[str, float]:
    words = sum(len(line.split()) for line in hypotheses)
    return {
        "bleu": bleu(hypotheses, references, language),
        "ter": TER().corpus_score(hypotheses, [references]).score,
        "chrf": CHRF().corpus_score(hypotheses, [references]).score,
        "words": words,
        "mean_length": words / len(hypotheses),
        "length_ratio": words / sum(len(line.split()) for line in references),
    }

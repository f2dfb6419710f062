"""Join a phrase-based system and a network into one model, and tune it on a dev set."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mtadapt.adaptation.teacher import TUNING_ROUNDS
from mtadapt.base.lines import Bitext, Pair, read_pairs
from mtadapt.config.stages import SearchSettings
from mtadapt.metrics.catalogue import make_metrics, sentence_scores
from mtadapt.models.combined.expected import Lists, maximise_expected
from mtadapt.models.combined.model import NETWORK, PHRASE, Settings
from mtadapt.models.combined.translator import STARTING_WEIGHTS, CombinedTranslator, Shortlist
from mtadapt.models.folder import copy_model
from mtadapt.models.kinds import Opening, open_translator
from mtadapt.models.memory.memory import Memory
from mtadapt.models.phrase.features import starting_weights
from mtadapt.models.phrase.model import PhraseModel
from mtadapt.models.phrase.training import tune, tuning_pairs
from mtadapt.models.phrase.translator import PhraseTranslator

_PULL = 0.001
# Tuning starts from trust in both systems, in the phrases alone, and in the network alone.
_TRUSTS: list[dict[str, float]] = [
    {},
    {"network's log probability": 0, "characters": 0},
    {"phrase-based score": 0, "only from the network": 0, "edits from the phrase-based list": 0},
]


def combine(
    *,
    phrase: Path,
    network: Path,
    search: SearchSettings | None,
    model: Path,
    dev: Bitext | None = None,
) -> None:
    """The memory of `phrase`, if it has one, becomes that of `model`."""
    copy_model(network, model / NETWORK, **({"search": search.model_dump()} if search else {}))
    phrases, memory = PhraseModel.load(phrase), Memory.load(phrase)
    combined = CombinedTranslator(
        PhraseTranslator(phrases, memory=memory), open_translator(Opening([model / NETWORK]))
    )
    if len(pairs := tuning_pairs(read_pairs(dev)) if dev else []) > 1:
        tune_combined(combined, pairs)
    phrases.save(model / PHRASE)
    if len(memory):
        memory.save(model)
    weights = dict(zip(STARTING_WEIGHTS, combined.weights.tolist(), strict=True))
    Settings(languages=phrases.languages, weights=weights).save(model)


def tune_combined(combined: CombinedTranslator, dev: Sequence[Pair]) -> None:
    """Each half of `dev` is translated with phrase weights that were tuned on the other half.

    Weights that had seen it would flatter the phrase-based system, which would get too much say.
    """
    phrases, hints = combined.phrase.model, combined.hints([source for source, _ in dev])
    halves = slice(len(dev) // 2), slice(len(dev) // 2, None)
    shortlists, tuned = [], []
    for unseen, seen in halves, halves[::-1]:
        phrases.weights = starting_weights(has_domain=bool(phrases.domain_words))
        tune(combined.phrase, dev[seen], TUNING_ROUNDS, hints[seen])
        tuned.append(phrases.weights)
        shortlists += combined.shortlists([source for source, _ in dev[unseen]], hints[unseen])
    phrases.weights = np.mean(tuned, axis=0)
    lists = _scored(shortlists, [target for _, target in dev], combined.languages.target)
    priors = [np.array([*(STARTING_WEIGHTS | trust).values()]) for trust in _TRUSTS]
    combined.weights = maximise_expected(lists, priors, _PULL)


def _scored(shortlists: list[Shortlist], references: list[str], language: str) -> Lists:
    metrics = make_metrics(language)
    texts = [text for shortlist in shortlists for text in shortlist.texts]
    wanted = [r for each, r in zip(shortlists, references, strict=True) for _ in each.texts]
    (counts,) = metrics["bleu"].statistics([texts], [wanted])
    chrf = np.array(sentence_scores(metrics["chrf"], texts, wanted)) / 100
    chrf = chrf * list(map(len, wanted)) / sum(map(len, references))
    features = [shortlist.features for shortlist in shortlists]
    starts = np.cumsum([0, *map(len, features)])
    return Lists(np.concatenate(features), np.array(counts, np.float64), chrf, starts)

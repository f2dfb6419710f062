"""Build a phrase-based system from a parallel corpus, and tune its weights on a dev set."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from mtadapt.base.lines import Bitext, Pair, read_lines, read_pairs
from mtadapt.config.corpora import Languages
from mtadapt.metrics.catalogue import make_metrics
from mtadapt.models.interface import MAX_CHARACTERS
from mtadapt.models.phrase.alignment import align
from mtadapt.models.phrase.decoder import Floats
from mtadapt.models.phrase.features import starting_weights
from mtadapt.models.phrase.language_model import NO_MODEL, estimate
from mtadapt.models.phrase.mert import optimise
from mtadapt.models.phrase.model import PhraseModel
from mtadapt.models.phrase.table import GENERAL, MEMORY, SYNTHETIC, build_table
from mtadapt.models.phrase.translator import Hints, PhraseTranslator
from mtadapt.models.phrase.words import Text, lower_cased, true_cased

log = logging.getLogger(__name__)

_MOST_DOMAIN_WORDS = 50_000
_CANDIDATES = 40
_MOST_DEV_CHARACTERS = 80_000


def train_phrase_model(
    *, train: Bitext, dev: Bitext, languages: Languages, max_words: int, model: Path
) -> None:
    words = sum(line.count(" ") + 1 for line in read_lines(train.source))
    built = build_model(list(islice(read_pairs(train), 0, None, -(-words // max_words))), languages)
    tune(PhraseTranslator(built), tuning_pairs(read_pairs(dev)))
    built.save(model)


def build_model(
    general: Sequence[Pair],
    languages: Languages,
    synthetic: Sequence[Pair] = (),
    memory: Sequence[Pair] = (),
) -> PhraseModel:
    sources, targets = zip(*general, *synthetic, *memory, strict=True)
    log.info("Aligning %s pairs", f"{len(sources):,}")
    origins = np.repeat([GENERAL, SYNTHETIC, MEMORY], [len(general), len(synthetic), len(memory)])
    source, target = Text.of(lower_cased(sources)), Text.of(true_cased(targets))
    table = build_table(source, target, align(source, target), origins)
    log.info("Kept %s phrase pairs", f"{len(table):,}")
    words, weights = (source.vocabulary, target.vocabulary), starting_weights(has_domain=False)
    return PhraseModel(table, estimate(target), NO_MODEL, *words, [], weights, languages)


def add_domain(model: PhraseModel, lines: Iterable[str]) -> None:
    """Give a model a second language model, and words to guess from."""
    sentences = true_cased(lines)
    counts = Counter(word for words, _ in sentences for word in words if word.isalpha())
    model.domain_words = [word for word, _ in counts.most_common(_MOST_DOMAIN_WORDS)]
    model.domain_model = estimate(Text.of(sentences))
    model.weights = starting_weights(has_domain=True)


def tuning_pairs(dev: Iterable[Pair]) -> list[Pair]:
    """As many, evenly spread, as it is worth decoding again and again."""
    fitting = [pair for pair in dev if len(pair[0]) <= MAX_CHARACTERS]
    return fitting[:: 1 + sum(len(source) for source, _ in fitting) // _MOST_DEV_CHARACTERS]


def tune(
    translator: PhraseTranslator, dev: Sequence[Pair], rounds: int = 5, hints: Hints | None = None
) -> None:
    """Decode, add the candidates to those of earlier rounds, and optimise on them all.

    The translator's model is left with the weights whose own translations scored best.
    """
    if not dev:
        return
    model, (sources, references) = translator.model, zip(*dev, strict=True)
    bleu = make_metrics(model.languages.target)["bleu"]
    lists: list[dict[bytes, Sequence[float]]] = [{} for _ in sources]  # Features to counts.
    tried, prior = [], model.weights
    for round_ in range(rounds + 1):
        found = translator.readings(sources, _CANDIDATES if round_ < rounds else 1, hints)
        lines = [line for readings in found for line in readings.lines]
        wanted = [r for readings, r in zip(found, references, strict=True) for _ in readings.lines]
        counts, best = iter(bleu.statistics([lines], [wanted])[0]), []
        for readings, seen in zip(found, lists, strict=True):
            keys = [features.tobytes() for features in readings.features]
            own = list(islice(counts, len(keys)))
            seen.update(zip(keys, own, strict=True))
            best.append(own[0])
        tried.append((bleu.score(np.sum(best, axis=0)), model.weights))
        log.info("Tuning round %d: dev BLEU %.2f", round_, tried[-1][0])
        if round_ < rounds:
            model.weights = _optimise_on(lists, model.weights, prior, seed=round_)
    model.weights = max(tried, key=lambda trial: trial[0])[1]


def _optimise_on(
    lists: list[dict[bytes, Sequence[float]]], weights: Floats, prior: Floats, seed: int
) -> Floats:
    features = np.frombuffer(b"".join(key for seen in lists for key in seen))
    counts = np.array([row for seen in lists for row in seen.values()], np.float64)
    starts = np.cumsum([0, *map(len, lists)])
    return optimise(weights, prior, features.reshape(len(counts), -1), counts, starts, seed)

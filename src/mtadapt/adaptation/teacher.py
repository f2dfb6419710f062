"""The phrase-based teacher, which translates a domain's text for the network to learn from.

Unlike a network, it knows a word after seeing it once, and it can take a language model.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from mtadapt.adaptation.replay import covering_pairs
from mtadapt.base.lines import Bitext, Pair, read_lines, read_pairs
from mtadapt.config.corpora import Languages
from mtadapt.models.phrase.induction import induce
from mtadapt.models.phrase.lexicon import WordTranslations
from mtadapt.models.phrase.training import add_domain, build_model, tune, tuning_pairs
from mtadapt.models.phrase.translator import PhraseTranslator
from mtadapt.text.words import vocabulary_of, words_of

_GENERAL_WORDS = 100_000
_PAIRS_FOR_DOMAIN_WORDS = 12
TUNING_ROUNDS = 3


def train_teacher(
    *,
    general: Bitext,
    source_text: Path,
    languages: Languages,
    model: Path,
    target_text: Path | None = None,
    synthetic: Bitext | None = None,
    dev: Bitext | None = None,
) -> None:
    """`synthetic` is what the teacher of the other direction made of `target_text`."""
    taught = list(filter(all, read_pairs(synthetic))) if synthetic else []
    teacher = build_model(general_pairs_for(general, read_lines(source_text)), languages, taught)
    if target_text:
        add_domain(teacher, read_lines(target_text))
        texts = read_lines(source_text), read_lines(target_text)
        teacher.induced = induce(*texts, WordTranslations(teacher).whole(), languages)
    if dev:
        tune(PhraseTranslator(teacher), tuning_pairs(read_pairs(dev)), TUNING_ROUNDS)
    teacher.save(model)


def general_pairs_for(general: Bitext, domain_sources: Iterable[str]) -> list[Pair]:
    """A few general pairs for each word are enough, so the cost hardly grows with that corpus."""
    counts = Counter(word for line in read_lines(general.source) for word in words_of(line))
    wanted = {word: 1 for word, _ in counts.most_common(_GENERAL_WORDS)}
    wanted |= dict.fromkeys(vocabulary_of(domain_sources), _PAIRS_FOR_DOMAIN_WORDS)
    return covering_pairs(general, 0, wanted)

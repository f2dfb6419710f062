"""The pairs on which a model is adapted."""

import random
from collections import Counter
from collections.abc import Iterable
from itertools import compress
from pathlib import Path

import numpy as np

from mtadapt.adaptation.gloss import gloss, vary_case
from mtadapt.adaptation.lexicon import Lexicon, aligned_words, cognates
from mtadapt.adaptation.replay import covering_pairs, random_pairs
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.fingerprints import fingerprint_files, fingerprint_lines, is_among
from mtadapt.corpus.lines import Bitext, Pair, read_lines, read_pairs, write_pairs
from mtadapt.corpus.sieve import Sieve, write_counts
from mtadapt.corpus.splits import HELD_OUT
from mtadapt.text.words import is_repeating, words_of

_REPLAY_SHARE = 0.5
_PAIRS_TO_ALIGN = 5
_PAIRS_TO_REPLAY = 1
_MEMORY_COPIES = 4


def mix_round(
    *,
    name: str,
    synthetic: Bitext,
    general: Bitext,
    held_out: list[Path],
    cleaning: CleaningSettings,
    pairs: Bitext,
    counts: Path,
    other_text: Path | None = None,
) -> None:
    """With `other_text`, the domain's text in the source language, the targets are real."""
    rng = random.Random(0)
    scored = fingerprint_files(held_out)
    sieve = Sieve.of(name, synthetic)
    sieve.clean(cleaning)
    sieve.drop(
        "repeating",
        np.array([is_repeating(*p) or is_repeating(*p[::-1]) for p in read_pairs(synthetic)]),
    )
    sieve.drop_matches(HELD_OUT, scored)
    mixture = list(compress(read_pairs(synthetic), sieve.kept))
    vocabulary = _count_words(read_lines(synthetic.target))
    if other_text:
        lexicon = induce_lexicon(general, vocabulary, _count_words(read_lines(other_text)))
        glosses = [(gloss(line, lexicon, rng), line) for line in read_lines(synthetic.target)]
        is_scored = is_among(fingerprint_lines([source for source, _ in glosses]), scored)
        mixture += compress(glosses, ~is_scored)
    mixture = [(vary_case(source, rng), target) for source, target in mixture]
    replay = random_pairs(general, _REPLAY_SHARE * _size(mixture), rng)
    replay += covering_pairs(read_pairs(general), vocabulary, _PAIRS_TO_REPLAY)
    write_pairs(pairs, mixture + replay)
    write_counts(counts, [sieve])


def mix_memory(
    *,
    memory: Bitext,
    general: Bitext,
    held_out: list[Path],
    cleaning: CleaningSettings,
    pairs: Bitext,
) -> None:
    sieve = Sieve.of("memory", memory)
    sieve.clean(cleaning)
    sieve.drop_matches(HELD_OUT, fingerprint_files(held_out))
    sieve.write(pairs)
    mixture = list(read_pairs(pairs)) * _MEMORY_COPIES
    write_pairs(pairs, mixture + random_pairs(general, _size(mixture), random.Random(0)))


def induce_lexicon(general: Bitext, targets: Counter[str], sources: Counter[str]) -> Lexicon:
    aligned = aligned_words(covering_pairs(read_pairs(general), targets, _PAIRS_TO_ALIGN))
    unknown = Counter({word: count for word, count in targets.items() if word not in aligned})
    return cognates(unknown, sources) | aligned


def _count_words(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in words_of(line))


def _size(pairs: list[Pair]) -> int:
    return sum(len(target.encode()) + 1 for _, target in pairs)

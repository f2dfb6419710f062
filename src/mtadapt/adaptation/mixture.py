"""The pairs on which a model is adapted."""

import random
from itertools import compress
from pathlib import Path

import numpy as np

from mtadapt.adaptation.replay import covering_pairs, random_pairs
from mtadapt.base.lines import Bitext, Pair, normalise, read_pairs, write_pairs
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.fingerprints import fingerprint_files
from mtadapt.corpus.sieve import HELD_OUT, Sieve, write_counts
from mtadapt.text.typography import straight
from mtadapt.text.words import WORD, is_repeating, vocabulary_of

_REPLAY_SHARE = 0.2
_MEMORY_COPIES, _REPLAY_SHARE_WITH_MEMORY = 2, 0.5
_LONGEST_TITLE = 8
_TITLE_CHANCE = 0.4


def mix_synthetic(
    *,
    general: Bitext,
    held_out: list[Path],
    cleaning: CleaningSettings,
    pairs: Bitext,
    counts: Path,
    translated: Bitext | None = None,
    back_translated: Bitext | None = None,
) -> None:
    """`translated` has real sources, and `back_translated` has real targets."""
    sieves: list[Sieve] = []
    mixture: list[Pair] = []
    if translated:
        sieves.append(_sift("translated", translated, held_out, cleaning))
        mixture += compress(read_pairs(translated), sieves[-1].kept)
    if back_translated:
        sieves.append(_sift("back-translated", back_translated, held_out, cleaning))
        rng, kept = random.Random(0), compress(read_pairs(back_translated), sieves[-1].kept)
        mixture += [(vary_case(source, rng), target) for source, target in kept]
    mixture = [(straight(source), target) for source, target in mixture]
    write_pairs(pairs, with_replay(mixture, general))
    write_counts(counts, sieves)


def mix_memory(
    *,
    memory: Bitext,
    held_out: list[Path],
    cleaning: CleaningSettings,
    pairs: Bitext,
    general: Bitext | None = None,
    copies: int = _MEMORY_COPIES,
) -> None:
    mixture = clean_memory(memory, cleaning, held_out) * copies
    replay = random_pairs(general, _REPLAY_SHARE_WITH_MEMORY * _size(mixture)) if general else []
    write_pairs(pairs, mixture + replay)


def clean_memory(memory: Bitext, cleaning: CleaningSettings, held_out: list[Path]) -> list[Pair]:
    """The pairs that are fit to train on. A close match of a scored line is no leak here."""
    sieve = Sieve.of("memory", memory)
    sieve.clean(cleaning)
    sieve.drop_matches(HELD_OUT, fingerprint_files(held_out))
    # The engine shows a model straight quotes only, and models know no no-break spaces.
    kept = compress(read_pairs(memory), sieve.kept)
    return [(straight(source), normalise(target)) for source, target in kept]


def with_replay(mixture: list[Pair], general: Bitext) -> list[Pair]:
    vocabulary = vocabulary_of(target for _, target in mixture)
    replay = random_pairs(general, _REPLAY_SHARE * _size(mixture))
    return mixture + replay + covering_pairs(general, 1, dict.fromkeys(vocabulary, 1))


def vary_case(line: str, rng: random.Random) -> str:
    """Put some short lines in title case. General text teaches that such words are names, to be
    copied; in headings and catalogues they are not."""
    if line.count(" ") < _LONGEST_TITLE and rng.random() < _TITLE_CHANCE:
        return WORD.sub(lambda word: word[0][0].upper() + word[0][1:], line)
    return line


def _sift(name: str, pairs: Bitext, held_out: list[Path], cleaning: CleaningSettings) -> Sieve:
    sieve = Sieve.of(name, pairs)
    sieve.clean(cleaning)
    repeats = [is_repeating(*pair) or is_repeating(*pair[::-1]) for pair in read_pairs(pairs)]
    sieve.drop("repeating", np.array(repeats))
    sieve.drop_held_out(held_out)
    return sieve


def _size(pairs: list[Pair]) -> int:
    return sum(len(target.encode()) + 1 for _, target in pairs)

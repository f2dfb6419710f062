"""A domain's sets. A user's memory is never thinned for the sake of a set that the user gave."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mtadapt.base.lines import Bitext, normalise_file
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.fingerprints import fingerprint_files, is_among
from mtadapt.corpus.leaks import Mask
from mtadapt.corpus.sieve import Sieve, write_counts
from mtadapt.corpus.splits import Origin, Splitter, leave_empty, mix_pool

IN_MEMORY = "in the memory"
_TRANSLATION_IN_MEMORY = "translation in the memory"
_SAMPLE_LINES = 2000  # Of a memory.


@dataclass(frozen=True)
class Origins:
    test: Origin | None = None
    dev: Origin | None = None
    sample: Origin | None = None
    memory: Origin | None = None


def split_domain(
    *,
    name: str,
    corpus: list[Path],
    origins: Origins,
    general_train: list[Path],
    general_dev: Bitext,
    general_test: Bitext,
    cleaning: CleaningSettings,
    test: Bitext,
    dev: Bitext,
    sample: Path,
    memory: Bitext,
    set_aside: Bitext,
    halves: Bitext,
    counts: Path,
) -> None:
    """`corpus` is two files or none. Its rest goes to `halves`, which share no pair.

    Without it, sets are cut from the memory, and the pairs that this takes out are `set_aside`.
    """
    given = Sieve.of(f"{name}.memory", origins.memory) if isinstance(origins.memory, list) else None
    to_cut = None
    if corpus:
        to_cut = _distinct_pairs(Sieve.of(f"{name}.corpus", corpus), cleaning)
    elif given and any(isinstance(origin, int) for origin in (origins.test, origins.dev)):
        to_cut = _distinct_pairs(_latest_pairs(given), cleaning)
    seen = [*general_train, *general_dev]
    splitter = _DomainSplitter(name, to_cut, seen, general_test, given, cuts_memory=not corpus)

    leave_empty([*memory, *set_aside, *halves])
    splitter.hold_out({"test": (origins.test, test), "dev": (origins.dev, dev)})
    splitter.take("sample", origins.sample, [sample], is_scored=False)
    if given:
        _write_memory(given, splitter.scored, memory, set_aside)
        # Only the memory itself keeps its no-break spaces.
        normalise_file(test.target)
        normalise_file(dev.target)
    else:
        splitter.take("memory", origins.memory, memory, is_scored=False)
    if origins.memory and not origins.sample:
        _draw_sample(memory.source, [*test, *dev, *general_dev, *general_test], cleaning, sample)
    if origins.dev is None:
        for original, copy in zip(general_dev, dev, strict=True):
            shutil.copyfile(original, copy)
    if corpus and to_cut:
        source_half = to_cut.draw(int(to_cut.kept.sum()) // 2, among=to_cut.kept)
        to_cut.write_side(0, halves.source, source_half)
        to_cut.write_side(1, halves.target, to_cut.kept & ~source_half)
    write_counts(counts, filter(None, [to_cut if corpus else None, *splitter.given, given]))


def pool_memory(
    *, name: str, parts: list[Path], cleaning: CleaningSettings, pool: Path, counts: Path
) -> None:
    """One side of a memory, as monolingual text."""
    mix_pool(name=name, parts=parts, cleaning=cleaning, pool=pool, counts=counts)
    normalise_file(pool)


def _latest_pairs(memory: Sieve) -> Sieve:
    sieve = Sieve(memory.name, memory.sides)
    is_latest = np.zeros_like(sieve.kept)
    is_latest[::-1][np.unique(sieve.fingerprints[::-1, 0], return_index=True)[1]] = True
    sieve.drop("translated again", ~is_latest)
    return sieve


def _distinct_pairs(sieve: Sieve, cleaning: CleaningSettings) -> Sieve:
    sieve.clean(cleaning)
    for side in sieve.fingerprints.T:
        sieve.drop_duplicates(side)
    return sieve


def _write_memory(sieve: Sieve, scored: list[Path], memory: Bitext, set_aside: Bitext) -> None:
    """All pairs in their order, even those unfit for training, as they serve as exact matches."""
    sieve.drop("empty", np.asarray((sieve.measures["bytes"] == 0).any(axis=1)))
    # Given sets have lost their matches already, so these are the pairs that were cut.
    sources, is_cut = sieve.fingerprints[:, 0], sieve.matches(fingerprint_files(scored))
    # Every translation of a line goes together, so that the last still wins when they rejoin.
    leaving = sieve.kept & is_among(sources, sources[is_cut])
    if leaving.any():
        sieve.write(set_aside, leaving)
    sieve.drop("set aside for dev and test", leaving)
    sieve.write(memory)


def _draw_sample(text: Path, scored: list[Path], cleaning: CleaningSettings, sample: Path) -> None:
    sieve = Sieve.of("the memory's source text", [text])
    sieve.clean(cleaning)
    sieve.drop_held_out(scored)
    sieve.write_side(0, sample, sieve.draw(_SAMPLE_LINES, among=sieve.kept))


class _DomainSplitter(Splitter):
    """Scored sets also avoid the memory. What teachers tune on or read avoids all test text."""

    def __init__(
        self,
        name: str,
        corpus: Sieve | None,
        seen: list[Path],
        general_test: Bitext,
        memory: Sieve | None,
        cuts_memory: bool,
    ) -> None:
        super().__init__(name, corpus, seen)
        self.general_test, self.memory, self.cuts_memory = general_test, memory, cuts_memory

    def take(
        self, split: str, origin: Origin | None, outputs: Sequence[Path], is_scored: bool
    ) -> None:
        if self.corpus and split in ("dev", "sample") and isinstance(origin, int):
            self.corpus.drop_held_out(self.general_test)
        super().take(split, origin, outputs, is_scored)

    def fit_to_score(self, corpus: Sieve) -> Mask:
        if self.memory and not self.cuts_memory:
            return corpus.kept & ~corpus.matches(self.memory.fingerprints)
        return corpus.kept

    def sift(self, sieve: Sieve, split: str, is_scored: bool) -> None:
        if is_scored and self.memory:
            sources = self.memory.fingerprints[:, 0]
            sieve.drop(IN_MEMORY, is_among(sieve.fingerprints[:, 0], sources))
            sieve.drop_matches(_TRANSLATION_IN_MEMORY, self.memory.fingerprints)
        super().sift(sieve, split, is_scored)
        if split != "test":
            sieve.drop_held_out([*self.scored, *self.general_test])

"""Clean and split corpora, so that no score rests on text that a model has seen.

Two lines match when their fingerprints do, or one leaks the other. The general corpus is prepared
with no knowledge of any domain; a domain's dev and test sets give way to it instead.
"""

from collections.abc import Sequence
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Bitext, write_lines
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.fingerprints import fingerprint_files
from mtadapt.corpus.leaks import Mask
from mtadapt.corpus.sieve import HELD_OUT, Sieve, write_counts

# The files of a dev set, test set or sample, or the number of lines to cut from a corpus.
Origin = list[Path] | int

IN_GENERAL = "in the general corpus"
_CANDIDATES_PER_LINE_CUT = 20  # Only so many are checked against the general corpus.


def split_general(
    *,
    corpus: list[Path],
    dev_from: Origin | None,
    test_from: Origin | None,
    cleaning: CleaningSettings,
    train: Bitext,
    dev: Bitext,
    test: Bitext,
    counts: Path,
) -> None:
    """`corpus` is two files or none."""
    sieve = Sieve.of("general.train", corpus) if corpus else None
    if sieve:
        sieve.clean(cleaning)
    splitter = Splitter("general", sieve, seen=[])
    splitter.hold_out({"test": (test_from, test), "dev": (dev_from, dev)})
    if sieve:
        sieve.write(train)
    else:
        leave_empty(train)
    write_counts(counts, filter(None, [sieve, *splitter.given]))


def mix_pool(
    *,
    name: str,
    parts: list[Path],
    cleaning: CleaningSettings,
    pool: Path,
    counts: Path,
    max_lines: int | None = None,
) -> None:
    sieve = Sieve(name, [parts])
    sieve.clean(cleaning)
    if max_lines:
        sieve.drop("over the cap", ~sieve.draw(max_lines, among=sieve.kept))
    sieve.write([pool])
    write_counts(counts, [sieve])


def clean_pairs(
    *,
    name: str,
    corpus: Bitext,
    held_out: list[Path],
    cleaning: CleaningSettings,
    pairs: Bitext,
    counts: Path,
) -> None:
    sieve = Sieve.of(name, corpus)
    sieve.clean(cleaning)
    sieve.drop_held_out(held_out)
    sieve.write(pairs)
    write_counts(counts, [sieve])


def leave_empty(outputs: Sequence[Path]) -> None:
    """A workflow needs all its files, even those with nothing to hold."""
    for path in outputs:
        write_lines(path, [])


class Splitter:
    """Makes sets that match neither each other nor what is left of `corpus`."""

    def __init__(self, name: str, corpus: Sieve | None, seen: list[Path]) -> None:
        self.name = name
        self.corpus = corpus
        self.seen = seen
        self.scored: list[Path] = []
        self.given: list[Sieve] = []  # Of the sets that came as files.

    def hold_out(self, sets: dict[str, tuple[Origin | None, Bitext]]) -> None:
        # Sets that the user gave go first, so that those we cut make way for them.
        for split in sorted(sets, key=lambda split: isinstance(sets[split][0], int)):
            self.take(split, *sets[split], is_scored=True)

    def take(
        self, split: str, origin: Origin | None, outputs: Sequence[Path], is_scored: bool
    ) -> None:
        if origin is None:
            leave_empty(outputs)
            return
        if isinstance(origin, int):
            self._cut(split, origin, outputs, is_scored)
        else:
            self.given.append(sieve := Sieve.of(f"{self.name}.{split}", origin))
            sieve.drop_empty()
            self.sift(sieve, split, is_scored)
            sieve.write(outputs)
        if is_scored:
            self.scored += outputs
            if self.corpus:
                self.corpus.drop_held_out(outputs)

    def _cut(self, split: str, size: int, outputs: Sequence[Path], is_scored: bool) -> None:
        corpus = self.corpus
        if corpus is None:
            raise InputError(f"`{self.name}.{split}` is a number, but there is no corpus to cut.")
        eligible = self.fit_to_score(corpus) if is_scored else corpus.kept
        if is_scored and self.seen:
            eligible = corpus.draw(_CANDIDATES_PER_LINE_CUT * size, among=eligible)
            eligible &= ~corpus.seen_in(self.seen, among=eligible)
        if size > eligible.sum():
            raise InputError(
                f"`{self.name}.{split}` asks for {size:,} lines, but `{corpus.name}` has only "
                f"{eligible.sum():,} usable ones left."
            )
        rows = corpus.draw(size, among=eligible)
        corpus.write(outputs, rows)
        corpus.drop(f"cut as {split}", rows)

    def fit_to_score(self, corpus: Sieve) -> Mask:
        return corpus.kept

    def sift(self, sieve: Sieve, split: str, is_scored: bool) -> None:
        """Drop what a set that came as files may not hold."""
        if is_scored:
            sieve.drop(IN_GENERAL, sieve.seen_in(self.seen, among=sieve.kept))
        sieve.drop_matches(HELD_OUT, fingerprint_files(self.scored))

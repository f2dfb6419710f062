"""Drop rows of a corpus and count why. Only a few numbers a line are held in memory."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.base.parallel import map_blocks
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.fingerprints import (
    NO_WORDS,
    Fingerprints,
    fingerprint_files,
    fingerprint_lines,
    is_among,
)
from mtadapt.corpus.leaks import Mask, ScoredText

log = logging.getLogger(__name__)

HELD_OUT = "in a dev or test set"
_LEAKING = "holds dev or test text"

_MEASURES = np.dtype([("fingerprint", np.uint64), ("bytes", np.int32), ("words", np.int32)])
_BYTES_PER_WORD = 12  # Where spaces are too rare to count words by.
_MOST_CHARACTERS_PER_WORD = 16
_LENGTH_SLACK = 10
_PARTS = 32
_BUFFER_BYTES = 1 << 20


class Sieve:
    """The rows of a corpus that are still kept. Each side is the concatenation of its files."""

    def __init__(self, name: str, sides: Sequence[Sequence[Path]]) -> None:
        self.name = name
        self.sides = sides
        self.measures = np.stack([_measure(files) for files in sides], axis=1)  # [row, side]
        self.fingerprints: Fingerprints = self.measures["fingerprint"]
        self.kept: Mask = np.ones(len(self.measures), bool)
        self.counts = {"read": len(self.kept)}

    @classmethod
    def of(cls, name: str, sides: Iterable[Path]) -> "Sieve":
        return cls(name, [[side] for side in sides])

    def drop(self, reason: str, rows: Mask) -> None:
        self.counts[reason] = self.counts.get(reason, 0) + int((rows & self.kept).sum())
        self.kept &= ~rows

    def matches(self, others: Fingerprints) -> Mask:
        """The rows of which either side is among `others`."""
        return np.asarray(is_among(self.fingerprints, others).any(axis=1))

    def drop_matches(self, reason: str, others: Fingerprints) -> None:
        self.drop(reason, self.matches(others))

    def drop_held_out(self, scored: Sequence[Path]) -> None:
        """Drop the rows of which either side is a line of the `scored` files, or leaks one."""
        self.drop_matches(HELD_OUT, fingerprint_files(scored))
        text = ScoredText([line for path in scored for line in read_lines(path)])
        for files in self.sides:
            self.drop(_LEAKING, np.concatenate([self.kept[:0], *map_blocks(text.leaking, files)]))

    def seen_in(self, trained_on: Sequence[Path], among: Mask) -> Mask:
        """The rows of `among` of which either side is in the `trained_on` files, or leaks there."""
        lines = [line for side in range(len(self.sides)) for line in self.lines(side, among)]
        blocks = map_blocks(ScoredText(lines).leaked_by, trained_on)
        is_leaked = reduce(np.logical_or, blocks, np.zeros(len(lines), bool))
        seen = among & self.matches(fingerprint_files(trained_on))
        seen[among] |= is_leaked.reshape(len(self.sides), -1).any(axis=0)
        return seen

    def lines(self, side: int, rows: Mask | None = None) -> Iterator[str]:
        """One side of `rows`, or else of the kept rows."""
        lines = chain.from_iterable(map(read_lines, self.sides[side]))
        return compress(lines, (self.kept if rows is None else rows).tobytes())

    def drop_empty(self) -> None:
        self.drop("no words", (self.fingerprints == NO_WORDS).any(axis=1))

    def drop_duplicates(self, keys: Fingerprints) -> None:
        """Of the kept rows that share a key, keep the first."""
        repeated, parts = self.kept.copy(), keys.astype(np.uint8) % _PARTS
        for part in range(_PARTS):  # Sorting all keys at once would triple our memory.
            rows = np.flatnonzero(self.kept & (parts == part))
            repeated[rows[np.unique(keys[rows], return_index=True)[1]]] = False
        self.drop("duplicate", repeated)

    def clean(self, settings: CleaningSettings) -> None:
        """Drop what would harm training."""
        self.drop_empty()
        self.drop("too long", self.measures["words"].max(axis=1) > settings.max_words)
        if len(self.sides) == 2:
            self.drop("length ratio", self._length_ratios() > settings.max_length_ratio)
            self.drop("untranslated", self.fingerprints[:, 0] == self.fingerprints[:, 1])
        self.drop_duplicates(self.row_keys())

    def _length_ratios(self) -> NDArray[np.float32]:
        """How far the longer side outgrows the other, beyond what is usual in this corpus.

        A script may need three times the bytes of another to say the same.
        """
        size = self.measures["bytes"].astype(np.float32)
        kept = size[self.kept]
        usual = float(np.median(kept[:, 1] / kept[:, 0])) if len(kept) else 1
        size *= np.minimum(1, [usual, 1 / usual])
        return np.asarray((size.max(axis=1) + _LENGTH_SLACK) / (size.min(axis=1) + _LENGTH_SLACK))

    def row_keys(self) -> Fingerprints:
        """A hash of each row: a shuffle that depends on the text alone, not on its order."""
        return reduce(lambda keys, side: keys * np.uint64(2**31 - 1) + side, self.fingerprints.T)

    def draw(self, count: int, among: Mask) -> Mask:
        """`count` arbitrary rows of `among`, the same ones on every run."""
        return lowest(self.row_keys(), count, among)

    def write(self, outputs: Iterable[Path], rows: Mask | None = None) -> None:
        """Write `rows`, or else the kept rows: the first side to the first output, and so on."""
        rows = self.kept if rows is None else rows
        if not rows.any():
            raise InputError(f"Nothing is left of `{self.name}` ({self.summary()}).")
        for side, output in enumerate(outputs):
            self.write_side(side, output, rows)

    def write_side(self, side: int, output: Path, rows: Mask) -> None:
        output.parent.mkdir(parents=True, exist_ok=True)
        is_wanted = iter(rows.tobytes())
        with output.open("wb", _BUFFER_BYTES) as kept:
            for path in self.sides[side]:
                with path.open("rb", _BUFFER_BYTES) as lines:
                    kept.writelines(compress(lines, is_wanted))

    def summary(self) -> str:
        return ", ".join(f"{step}: {count:,}" for step, count in self.counts.items() if count)


def lowest(values: NDArray[np.number], count: int, among: Mask) -> Mask:
    """The `count` rows of `among` that have the lowest values."""
    rows = np.flatnonzero(among)
    chosen = np.zeros_like(among)
    chosen[rows[np.argsort(values[rows], kind="stable")[:count]]] = True
    return chosen


def write_counts(path: Path, sieves: Iterable[Sieve]) -> None:
    """A table of what each sieve read, dropped and kept."""
    table = ["corpus\tstep\tlines"]
    for sieve in sieves:
        kept = int(sieve.kept.sum())
        log.info("%s: kept %s (%s)", sieve.name, f"{kept:,}", sieve.summary())
        steps = {**sieve.counts, "kept": kept}
        table += [f"{sieve.name}\t{step}\t{count}" for step, count in steps.items()]
    write_lines(path, table)


def _measure(files: Sequence[Path]) -> NDArray[np.void]:
    measures = bytearray()  # It grows in place, where a list of blocks would be a second copy.
    for block in map_blocks(_measure_lines, files):
        measures += block.tobytes()
    return np.frombuffer(measures, _MEASURES)


def _measure_lines(lines: list[str]) -> NDArray[np.void]:
    measures = np.empty(len(lines), _MEASURES)
    measures["fingerprint"] = fingerprint_lines(lines)
    measures["bytes"] = [len(line.encode()) for line in lines]
    words = np.array([line.count(" ") + 1 for line in lines])
    is_spaced = np.fromiter(map(len, lines), np.intp) <= _MOST_CHARACTERS_PER_WORD * words
    measures["words"] = np.where(is_spaced, words, measures["bytes"] // _BYTES_PER_WORD)
    return measures

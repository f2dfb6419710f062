"""Stored pairs with an index of their sources: plain arrays, which are mapped and not read."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mtadapt.base.lines import Pair, in_blocks
from mtadapt.text.typography import straight
from mtadapt.text.words import Keys, keys_of, split_words

_BLOCK_PAIRS = 10_000


def comparable(line: str) -> list[str]:
    """The words and marks by which lines are compared."""
    return split_words(straight(line).lower())


def terms_of(words: Sequence[str]) -> set[str]:
    """What the index knows a line by. Word pairs tell apart lines of nothing but common words."""
    return {*words, *map("\t".join, pairwise(["", *words, ""]))}


class Index(NamedTuple):
    """For each key, the rows that have it."""

    keys: Keys
    starts: NDArray[np.int64]
    rows: NDArray[np.int32]

    @classmethod
    def of(cls, terms_by_row: Iterable[Iterable[str]]) -> Self:
        blocks, counts = [keys_of([])], list[int]()
        for block in in_blocks(map(list, terms_by_row), _BLOCK_PAIRS):
            blocks.append(keys_of(chain(*block)))
            counts += map(len, block)
        keys, rows = np.concatenate(blocks), np.arange(len(counts), dtype=np.int32).repeat(counts)
        order = np.argsort(keys, kind="stable")
        distinct, starts = np.unique(keys[order], return_index=True)
        return cls(distinct, np.append(starts, len(keys)), rows[order])

    def find(self, terms: Iterable[str]) -> list[NDArray[np.int32]]:
        keys = keys_of(terms)
        lows, highs = (self.starts[self.keys.searchsorted(keys, end)] for end in ("left", "right"))
        return [self.rows[a:b] for a, b in zip(lows.tolist(), highs.tolist(), strict=True)]


class Shelf:
    def __init__(self, arrays: Sequence[NDArray[np.integer]]) -> None:
        self.arrays = arrays
        self.text, self.offsets = arrays[:2]  # Each source, then its target, in UTF-8.
        self.by_source, self.by_term = Index(*arrays[2:5]), Index(*arrays[5:])  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.offsets) // 2

    def __getitem__(self, row: int) -> Pair:
        start, middle, end = self.offsets[2 * row : 2 * row + 3].tolist()
        return self.text[start:middle].tobytes().decode(), self.text[middle:end].tobytes().decode()

    @classmethod
    def of(cls, pairs: Iterable[Pair], has_close_matches: bool) -> Self:
        """Of several translations of a source, the last is kept."""
        latest = dict(pairs)
        texts = [text.encode() for pair in latest.items() for text in pair]
        return cls(
            [
                np.frombuffer(b"".join(texts), np.uint8),
                np.cumsum([0, *map(len, texts)]),
                *Index.of([source] for source in latest),
                *Index.of(terms_of(comparable(source)) for source in latest if has_close_matches),
            ]
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls([np.asarray(np.load(path, mmap_mode="r")) for path in _paths(folder)])

    def save(self, folder: Path) -> None:
        for path, array in zip(_paths(folder), self.arrays, strict=True):
            np.save(path, array)


def _paths(folder: Path) -> list[Path]:
    indexes = [f"{index}-{field}" for index in ("source", "term") for field in Index._fields]
    return [folder / f"{name}.npy" for name in ("text", "offsets", *indexes)]

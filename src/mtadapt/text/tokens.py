"""Encoded text on disk: one flat array of ids, in which END closes each sentence."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpus.lines import Bitext
from mtadapt.corpus.parallel import map_blocks
from mtadapt.text.subwords import END, PAD, Subwords


class Sentences:
    def __init__(self, ids: NDArray[np.int32]) -> None:
        self.ids = ids
        ends = np.flatnonzero(ids == END) + 1
        self.lengths = np.diff(ends, prepend=0)
        self.starts = ends - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def open(cls, path: Path) -> "Sentences":
        return cls(np.memmap(path, np.int32, mode="r"))

    @classmethod
    def encode(cls, lines: list[str], subwords: Subwords) -> "Sentences":
        return cls(np.frombuffer(_pack(lines, subwords), np.int32))

    def padded(self, rows: NDArray[np.intp]) -> NDArray[np.int64]:
        """The sentences at `rows`, as [sentence, position]."""
        lengths = self.lengths[rows, None]
        positions = np.arange(lengths.max())
        ids = self.ids.take(self.starts[rows, None] + positions, mode="clip")
        return np.where(positions < lengths, ids, PAD).astype(np.int64)


def encode_corpus(corpus: Bitext, subwords: Path, tokens: Bitext) -> None:
    codec = Subwords.load(subwords)
    for text, encoded in zip(corpus, tokens, strict=True):
        with encoded.open("wb") as file:
            file.writelines(map_blocks(partial(_pack, subwords=codec), [text]))


def _pack(lines: list[str], subwords: Subwords) -> bytes:
    ids = chr(END).join([*map(subwords.encode_packed, lines), ""])
    return ids.encode("utf-32-le", "surrogatepass")

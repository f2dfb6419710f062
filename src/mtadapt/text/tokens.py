"""Encoded text on disk: one flat array of ids, in which END closes each sentence."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mtadapt.base.parallel import map_blocks
from mtadapt.text.subwords import END, PAD


class Encoder(Protocol):
    def encode_packed(self, line: str) -> str:
        """The ids of `line` as code points, since nothing joins as fast as strings do."""
        ...


class Sentences:
    def __init__(self, ids: NDArray[np.int32]) -> None:
        self.ids = ids
        ends = np.flatnonzero(ids == END) + 1
        self.lengths = np.diff(ends, prepend=0)
        self.starts = ends - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def encode_file(cls, text: Path, encoder: Encoder, folder: Path | None) -> "Sentences":
        """The ids go to a nameless file in `folder`, which lives as long as it is mapped."""
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=folder) as file:
            file.writelines(map_blocks(partial(_pack, encoder=encoder), [text]))
            file.flush()
            return cls(np.memmap(file, np.int32, mode="r"))

    @classmethod
    def encode(cls, lines: list[str], encoder: Encoder) -> "Sentences":
        return cls(np.frombuffer(_pack(lines, encoder), np.int32))

    def padded(self, rows: NDArray[np.intp]) -> NDArray[np.int64]:
        """The sentences at `rows`, as [sentence, position]."""
        lengths = self.lengths[rows, None]
        positions = np.arange(lengths.max())
        ids = self.ids.take(self.starts[rows, None] + positions, mode="clip")
        return np.where(positions < lengths, ids, PAD).astype(np.int64)


def _pack(lines: list[str], encoder: Encoder) -> bytes:
    ids = chr(END).join([*map(encoder.encode_packed, lines), ""])
    return ids.encode("utf-32-le", "surrogatepass")

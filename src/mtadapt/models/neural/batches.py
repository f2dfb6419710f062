"""Batches of sentences of like length, under a budget of tokens."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mtadapt.base.lines import Bitext
from mtadapt.text.subwords import PAD
from mtadapt.text.tokens import Encoder, Sentences


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    target: Tensor  # [B, T]
    # Where the flattened target is not padding. Found on the host, so a GPU never waits for it.
    positions: Tensor

    def share(self, index: int, count: int) -> "Batch":
        """Every `count`th pair, from `index` on. If that is none, a pair that has no loss."""
        if count == 1:
            return self
        source, target = self.source[index::count], self.target[index::count]
        if not len(source):
            source, target = self.source[:1], torch.full_like(self.target[:1], PAD)
        positions = torch.arange(target.numel(), device=target.device)  # The loss skips padding.
        return Batch(source, target, positions)


class Pairs:
    """An encoded parallel corpus."""

    def __init__(self, source: Sentences, target: Sentences) -> None:
        self.source = source
        self.target = target
        self.lengths = np.maximum(source.lengths, target.lengths)
        self.target_tokens = len(target.ids)

    @classmethod
    def encode_files(
        cls, corpus: Bitext, vocabulary: tuple[Encoder, Encoder], folder: Path | None
    ) -> "Pairs":
        return cls(*map(Sentences.encode_file, corpus, vocabulary, repeat(folder)))

    def batches(
        self,
        budget: int,
        device: torch.device,
        shuffle: np.random.Generator | None = None,
        skip: int = 0,
    ) -> Iterator[Batch]:
        """Every pair once. The number of batches does not depend on `shuffle`."""
        groups = group_by_length(self.lengths, budget, shuffle)
        for rows in groups[skip:]:
            target = self.target.padded(rows)
            arrays = self.source.padded(rows), target, np.flatnonzero(target != PAD)
            yield Batch(*(torch.from_numpy(a).to(device, non_blocking=True) for a in arrays))


def group_by_length(
    lengths: NDArray[np.intp], budget: int, shuffle: np.random.Generator | None = None
) -> list[NDArray[np.intp]]:
    """Groups of rows that pad to at most `budget` tokens; a longer row is a group of its own."""
    order = shuffle.permutation(len(lengths)) if shuffle else np.arange(len(lengths))
    order = order[np.argsort(-lengths[order], kind="stable")]
    groups = []
    while len(order):
        size = max(1, budget // lengths[order[0]])
        groups.append(order[:size])
        order = order[size:]
    if shuffle:
        shuffle.shuffle(groups)
    return groups

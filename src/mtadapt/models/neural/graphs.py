"""Replay whole training updates as CUDA graphs, so that a GPU never waits for the time loop.

A graph has fixed shapes and addresses, so each batch is padded into the buffers of its bucket.
On a CPU the update is simply run on those buffers, which is how the tests cover the logic.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from mtadapt.models.neural.batches import Batch
from mtadapt.text.subwords import END, PAD


def bucket_length(length: int) -> int:
    """Round up by at most an eighth, which leaves few shapes and adds little padding."""
    step = 1 << max(0, length.bit_length() - 4)
    return -(-length // step) * step


@dataclass
class _Bucket:
    batch: Batch
    replay: Callable[[], Tensor] | None = None


class BucketedUpdate:
    """Wraps `update`, which must not wait for the device or branch on a tensor's value."""

    def __init__(self, update: Callable[[Batch], Tensor], batch_tokens: int) -> None:
        self.update = update
        self.batch_tokens = batch_tokens
        self.buckets: dict[int, _Bucket] = {}
        self.pool: Any = None  # Graphs run one at a time, so they can share their memory.

    def __call__(self, batch: Batch) -> Tensor:
        bucket = self._fill_bucket(batch)
        if not batch.source.is_cuda:
            return self.update(bucket.batch)
        if bucket.replay:
            return bucket.replay()
        # Capture runs nothing, and needs a real update on a side stream before it.
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            loss = self.update(bucket.batch)
        torch.cuda.current_stream().wait_stream(stream)
        bucket.replay = self._capture(bucket.batch)
        return loss

    def _fill_bucket(self, batch: Batch) -> _Bucket:
        length = bucket_length(max(batch.source.shape[1], batch.target.shape[1]))
        if length not in self.buckets:
            shortest = min(n for n in range(1, length + 1) if bucket_length(n) == length)
            empty = batch.source.new_empty(max(1, self.batch_tokens // shortest), length)
            everywhere = torch.arange(empty.numel(), device=empty.device)
            self.buckets[length] = _Bucket(Batch(empty, empty.clone(), everywhere))
        bucket = self.buckets[length]
        source, target, _ = bucket.batch
        source.fill_(PAD)
        source[:, 0] = END  # Spare rows need something to attend to. They have no loss.
        target.fill_(PAD)
        for buffer, tokens in ((source, batch.source), (target, batch.target)):
            buffer[: len(tokens), : tokens.shape[1]] = tokens
        return bucket

    def _capture(self, batch: Batch) -> Callable[[], Tensor]:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=self.pool):
            loss = self.update(batch)
        self.pool = graph.pool()

        def replay() -> Tensor:
            graph.replay()
            return loss.clone()

        return replay

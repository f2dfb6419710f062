"""Apply a function to blocks of a file's lines, on all the cores that the job may use."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mtadapt.progress import Progress

T = TypeVar("T")

_BLOCK_BYTES = 1 << 19
_BLOCKS_PER_WORKER = 4  # With less to do, a process is not worth starting.

_worker_function: Callable[[list[str]], Any]


class _Block(NamedTuple):
    path: Path
    start: int
    size: int

    def lines(self) -> list[str]:
        with self.path.open("rb") as file:
            file.seek(self.start)
            return file.read(self.size).decode().removesuffix("\n").split("\n")


def job_cores() -> int:
    """Snakemake tells each job its share of the machine through OpenMP's variable."""
    return int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)


def map_blocks(function: Callable[[list[str]], T], paths: Iterable[Path]) -> Iterator[T]:
    """The results in order. Each worker gets `function` once, so its caches stay warm."""
    blocks = [block for path in paths for block in _cut(path)]
    progress = Progress("bytes", sum(block.size for block in blocks))
    for block, result in zip(blocks, _map(function, blocks), strict=True):
        progress.advance(block.size)
        yield result


def _map(function: Callable[[list[str]], T], blocks: list[_Block]) -> Iterator[T]:
    workers = min(job_cores(), len(blocks) // _BLOCKS_PER_WORKER)
    if workers <= 1:
        yield from (function(block.lines()) for block in blocks)
    else:
        with ProcessPoolExecutor(workers, initializer=_adopt, initargs=(function,)) as pool:
            yield from pool.map(_apply, blocks)


def _cut(path: Path) -> Iterator[_Block]:
    size = path.stat().st_size
    with path.open("rb") as file:
        while (start := file.tell()) < size:
            file.seek(min(start + _BLOCK_BYTES, size))
            file.readline()
            yield _Block(path, start, file.tell() - start)


def _adopt(function: Callable[[list[str]], Any]) -> None:
    global _worker_function
    _worker_function = function


def _apply(block: _Block) -> Any:
    return _worker_function(block.lines())

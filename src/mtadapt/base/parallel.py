"""Spread Python work over the cores that the job may use."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mtadapt.base.progress import Progress

T = TypeVar("T")
Item = TypeVar("Item")

_BLOCK_BYTES = 1 << 19
_ITEMS_PER_WORKER = 4  # With less to do, a process is not worth starting.

_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]]  # v2, v1.

_worker_function: Callable[[Any], Any]


class _Block(NamedTuple):
    path: Path
    start: int
    size: int


def job_cores() -> int:
    """Snakemake tells each job its share of the machine through OpenMP's variable."""
    share = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    return max(1, min(int(share), usable_cores())) if share.isdigit() else usable_cores()


def usable_cores() -> int:
    """Those that this process may run on, and that its container's quota pays for."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # No such file, or a quota of "max".
            quota, period = map(int, " ".join((_CGROUP / n).read_text() for n in names).split())
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


def map_in_processes(function: Callable[[Item], T], items: Sequence[Item]) -> Iterator[T]:
    """The results in order. Each worker gets `function` once, so its caches stay warm."""
    workers = min(job_cores(), len(items) // _ITEMS_PER_WORKER)
    if workers <= 1:
        yield from map(function, items)
    else:
        with ProcessPoolExecutor(workers, initializer=_adopt, initargs=(function,)) as pool:
            yield from pool.map(_apply, items)


def map_blocks(function: Callable[[list[str]], T], paths: Iterable[Path]) -> Iterator[T]:
    """Apply `function` to the files' lines, a block at a time. Workers read their own blocks."""
    blocks = [block for path in paths for block in _cut(path)]
    progress = Progress("bytes", sum(block.size for block in blocks))
    results = map_in_processes(partial(_read_and_apply, function), blocks)
    for block, result in zip(blocks, results, strict=True):
        progress.advance(block.size)
        yield result


def _read_and_apply(function: Callable[[list[str]], T], block: _Block) -> T:
    with block.path.open("rb") as file:
        file.seek(block.start)
        return function(file.read(block.size).decode().removesuffix("\n").split("\n"))


def _cut(path: Path) -> Iterator[_Block]:
    size = path.stat().st_size
    with path.open("rb") as file:
        while (start := file.tell()) < size:
            file.seek(min(start + _BLOCK_BYTES, size))
            file.readline()
            yield _Block(path, start, file.tell() - start)


def _adopt(function: Callable[[Any], Any]) -> None:
    global _worker_function
    _worker_function = function


def _apply(item: Any) -> Any:
    return _worker_function(item)

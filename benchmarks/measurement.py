"""One measurement, taken in a fresh process so that its peak memory is its own."""

import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")

REPEATS = 3


class Measurement(NamedTuple):
    name: str
    value: float
    peak_mb: int | None = None


def seconds(action: Callable[[], object]) -> float:
    return timed(action)[1]


def least_seconds(action: Callable[[], object]) -> float:
    return min(seconds(action) for _ in range(REPEATS))


def timed(action: Callable[..., T], *arguments: object, **options: object) -> tuple[T, float]:
    """The result of the call, and its seconds."""
    started = time.perf_counter()
    return action(*arguments, **options), time.perf_counter() - started


def isolated(name: str, function: Callable[..., float], *arguments: object) -> Measurement:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return Measurement(name, *pool.submit(_with_peak_memory, function, *arguments).result())


def _with_peak_memory(
    function: Callable[..., float], *arguments: object
) -> tuple[float, int | None]:
    multiprocessing.set_start_method(None, force=True)  # The default, as in a real job.
    value = function(*arguments)
    status = Path("/proc/self/status")  # getrusage would include the parent's peak.
    if not status.exists():
        return value, None
    return value, int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) // 1024

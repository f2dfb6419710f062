"""One measurement, taken in a fresh process so that its peak memory is its own."""

import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple


class Measurement(NamedTuple):
    name: str
    value: float
    peak_mb: int | None = None


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def isolated(name: str, function: Callable[..., float], *arguments: object) -> Measurement:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return Measurement(name, *pool.submit(_with_peak_memory, function, *arguments).result())


def _with_peak_memory(
    function: Callable[..., float], *arguments: object
) -> tuple[float, int | None]:
    value = function(*arguments)
    status = Path("/proc/self/status")  # getrusage would include the parent's peak.
    if not status.exists():
        return value, None
    return value, int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) // 1024

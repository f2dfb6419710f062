"""Costly results, and the state of unfinished ones, under a fingerprint of what they come from.

Snakemake deletes a job's outputs when it starts or fails, so nothing here is an output.
"""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote
from uuid import uuid4

from filelock import FileLock, Timeout
from xxhash import xxh3_128

from mtadapt.base.files import Files, atomically, copy, digest, each_path, remove
from mtadapt.base.lines import write_lines

FOLDER = ".store"  # Within an experiment's results.
_FORCED = "forced"


def label_of(rule: str, wildcards: Iterable[str]) -> str:
    """What logs and the store call a job."""
    return " ".join([rule, *wildcards])


def force(store: Path, jobs: Iterable[str]) -> None:
    """Have these jobs, and no others, start from nothing when they next run."""
    remove(store / _FORCED)
    for job in jobs:
        write_lines(store / _FORCED / _file_name(job), [])


def _file_name(job: str) -> str:
    return quote(job, safe=" +")


def fingerprint(stage: object, inputs: Files, settings: Mapping[str, Any]) -> str:
    contents = {name: list(map(digest, each_path({name: inputs[name]}))) for name in inputs}
    origin = json.dumps([stage, contents, settings], sort_keys=True)
    return xxh3_128(origin.encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Entry:
    folder: Path

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch"

    @property
    def is_finished(self) -> bool:
        return (self.folder / "result").exists()

    @property
    def megabytes(self) -> float:
        return sum(path.stat().st_size for path in self.folder.rglob("*")) / 1e6

    @contextmanager
    def use(self, job: str) -> Iterator[None]:
        """Wait for any other job that has the entry, then record that this one used it."""
        with FileLock(self.folder / "lock"):
            (self.folder / f"{_file_name(job)}.job").touch()
            if (demand := self.folder.parent / _FORCED / _file_name(job)).exists():
                self._clear()
                demand.unlink()
            yield

    def _clear(self) -> None:
        remove(self.scratch)
        if self.is_finished:  # Moved first, so that a result that is half gone never passes.
            remove((self.folder / "result").rename(self.folder / uuid4().hex))

    def keep(self, outputs: Sequence[Path]) -> None:
        with atomically(self.folder / "result") as result:
            result.mkdir()
            for index, output in enumerate(outputs):
                copy(output, result / str(index))
        remove(self.scratch)

    def restore(self, outputs: Sequence[Path]) -> None:
        for index, output in enumerate(outputs):
            copy(self.folder / "result" / str(index), output)

    def discard(self) -> bool:
        """Delete the entry, unless a job has it."""
        try:
            with FileLock(self.folder / "lock", blocking=False):
                # Renamed first, so that a result that is half gone never passes for whole.
                doomed = self.folder.rename(self.folder.with_suffix(".discarded"))
        except Timeout:
            return False
        remove(doomed)
        return True


class _Use(NamedTuple):
    job: str
    time: float
    entry: Entry


def listing(store: Path) -> Iterator[str]:
    uses = _uses(store)
    current, width = _current(uses), max((len(use.job) for use in uses), default=0)
    for job, used, entry in uses:
        if entry in current:
            state = "current" if entry.is_finished else "unfinished"
        else:
            state = "superseded"
        date = time.strftime("%Y-%m-%d %H:%M", time.localtime(used))
        yield f"{job:{width}}  {date}  {entry.megabytes:8,.1f} MB  {entry.folder.name}  {state}"


def prune(store: Path) -> float:
    """Discard the entries that no job used last. Gives the megabytes freed."""
    uses = _uses(store)
    sizes = {entry: entry.megabytes for entry in {use.entry for use in uses} - _current(uses)}
    return sum(size for entry, size in sizes.items() if entry.discard())


def _uses(store: Path) -> list[_Use]:
    marks = store.glob("*/*.job")
    found = (_Use(unquote(mark.stem), mark.stat().st_mtime, Entry(mark.parent)) for mark in marks)
    return sorted(found, key=lambda use: use[:2])


def _current(uses: list[_Use]) -> set[Entry]:
    return set({use.job: use.entry for use in uses}.values())

"""What jobs ask of a machine or a cluster. None of it decides a result."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mtadapt.base.parallel import usable_cores
from mtadapt.pipeline.gpus import visible_gpus

_CLUSTER_CORES = 8
_BYTES_PER_CORE = 4_000_000


class Machine(NamedTuple):
    cores: int
    gpus: int
    job_threads: int
    training_threads: int
    training_gpus: int

    @classmethod
    def cluster(cls, gpus: int) -> "Machine":
        return cls(_CLUSTER_CORES, gpus, _CLUSTER_CORES, _CLUSTER_CORES, gpus)

    @classmethod
    def local(cls, cores: int, gpus: int, networks: int) -> "Machine":
        """Never more than the machine has, whatever is asked for."""
        cores, present = min(cores, usable_cores()), len(visible_gpus())
        # Small networks train faster side by side than in turn with more threads.
        return cls(
            cores, present, max(1, cores // 2), max(1, cores // networks), min(gpus, present)
        )

    @property
    def search_gpus(self) -> int:
        return min(1, self.training_gpus)

    def threads_for(self, files: Iterable[str]) -> int:
        """Few for little text, so that small jobs run side by side."""
        size = sum(path.stat().st_size for path in map(Path, files) if path.exists())
        return min(self.cores, 1 + size // _BYTES_PER_CORE)

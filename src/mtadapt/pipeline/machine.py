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
    training_gpus: int
    job_threads: int = _CLUSTER_CORES
    training_threads: int = _CLUSTER_CORES  # For a network that starts from nothing.
    adapting_threads: int = _CLUSTER_CORES  # For the chain of jobs that leads to the best model.

    @classmethod
    def cluster(cls, gpus: int) -> "Machine":
        return cls(_CLUSTER_CORES, gpus, gpus)

    @classmethod
    def local(cls, cores: int, gpus: int, networks: int) -> "Machine":
        """Never more than the machine has. `networks` is how many general ones are trained."""
        cores, present = min(cores, usable_cores()), len(visible_gpus())
        half = max(1, cores // 2)
        return cls(
            cores,
            present,
            training_gpus=min(gpus, present),
            job_threads=half,
            # Small networks train faster side by side than in turn with more threads.
            training_threads=max(1, cores // max(1, networks)),
            # Without them, there is little to run beside that chain.
            adapting_threads=half if networks else cores,
        )

    @property
    def search_gpus(self) -> int:
        return min(1, self.training_gpus)

    def threads_for(self, files: Iterable[str]) -> int:
        """Few for little text, so that small jobs run side by side."""
        size = sum(path.stat().st_size for path in map(Path, files) if path.exists())
        return min(self.cores, 1 + size // _BYTES_PER_CORE)

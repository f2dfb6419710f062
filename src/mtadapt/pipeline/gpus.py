"""Give jobs that share a machine different GPUs. Nothing here imports PyTorch."""

import getpass
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock, Timeout

_VISIBLE = "CUDA_VISIBLE_DEVICES"


def visible_gpus() -> list[str]:
    if _VISIBLE in os.environ:
        return [gpu for gpu in os.environ[_VISIBLE].split(",") if gpu not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True)
    return [] if answer.returncode else answer.stdout.split()


@contextmanager
def claim_gpus(count: int) -> Iterator[list[str]]:
    """Wait for `count` GPUs, or all that there are, and hide the others from this process."""
    gpus = visible_gpus() if count else []
    # SLURM numbers the GPUs of each of its jobs from zero.
    prefix = f"mtadapt-{getpass.getuser()}-{os.environ.get('SLURM_JOB_ID', '')}"
    while True:
        with ExitStack() as locks:
            claimed: list[str] = []
            for gpu in gpus:
                if len(claimed) < count:
                    with suppress(Timeout):
                        path = Path(gettempdir(), f"{prefix}-{gpu.replace('/', '-')}.lock")
                        locks.enter_context(FileLock(path, blocking=False))
                        claimed.append(gpu)
            if len(claimed) == min(count, len(gpus)):
                os.environ[_VISIBLE] = ",".join(claimed)
                yield claimed
                return
        time.sleep(1)

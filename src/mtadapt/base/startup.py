"""What a process that mtadapt owns does first."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Importing PyTorch and reading corpora make millions of objects, and none is garbage."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # Nor is there anything to gain from a collection at the end.

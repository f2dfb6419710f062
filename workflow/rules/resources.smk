# What jobs ask of a machine or a cluster. None of it decides a result.

import joblib
from filelock import FileLock, Timeout

from mtadapt.pipeline.gpus import visible_gpus

CORES = workflow.resource_settings.cores or 1
if workflow.resource_settings.nodes is not None or workflow.remote_exec:
    CORES = TRAINING_THREADS = JOB_THREADS = 8
    TRAINING_GPUS = experiment.hardware.gpus
else:
    # Never plan for more than the machine has, whatever --cores says.
    CORES, GPUS = min(CORES, joblib.cpu_count()), len(visible_gpus())
    workflow.register_resource("_cores", CORES)
    workflow.register_resource("gpu", GPUS)
    # Small networks train faster side by side than in turn with more threads.
    TRAINING_THREADS, JOB_THREADS = max(1, CORES // len(MEMBERS)), max(1, CORES // 2)
    TRAINING_GPUS = min(experiment.hardware.gpus, GPUS)
SEARCH_GPUS = min(1, TRAINING_GPUS)


def threads_for_size(wildcards, input):
    """A core for every 4 MB of text, so that small jobs run side by side."""
    size = sum(os.path.getsize(path) for path in input if os.path.exists(path))
    return min(CORES, 1 + size // 4_000_000)


# Unlike Snakemake's own lock, this one ends with its process, so a killed run can be restarted.
RUN_LOCK = FileLock(results(".lock"), blocking=False)


def lock_results():
    try:
        RUN_LOCK.acquire()
    except Timeout:
        sys.exit(f"Another run is writing to {experiment.results}; wait for it to end.")

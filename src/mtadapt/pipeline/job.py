"""Run one library function as a job: typed arguments, a log, and errors of one sentence."""

import inspect
import json
import logging
import os
import subprocess
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from filelock import FileLock
from pydantic import validate_call

from mtadapt.base.errors import InputError
from mtadapt.base.files import Files, each_path, staged
from mtadapt.base.startup import collect_garbage_rarely
from mtadapt.config.experiment import Experiment
from mtadapt.pipeline.gpus import claim_gpus
from mtadapt.pipeline.stages import Stage
from mtadapt.pipeline.store import FOLDER, Entry, fingerprint, label_of

log = logging.getLogger("mtadapt")


@dataclass
class Job:
    stage: Stage  # Its function takes the next three by name.
    inputs: Files
    outputs: Files
    settings: Mapping[str, Any]
    label: str
    log_file: Path
    store: Path
    gpus: int = 0
    news: str | None = None  # What to tell the user when it is done.

    @classmethod
    def of(cls, job: Any) -> Self:
        """From the object that Snakemake gives a script."""
        settings = dict(job.params.items())
        stage, news = settings.pop("stage"), settings.pop("news", None)
        settings.pop("digests", None)  # They are there to make Snakemake notice a change.
        files = dict(job.input.items()), dict(job.output.items())
        label, gpus = label_of(job.rule, job.wildcards), job.resources.get("gpu", 0)
        store = Path(Experiment.parse(job.config).results, FOLDER)
        return cls(stage, *files, settings, label, Path(job.log[0]), store, gpus, news)

    def run(self) -> None:
        collect_garbage_rarely()
        # A killed workflow can leave this same job running.
        lock = FileLock(self.log_file.with_name(f".{self.log_file.stem}.lock"))
        with lock, _reporting(self.label, self.log_file):
            with staged(self.outputs) as outputs:
                (self._reuse_or_call if self.stage.is_kept else self._call)(outputs)
            if self.news:
                log.info("%s", self.news)

    def _reuse_or_call(self, outputs: Files) -> None:
        entry = Entry(self.store / fingerprint(self.stage[:2], self.inputs, self.settings))
        with entry.use(self.label):
            if entry.is_finished:
                log.info("Reusing the result kept in %s", entry.folder)
                entry.restore(each_path(outputs))
            else:
                self._call({**outputs, "scratch": str(entry.scratch)})
                entry.keep(each_path(outputs))

    def _call(self, outputs: Files) -> None:
        arguments = {**self.inputs, **outputs, **self.settings}
        with claim_gpus(self.gpus):
            if self.gpus <= 1:
                _call(self.stage, arguments)
                return
            torchrun = ["-m", "torch.distributed.run", "--standalone"]
            worker = [f"--nproc-per-node={self.gpus}", "-m", __name__]
            task = json.dumps([self.stage, arguments, self.label, str(self.log_file)])
            if subprocess.run([sys.executable, *torchrun, *worker, task]).returncode:
                raise InputError("A training process failed.")


def _call(stage: Stage, arguments: Mapping[str, Any]) -> None:
    function = stage.load()
    can_resume = "scratch" in inspect.signature(function).parameters
    validate_call(function)(**{k: v for k, v in arguments.items() if can_resume or k != "scratch"})


@contextmanager
def _reporting(label: str, log_file: Path, level: int = logging.INFO) -> Iterator[None]:
    to_terminal, to_file = logging.StreamHandler(), logging.FileHandler(log_file, "a", "utf-8")
    to_terminal.setFormatter(logging.Formatter(f"[{label}] %(message)s"))
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.setLevel(level)
    log.handlers, log.propagate = [to_terminal, to_file], False
    try:
        yield
    except (InputError, OSError) as error:
        log.error("%s", error)
        sys.exit(1)
    except Exception:
        log.error("%s", traceback.format_exc())
        sys.exit(1)
    log.handlers = [to_file]
    log.info("Finished")


def _work_under_torchrun(stage: Stage, arguments: Mapping[str, Any], label: str, path: str) -> None:
    from mtadapt.models.neural.hardware import process_group

    level = logging.INFO if os.environ["RANK"] == "0" else logging.ERROR
    with _reporting(label, Path(path), level), process_group():
        _call(stage, arguments)


if __name__ == "__main__":
    stage_fields, *task = json.loads(sys.argv[1])
    _work_under_torchrun(Stage(*stage_fields), *task)

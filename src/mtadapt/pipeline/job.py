"""Run one library function as a job: typed arguments, a log, and errors of one sentence."""

import inspect
import json
import logging
import os
import pkgutil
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
from mtadapt.pipeline.gpus import claim_gpus
from mtadapt.pipeline.store import Entry, fingerprint

log = logging.getLogger("mtadapt")


@dataclass
class Job:
    stage: str  # As `module:function` within mtadapt. It takes the next three by name.
    inputs: Files
    outputs: Files
    settings: Mapping[str, Any]
    label: str
    log_file: Path
    store: Path | None = None  # With one, the result is kept, and a `scratch` folder lasts.
    gpus: int = 0

    @classmethod
    def of(cls, job: Any) -> Self:
        """From the object that Snakemake gives a script."""
        settings = dict(job.params.items())
        stage, store = settings.pop("stage"), settings.pop("store", None)
        settings.pop("digests", None)  # They are there to make Snakemake notice a change.
        files = dict(job.input.items()), dict(job.output.items())
        label, gpus = " ".join([job.rule, *job.wildcards]), job.resources.get("gpu", 0)
        return cls(stage, *files, settings, label, Path(job.log[0]), store and Path(store), gpus)

    def run(self) -> None:
        collect_garbage_rarely()
        # A killed workflow can leave this same job running.
        lock = FileLock(self.log_file.with_name(f".{self.log_file.stem}.lock"))
        with lock, _reporting(self.label, self.log_file), staged(self.outputs) as outputs:
            arguments = {**self.inputs, **outputs, **self.settings}
            if self.store is None:
                self._call(arguments)
                return
            entry = Entry(self.store / fingerprint(self.stage, self.inputs, self.settings))
            with entry.use(self.label):
                if entry.is_finished:
                    log.info("Reusing the result kept in %s", entry.folder)
                    entry.restore(each_path(outputs))
                else:
                    self._call(arguments | {"scratch": str(entry.scratch)})
                    entry.keep(each_path(outputs))

    def _call(self, arguments: Mapping[str, Any]) -> None:
        with claim_gpus(self.gpus):
            if self.gpus <= 1:
                _call(self.stage, arguments)
                return
            torchrun = ["-m", "torch.distributed.run", "--standalone"]
            worker = [f"--nproc-per-node={self.gpus}", "-m", __name__]
            task = json.dumps([self.stage, arguments, self.label, str(self.log_file)])
            if subprocess.run([sys.executable, *torchrun, *worker, task]).returncode:
                raise InputError("A training process failed.")


def _call(stage: str, arguments: Mapping[str, Any]) -> None:
    function = pkgutil.resolve_name(f"mtadapt.{stage}")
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


def _work_under_torchrun(stage: str, arguments: Mapping[str, Any], label: str, path: str) -> None:
    from mtadapt.models.neural.hardware import process_group

    level = logging.INFO if os.environ["RANK"] == "0" else logging.ERROR
    with _reporting(label, Path(path), level), process_group():
        _call(stage, arguments)


if __name__ == "__main__":
    _work_under_torchrun(*json.loads(sys.argv[1]))

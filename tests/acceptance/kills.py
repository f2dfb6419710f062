"""SIGKILL the tiny experiment at random moments, restart it, and expect the unbroken report.

PYTHONPATH=tests python tests/acceptance/kills.py [RUNS [KILLS_IN_EACH]]
"""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from conftest import ROOT
from test_workflow import REPORT, make_experiment

SECONDS_TO_START = 2


def report_after(kills):
    """Each of `kills` is how many seconds an attempt gets."""
    command = [Path(sys.executable).with_name("snakemake"), REPORT, "-s", ROOT / "Snakefile"]
    command += ["--configfile", "tiny.yaml", "--cores", "2", "--quiet"]
    with TemporaryDirectory() as folder:
        make_experiment(Path(folder))
        for seconds in kills:
            run = subprocess.Popen(command, cwd=folder, start_new_session=True)
            time.sleep(seconds)
            assert run.poll() is None, "The run ended before it could be killed."
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()
        subprocess.run(command, cwd=folder, check=True)
        return Path(folder, REPORT).read_text()


def main(runs=4, kills=5):
    started = time.monotonic()
    unbroken, rng = report_after([]), random.Random(0)
    longest = 1.5 * (time.monotonic() - started) / (kills + 1)
    for _ in range(runs):
        moments = [SECONDS_TO_START + rng.uniform(0, longest) for _ in range(kills)]
        assert report_after(moments) == unbroken, moments
    print(f"Passed, with {runs * kills} kills.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

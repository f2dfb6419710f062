"""SIGKILL the tiny experiment at random moments, restart it, and expect the unbroken report.

PYTHONPATH=tests python tests/acceptance/kills.py [KILLS]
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


def run_to_end(seconds_allowed):
    """The report, and how many attempts were killed for outlasting `seconds_allowed()`."""
    command = [Path(sys.executable).with_name("snakemake"), REPORT, "-s", ROOT / "Snakefile"]
    command += ["--configfile", "tiny.yaml", "--cores", "2", "--quiet"]
    with TemporaryDirectory() as folder:
        make_experiment(Path(folder))
        kills = 0
        while True:
            run = subprocess.Popen(command, cwd=folder, start_new_session=True)
            try:
                assert run.wait(seconds_allowed()) == 0, "A restart failed."
                return Path(folder, REPORT).read_text(), kills
            except subprocess.TimeoutExpired:
                os.killpg(run.pid, signal.SIGKILL)
                run.wait()
                kills += 1


def main(wanted=20):
    started = time.monotonic()
    unbroken, _ = run_to_end(lambda: None)
    longest, rng, done = (time.monotonic() - started) / 3, random.Random(0), 0
    while done < wanted:
        report, kills = run_to_end(lambda: SECONDS_TO_START + rng.uniform(0, longest))
        assert report == unbroken, report
        done += kills
    print(f"Passed, with {done} kills.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

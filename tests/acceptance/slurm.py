"""The tiny experiment through the SLURM profile, with a training job cancelled. See slurm.sh."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import yaml
from conftest import ROOT
from test_workflow import REPORT, make_experiment

# The plugin's docs ("GPU Jobs") turn the resource `gpu=N` into `--gpus=N`.
GPUS = dict.fromkeys(["train", "fine_tune", "adapt"], "2")
GPUS |= dict.fromkeys(["translate", "translate_selection", "translate_guide", "combine"], "1")


def main(folder):
    config = make_experiment(folder)
    config["ensemble"] = {"members": 1}
    config["hardware"] = {"gpus": 2}
    del config["domains"]["shop"]["memory"]
    (folder / "tiny.yaml").write_text(yaml.safe_dump(config))
    calls = record_sbatch(folder)

    command = [Path(sys.executable).with_name("snakemake"), REPORT, "-s", ROOT / "Snakefile"]
    command += ["--configfile", "tiny.yaml", "--profile", ROOT / "workflow/profiles/slurm"]
    command += ["--max-threads=1", "--seconds-between-status-checks=1"]
    command += ["--slurm-init-seconds-before-status-checks=2", "--slurm-status-command=squeue"]
    run = subprocess.Popen(command, cwd=folder)
    log = folder / "results/logs/general/train-1.log"
    while not (log.exists() and "Update" in log.read_text()):
        assert run.poll() is None
        time.sleep(0.1)
    jobs = subprocess.check_output(["squeue", "--noheader", "--format=%i %k"], text=True)
    subprocess.run(["scancel", re.search(r"(\d+) rule_train_wildcards", jobs)[1]], check=True)
    assert run.wait() == 0

    resumed_at = int(re.findall(r"from update (\d+)", log.read_text())[-1])
    assert resumed_at > 0
    bleu = pd.read_csv(folder / REPORT, sep="\t", index_col="system").bleu
    assert bleu["adapted"] > bleu["nmt+limit"] + 15
    for call in calls.read_text().splitlines():
        rule, wildcards = re.search(r"rule_(\w+?)(?:_wildcards(\S*))? ", call).groups("")
        expected = [GPUS[rule]] if rule in GPUS and "phrase" not in wildcards else []
        assert re.findall(r"--gpus=(\S+)", call) == expected, call
        assert "--nodes=1" in call and "--mem " in call and " -t " in call, call
    print(f"Passed. The cancelled job resumed from update {resumed_at}.")


def record_sbatch(folder):
    (folder / "bin").mkdir()
    wrapper = folder / "bin/sbatch"
    record = f"""printf '%s\\n' "$(echo "$*" | tr '\\n' ' ')" >>{folder}/calls"""
    wrapper.write_text(f'#!/bin/sh\n{record}\nexec {shutil.which("sbatch")} "$@"\n')
    wrapper.chmod(0o755)
    os.environ["PATH"] = f"{wrapper.parent}:{os.environ['PATH']}"
    return folder / "calls"


if __name__ == "__main__":
    main(Path(sys.argv[1]))

# The validated config, and the names of the files that stages share.

import os
import sys
import time

import joblib

from mtadapt.config.experiment import Experiment
from mtadapt.errors import InputError

try:
    experiment = Experiment.parse(config)
except InputError as error:
    sys.exit(str(error))

STARTED = time.time()
STAGE = "../scripts/stage.py"
ENVIRONMENT = "../../envs/mtadapt.yaml"
MEMBERS = list(range(1, experiment.ensemble.members + 1))

# On one machine, never plan for more cores than it has, whatever --cores says.
CORES = workflow.resource_settings.cores or 1
if workflow.resource_settings.nodes is None and workflow.resource_settings.cores:
    CORES = min(CORES, joblib.cpu_count())
    workflow.register_resource("_cores", CORES)
# Small networks train faster side by side than in turn with more threads.
MEMBER_THREADS = max(1, CORES // len(MEMBERS))


wildcard_constraints:
    domain="|".join(experiment.domains),
    owner="|".join(["general", *experiment.domains]),
    section="|".join(["general", "pool", *experiment.domains]),
    set="[a-z]+[0-9]*",
    side="source|target",
    member=r"\d+",


def results(path):
    return os.path.normpath(os.path.join(experiment.results, path))


def log_file(name):
    return results(f"logs/{name}.log")


def bitext(folder):
    """The two sides of a set. The target side of a scored set is its reference."""
    target = "reference" if os.path.basename(folder) in ("dev", "test") else "target"
    return [results(f"{folder}/source.txt"), results(f"{folder}/{target}.txt")]


def tokens(folder):
    return [results(f"{folder}/{side}.tokens") for side in ("source", "target")]


def held_out(domain):
    """All the text that a domain's report scores."""
    folders = [f"{owner}/{split}" for owner in (domain, "general") for split in ("dev", "test")]
    return [path for folder in folders for path in bitext(folder)]


def general_model(member):
    return results(f"general/models/{member}")


def domain_model(domain, name):
    return results(f"{domain}/models/{name}")


def seed_of(wildcards):
    return experiment.ensemble.seed + int(wildcards.member) - 1


def threads_for_size(wildcards, input):
    """A core for every 4 MB of text, so that small jobs run side by side."""
    size = sum(os.path.getsize(path) for path in input if os.path.exists(path))
    return min(CORES, 1 + size // 4_000_000)

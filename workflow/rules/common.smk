# The validated config, and the names of the files that stages share.

import os
import sys
import time

from mtadapt import project
from mtadapt.config.experiment import Experiment
from mtadapt.base.errors import InputError
from mtadapt.pipeline import store

try:
    experiment = Experiment.parse(config)
except InputError as error:
    sys.exit(str(error))

STARTED = time.time()
STAGE = "../scripts/stage.py"
ENVIRONMENT = "../../envs/mtadapt.yaml"
os.environ.update(MTADAPT_PACKAGE=str(project.PACKAGE), MTADAPT_PIPELINE=str(project.PIPELINE))
PRETRAINED = experiment.general.model is not None
MEMBERS = [1] if PRETRAINED else list(range(1, experiment.ensemble.members + 1))
# Never `decoding`, so that a change to that retrains nothing. None is the model's own search.
SYNTHESIS_SEARCH = {"beam_size": experiment.adaptation.beam_size} if PRETRAINED else None
REPORTED = list(experiment.domains) or ["general"]


wildcard_constraints:
    domain="|".join(experiment.domains) or "(?!)",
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


def held_out(domain):
    """All the text that a domain's report scores."""
    folders = [f"{owner}/{split}" for owner in (domain, "general") for split in ("dev", "test")]
    return [path for folder in folders for path in bitext(folder)]


def general_model(member):
    return results(f"general/models/{member}")


def domain_model(domain, name):
    return results(f"{domain}/models/{name}")


def language_pair(is_reversed):
    codes = experiment.languages.codes
    return dict(zip(("source", "target"), codes[::-1] if is_reversed else codes))


def seed_of(wildcards):
    return experiment.ensemble.seed + int(wildcards.member) - 1


STORE = results(store.FOLDER)

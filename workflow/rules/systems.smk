# The systems that a report compares.

from typing import NamedTuple


class System(NamedTuple):
    is_ensemble: bool = False
    is_tuned: bool = False
    is_limited: bool = False


SYSTEMS = {
    "nmt": System(),
    "nmt+limit": System(is_limited=True),
    "ensemble": System(is_ensemble=True),
    "nmt+synthetic": System(is_tuned=True),
    "ensemble+synthetic": System(is_ensemble=True, is_tuned=True),
}
SINGLE_SYSTEMS = [name for name, system in SYSTEMS.items() if not system.is_ensemble]
REPORTED_SYSTEMS = list(SYSTEMS) if len(MEMBERS) > 1 else SINGLE_SYSTEMS


def models_of(name, domain):
    system = SYSTEMS[name]
    members = MEMBERS if system.is_ensemble else MEMBERS[:1]
    return [tuned_model(domain, m) if system.is_tuned else general_model(m) for m in members]


def search_of(name):
    return experiment.decoding.model_dump(
        exclude=None if SYSTEMS[name].is_limited else {"length_limit"}
    )


def source_of(wildcards):
    folder = "general/test" if wildcards.set == "general" else f"{wildcards.owner}/{wildcards.set}"
    return results(f"{folder}/source.txt")


def general_translations(wildcards):
    """Each system's translation of the general test set. Domains share the untuned ones."""
    folders = {True: f"{wildcards.domain}/general", False: "general/test"}
    return [
        results("general/test/reference.txt"),
        *(results(f"{folders[SYSTEMS[name].is_tuned]}/{name}.txt") for name in REPORTED_SYSTEMS),
    ]


def translations(folder, systems):
    return [results(f"{folder}/{name}.txt") for name in systems]

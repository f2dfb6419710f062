# The systems that a report compares.

from typing import NamedTuple


class System(NamedTuple):
    models: list
    is_tuned: bool = False  # Whether its models are a domain's own.
    is_limited: bool = False
    is_neural: bool = True


SYSTEMS = {
    "nmt": System(MEMBERS[:1]),
    "nmt+limit": System(MEMBERS[:1], is_limited=True),
    "ensemble": System(MEMBERS),
    "nmt+synthetic": System(MEMBERS[:1], is_tuned=True),
    "ensemble+synthetic": System(MEMBERS, is_tuned=True),
    "adapted": System(["adapted"], is_tuned=True, is_limited=True),
    "adapted+memory": System(["supervised"], is_tuned=True, is_limited=True),
    "phrase": System(["phrase"], is_neural=False),
    "phrase+domain": System(["phrase+domain"], is_tuned=True, is_neural=False),
}


def systems_of(domain):
    absent = {"ensemble", "ensemble+synthetic"} if len(MEMBERS) == 1 else set()
    if PRETRAINED:
        absent |= {"nmt+limit", "phrase+domain"}
    if not (experiment.phrase.enabled and experiment.general.train):
        absent.add("phrase")
    if domain == "general":
        absent |= {name for name, system in SYSTEMS.items() if system.is_tuned}
    elif not experiment.domains[domain].memory:
        absent.add("adapted+memory")
    return [name for name in SYSTEMS if name not in absent]


def single_networks_of(domain):
    return [n for n in systems_of(domain) if SYSTEMS[n].is_neural and len(SYSTEMS[n].models) == 1]


def models_of(name, domain):
    system = SYSTEMS[name]
    return [domain_model(domain, m) if system.is_tuned else general_model(m) for m in system.models]


def search_of(name):
    if not SYSTEMS[name].is_neural:
        return None
    # The tighter limit assumes our own subwords.
    is_limited = SYSTEMS[name].is_limited and not PRETRAINED
    return experiment.decoding.model_dump(
        exclude=None if is_limited else {"length_limit", "length_slack"}
    )


def source_of(wildcards):
    folder = "general/test" if wildcards.set == "general" else f"{wildcards.owner}/{wildcards.set}"
    return results(f"{folder}/source.txt")


def translations(folder, systems):
    return [results(f"{folder}/{name}.txt") for name in systems]

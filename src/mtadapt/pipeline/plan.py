"""Which systems an experiment has, and what each is made from."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Domain
from mtadapt.config.experiment import Experiment
from mtadapt.pipeline.general import GeneralPlan
from mtadapt.pipeline.paths import GENERAL
from mtadapt.pipeline.systems import SYSTEMS, Has, System, systems_with
from mtadapt.pipeline.teaching import Inputs, Teaching


class Plan:
    """Indexed by a domain's name, or by `general` for the systems that all domains share."""

    def __init__(self, experiment: Experiment) -> None:
        self.general = GeneralPlan(experiment)
        self.owners = {n: DomainPlan(self.general, n) for n in (GENERAL, *experiment.domains)}
        self.reported = list(experiment.domains) or [GENERAL]

    def __getitem__(self, owner: str) -> "DomainPlan":
        return self.owners[owner]

    @property
    def systems(self) -> list[System]:
        return [system for owner in self.owners.values() for system in owner.systems.values()]

    @property
    def outside_systems(self) -> list[str]:
        return [name for owner in self.owners.values() for name in owner.settings.outside_systems]


class DomainPlan:
    def __init__(self, general: GeneralPlan, name: str) -> None:
        self.general, self.paths, self.name = general, general.paths, name
        self.experiment = general.experiment
        self.settings = self.experiment.domains.get(name, Domain())
        self.has = general.has
        if self.settings.memory:
            self.has |= Has.MEMORY
        if self._adapts_to_text():
            self.has |= Has.TEXT
        self.has_dev = bool(self.settings.dev) or name == GENERAL
        self.has_test = bool(self.settings.test) or name == GENERAL
        self.systems = systems_with(self.has)
        for taken in self.settings.outside_systems.keys() & {system.name for system in SYSTEMS}:
            raise InputError(
                f"The config is wrong at `domains.{name}.outside_systems`: the report uses the "
                f"name `{taken}`, so an outside system cannot."
            )

    def _adapts_to_text(self) -> bool:
        if self.name == GENERAL or Has.GENERAL_MODEL not in self.has:
            return False
        # A pretrained model would take hours over a memory's sides, which it can learn as pairs.
        has_pool = any(map(self.general.pool_parts, ("source", "target")))
        return Has.OWN_MODEL in self.has or has_pool or bool(self.settings.sample)

    @cached_property
    def teaching(self) -> Teaching:
        return Teaching(self.general, self.name)

    @property
    def held_out(self) -> list[str]:
        """All the text that the report scores."""
        return self.paths.scored(self.name, GENERAL)

    @property
    def own_dev(self) -> list[str]:
        return self.paths.bitext(f"{self.name}/dev") if self.has_dev else []

    @property
    def dev(self) -> Inputs:
        """The domain's dev set, or its copy of the general one, or nothing."""
        has_any = self.has_dev or self.experiment.general.has("dev")
        return present(dev=self.paths.bitext(f"{self.name}/dev") if has_any else [])

    def owner(self, system: str) -> str:
        return GENERAL if self.systems[system].is_general else self.name

    def models(self, system: str) -> list[str]:
        found = self.systems[system]
        names = self.general.members if found.is_ensemble else [found.model or system]
        return [self.paths.model(self.owner(system), name) for name in names]

    def search(self, system: str) -> dict[str, Any] | None:
        """How a network searches. Any other system keeps the search that is stored with it."""
        if not self.systems[system].is_network:
            return None
        # The tighter limit assumes our own subwords.
        is_limited = self.systems[system].is_limited and Has.PRETRAINED_MODEL not in self.has
        limit = {"length_limit", "length_slack"}
        return self.experiment.decoding.model_dump(exclude=None if is_limited else limit)

    def joined_search(self, system: str) -> dict[str, Any] | None:
        """That of a combination's network."""
        return self.search(self.systems[system].joins[1])

    def parent(self, system: str) -> str:
        """The network that `adapted` or `adapted+memory` starts from."""
        is_second_step = system != "adapted" and "adapted" in self.systems
        return self.models("adapted")[0] if is_second_step else self.general.model


def present(**files: str | list[str]) -> Inputs:
    """Those that there are. A stage takes the default of any other argument."""
    return {name: paths for name, paths in files.items() if paths}


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. With no names, it matches nothing."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"

"""Which systems an experiment has, and what each is made from."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from xxhash import xxh3_128

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines
from mtadapt.config.corpora import Domain
from mtadapt.config.experiment import Experiment
from mtadapt.models.memory.corrections import Corrections
from mtadapt.pipeline.general import GeneralPlan
from mtadapt.pipeline.paths import GENERAL, SIDES
from mtadapt.pipeline.systems import SYSTEMS, Has, System, systems_with
from mtadapt.pipeline.teaching import Inputs, Teaching

_FEWEST_CORRECTIONS = 100  # To train on, where there is no memory.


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
        self.corrections = (
            Corrections(Path(self.paths.file(name))).latest if name != GENERAL else []
        )
        if self.settings.memory or self._corrections_make_a_memory():
            self.has |= Has.MEMORY
        has_pool = any(map(general.pool_parts, SIDES))
        self.has_own_text = name != GENERAL and (has_pool or bool(self.settings.sample))
        # Without any, a memory's sides serve, but a pretrained model would take hours over them.
        needs = Has.GENERAL_MODEL if self.has_own_text else Has.OWN_MODEL
        if name != GENERAL and needs in self.has:
            self.has |= Has.TEXT
        self.has_dev = bool(self.settings.dev) or name == GENERAL
        self.has_test = bool(self.settings.test) or name == GENERAL
        self.systems = systems_with(self.has)
        if taken := self.settings.outside_systems.keys() & {system.name for system in SYSTEMS}:
            raise InputError(
                f"The config is wrong at `domains.{name}.outside_systems`: the report uses the "
                f"name `{min(taken)}`, so an outside system cannot."
            )

    def _corrections_make_a_memory(self) -> bool:
        """Those of scored lines do not count, as nothing may be trained on them."""
        sources = {entry.source for entry in self.corrections}
        for path in filter(Path.exists, map(Path, self.held_out if sources else [])):
            sources.difference_update(read_lines(path))
        return len(sources) >= _FEWEST_CORRECTIONS

    @cached_property
    def teaching(self) -> Teaching:
        return Teaching(self.general, self.name)

    @property
    def held_out(self) -> list[str]:
        """All the text that the report scores."""
        return self.paths.scored(self.name, GENERAL)

    @property
    def real_pairs(self) -> list[str]:
        """The memory to train on, with any corrections."""
        return self.paths.bitext(f"{self.name}/{'corrected' if self.corrections else 'memory'}")

    @property
    def corrections_digest(self) -> str:
        return xxh3_128(json.dumps([entry.pair for entry in self.corrections]).encode()).hexdigest()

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
        is_second_step = system != "adapted" and self.has_own_text
        return self.models("adapted")[0] if is_second_step else self.general.model


def present(**files: str | list[str]) -> Inputs:
    """Those that there are. A stage takes the default of any other argument."""
    return {name: paths for name, paths in files.items() if paths}


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. With no names, it matches nothing."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"

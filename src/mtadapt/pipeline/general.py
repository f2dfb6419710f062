"""The part of the plan that all domains share."""

from pathlib import Path
from typing import Any, Literal

from mtadapt.config.corpora import Published
from mtadapt.config.experiment import Experiment
from mtadapt.pipeline.paths import GENERAL, Paths
from mtadapt.pipeline.rounds import REVERSE_MODEL, Direction
from mtadapt.pipeline.sources import Sources
from mtadapt.pipeline.systems import FIRST_MEMBER, Has


class GeneralPlan:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.paths = Paths(experiment.results)
        self.sources = Sources(experiment, self.paths)
        general = experiment.general

        self.has = Has.NO_GENERAL_MODEL
        if general.model:
            self.has = Has.GENERAL_MODEL | Has.PRETRAINED_MODEL
        elif general.train:
            self.has = Has.GENERAL_MODEL | Has.OWN_MODEL
            if experiment.ensemble.members > 1:
                self.has |= Has.ENSEMBLE
        if general.train and experiment.phrase.enabled:
            self.has |= Has.GENERAL_PHRASES

        count = experiment.ensemble.members if Has.ENSEMBLE in self.has else 1
        self.members = [str(number) for number in range(1, count + 1)]
        self.model = self.paths.model(GENERAL, FIRST_MEMBER)
        # The pretrained models, by the names of their folders.
        published = {FIRST_MEMBER: general.model, REVERSE_MODEL: general.reverse_model}
        self.published: dict[str, Published] = {n: m for n, m in published.items() if m}
        self.real_pairs = self.paths.bitext("general/train") if general.train else []
        self.trained = self.members if Has.OWN_MODEL in self.has else []

    @property
    def text(self) -> list[str]:
        """What a pretrained model translates into general pairs, for lack of real ones."""
        if self.experiment.general.train or not self.published:
            return []
        return self.sources.fetched(GENERAL, "text") or self.sources.fetched("pool", "source")

    def pairs(self, domain: str) -> list[str]:
        """General pairs that hold none of a domain's scored text, or nothing if there are none."""
        return self.paths.bitext(f"{domain}/general-pairs") if self.text else self.real_pairs

    @property
    def synthesis_search(self) -> dict[str, Any] | None:
        """How the general model writes training text. None is the search stored with it.

        It is never `decoding`, so that a change to that retrains nothing.
        """
        return {"beam_size": self.experiment.adaptation.beam_size} if self.published else None

    def origin(self, split: Literal["dev", "test"]) -> list[str] | int | None:
        exists = self.experiment.general.has(split)
        return self.sources.origins(GENERAL, split)[split] if exists else None

    def seed(self, member: str) -> int:
        return self.experiment.ensemble.seed + self.members.index(member)

    def languages(self, direction: Direction) -> dict[str, str]:
        source, target = direction.order(list(self.experiment.languages.codes))
        return {"source": source, "target": target}

    def published_languages(self, name: str) -> dict[str, str]:
        return self.languages(Direction.BACKWARD if name == REVERSE_MODEL else Direction.FORWARD)

    def published_folder(self, name: str) -> str | None:
        """Where a pretrained model lies, if it is not on the Hub."""
        path = self.sources.in_data(self.published[name].name)
        return path if Path(path).is_dir() else None

    def pool_parts(self, side: str) -> list[str]:
        cut = sorted(name for name, domain in self.experiment.domains.items() if domain.corpus)
        halves = [self.paths.file(f"{name}/halves/{side}.txt") for name in cut]
        return [*self.sources.fetched("pool", side), *halves]

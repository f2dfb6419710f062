"""The part of a domain's plan that adapts to monolingual text: selection, teachers and rounds."""

from typing import Any

from mtadapt.config.stages import Selector
from mtadapt.pipeline.general import GeneralPlan
from mtadapt.pipeline.paths import GENERAL, SIDES
from mtadapt.pipeline.rounds import (
    REVERSE_MODEL,
    Direction,
    Round,
    Teacher,
    alternating,
    from_pretrained,
)
from mtadapt.pipeline.systems import Has

Inputs = dict[str, str | list[str]]  # A job's files, by the argument that takes them.


class Teaching:
    def __init__(self, general: GeneralPlan, domain: str) -> None:
        self.general, self.paths, self.domain = general, general.paths, domain
        self.experiment = general.experiment
        self.settings = self.experiment.domains[domain]
        # With a memory and no sample, the memory's sides stand in for any pool that is missing.
        uses_sample = self.settings.sample and Has.GENERAL_MODEL in general.has
        self.draws_on_memory = bool(self.settings.memory and not uses_sample)

        has_target_text = bool(general.pool_parts("target")) or self.draws_on_memory
        self.sides = SIDES if has_target_text else SIDES[:1]
        if Has.PRETRAINED_MODEL in general.has:
            self.recipe = from_pretrained(has_target_text, REVERSE_MODEL in general.published)
        else:
            self.recipe = alternating(self.experiment.adaptation.rounds if has_target_text else 1)
        teachers = [*(round_.teacher for round_ in self.recipe.rounds), self.recipe.last_teacher]
        self.teachers = {teacher.name: teacher for teacher in teachers}

    def pool(self, side: str) -> str:
        if self.general.pool_parts(side):
            return self.paths.file(f"pool/{side}.txt")
        folder = "pool" if self.draws_on_memory else "sample"
        return self.paths.file(f"{self.domain}/{folder}/{side}.txt")

    def guide(self, side: str) -> str:
        """The text that selection compares the pool with."""
        if side == "source":
            return self.paths.source(self.domain, self.experiment.selection.guide)
        if self.is_guide_translated(side):
            return self.paths.selected(self.domain, "guide")
        return self.paths.file(f"{self.domain}/pool/target.txt")

    def is_guide_translated(self, side: str) -> bool:
        return side == "target" and not self.draws_on_memory

    def method(self, side: str) -> Selector:
        """A memory is all of the domain, so there is nothing to find in it."""
        is_memory = self.draws_on_memory and not self.general.pool_parts(side)
        return "random" if is_memory else self.experiment.adaptation.method

    def teacher(self, round_number: str) -> Teacher:
        return self.recipe.rounds[int(round_number) - 1].teacher

    def text(self, direction: Direction) -> str:
        return self.paths.selected(self.domain, direction.value)

    def pairs(self, round_: Round) -> list[str]:
        """A round's text and its translation, as source and target."""
        direction = round_.teacher.direction
        translation = self.paths.file(f"{self.domain}/rounds/{round_.number}.txt")
        return direction.order([self.text(direction), translation])

    @property
    def general_pairs(self) -> list[str]:
        """With no general text at all, a pretrained model's first round has to serve."""
        return self.general.pairs(self.domain) or self.pairs(self.recipe.rounds[0])

    def teacher_languages(self, name: str) -> dict[str, str]:
        return self.general.languages(self.teachers[name].direction)

    def teacher_inputs(self, name: str) -> Inputs:
        teacher = self.teachers[name]
        direction = teacher.direction
        files: Inputs = {
            "general": direction.order(self.general_pairs),
            "source_text": self.text(direction),
        }
        if "target" in self.sides:
            files["target_text"] = self.text(direction.opposite)
        if teacher.learns_from:
            files["synthetic"] = direction.order(self.pairs(teacher.learns_from))
        # On the general dev set, tuning would turn the domain's language model off.
        may_borrow = "target" not in self.sides and self.experiment.general.has("dev")
        if self.settings.dev or may_borrow:
            files["dev"] = direction.order(self.paths.bitext(f"{self.domain}/dev"))
        return files

    def round_inputs(self, number: str) -> Inputs:
        teacher = self.teacher(number)
        model = self.paths.model(GENERAL if teacher.is_pretrained else self.domain, teacher.name)
        return {"models": [model], "source": self.text(teacher.direction)}

    def search(self, round_number: str) -> dict[str, Any] | None:
        return self.general.synthesis_search if self.teacher(round_number).is_pretrained else None

    @property
    def lessons(self) -> Inputs:
        """The synthetic pairs that `adapted` learns from."""
        names = {Direction.FORWARD: "translated", Direction.BACKWARD: "back_translated"}
        return {names[r.teacher.direction]: self.pairs(r) for r in self.recipe.lessons}

"""The rounds of adaptation. In each, a teacher translates the selected text of one language."""

from enum import Enum
from typing import NamedTuple, TypeVar

from mtadapt.pipeline.systems import FIRST_MEMBER

T = TypeVar("T")

REVERSE_MODEL = "reverse"
LAST_TEACHER = "phrase+domain"


class Direction(Enum):
    """Its value is the side that is translated."""

    FORWARD = "source"
    BACKWARD = "target"

    @property
    def opposite(self) -> "Direction":
        return Direction.BACKWARD if self is Direction.FORWARD else Direction.FORWARD

    def order(self, sides: list[T]) -> list[T]:
        """Of a source and a target, first the one that this direction translates from."""
        return sides if self is Direction.FORWARD else sides[::-1]


class Teacher(NamedTuple):
    name: str
    direction: Direction
    is_pretrained: bool = False  # Or else it is phrase-based, and built for the domain.
    learns_from: "Round | None" = None


class Round(NamedTuple):
    number: int
    teacher: Teacher


class Recipe(NamedTuple):
    rounds: list[Round]
    lessons: list[Round]  # Those whose pairs the `adapted` network learns from.
    last_teacher: Teacher  # The `phrase+domain` system.


def alternating(count: int) -> Recipe:
    """Phrase-based teachers take turns, each learning from the one before. The last is forward."""
    directions = [Direction.FORWARD]
    while len(directions) < count:
        directions.insert(0, directions[0].opposite)
    rounds: list[Round] = []
    for number, direction in enumerate(directions, 1):
        name = LAST_TEACHER if number == count else f"teacher{number}"
        previous = rounds[-1] if rounds else None
        rounds.append(Round(number, Teacher(name, direction, learns_from=previous)))
    return Recipe(rounds, lessons=rounds[-2:], last_teacher=rounds[-1].teacher)


def from_pretrained(has_target_text: bool, has_reverse_model: bool) -> Recipe:
    """A pretrained model translates better than a phrase-based teacher could. So it takes the
    first round itself, and learns only from the second, which back-translates, if there is one."""
    rounds = [Round(1, Teacher(FIRST_MEMBER, Direction.FORWARD, is_pretrained=True))]
    if has_target_text and has_reverse_model:
        rounds.append(Round(2, Teacher(REVERSE_MODEL, Direction.BACKWARD, is_pretrained=True)))
    elif has_target_text:
        rounds.append(Round(2, Teacher("teacher2", Direction.BACKWARD, learns_from=rounds[0])))
    last_teacher = Teacher(LAST_TEACHER, Direction.FORWARD, learns_from=rounds[-1])
    return Recipe(rounds, lessons=rounds[-1:], last_teacher=last_teacher)

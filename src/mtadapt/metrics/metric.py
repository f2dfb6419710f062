"""What every metric offers: counts for each sentence, which add up, and a score for their sum."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, TypeVar

Lines = Sequence[str]
Counts = Sequence[float]
Prepared = TypeVar("Prepared")


class Metric(ABC, Generic[Prepared]):
    signature: str

    @abstractmethod
    def prepare(self, line: str) -> Prepared:
        """A line in the form in which it is compared."""

    def prepare_reference(self, line: str) -> Prepared:
        return self.prepare(line)

    @abstractmethod
    def count(self, line: Prepared, references: Sequence[Prepared]) -> Counts: ...

    @abstractmethod
    def score(self, sums: Counts) -> float:
        """The score, out of 100, of sentences whose counts add up to `sums`."""

    def statistics(
        self, systems: Sequence[Lines], references: Sequence[Lines]
    ) -> list[list[Counts]]:
        """Counts by system and sentence."""
        prepare_reference = lru_cache(1)(self.prepare_reference)  # Rows may share one.
        found: list[list[Counts]] = [[] for _ in systems]
        for row in zip(*systems, *references, strict=True):
            lines, expected = row[: len(systems)], list(map(prepare_reference, row[len(systems) :]))
            counts = {line: self.count(self.prepare(line), expected) for line in set(lines)}
            for system, line in zip(found, lines, strict=True):
                system.append(counts[line])
        return found

    def best(self, counts: Sequence[Counts]) -> Counts:
        """Of a sentence's counts against each reference, those that score highest."""
        return counts[0] if len(counts) == 1 else max(counts, key=self.score)

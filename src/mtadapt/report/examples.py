"""The sentences that a system improved and damaged most, with the differences marked."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.metric import Lines

Marked = list[tuple[str, bool]]  # Runs of words, and whether each differs.


@dataclass(frozen=True)
class Example:
    source: str
    reference: str
    before: Marked
    after: Marked
    chrf_change: float


def extremes(
    comparison: Comparison, system: str, source: Lines, count: int = 8
) -> tuple[list[Example], list[Example]]:
    """The largest gains and losses of sentence chrF over the baseline."""
    before, after = (comparison.systems[name] for name in (comparison.baseline, system))
    old, new = (comparison.sentence_scores("chrf", name) for name in (comparison.baseline, system))
    changes = [score - earlier for earlier, score in zip(old, new, strict=True)]

    def most(sign: int) -> list[Example]:
        rows = sorted(range(len(source)), key=lambda row: -sign * changes[row])[:count]
        return [
            Example(source[r], comparison.references[0][r], *_mark(before[r], after[r]), changes[r])
            for r in rows
            if sign * changes[r] > 0
        ]

    return most(+1), most(-1)


def _mark(before: str, after: str) -> tuple[Marked, Marked]:
    old, new = before.split(), after.split()
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return (
        [(" ".join(old[i:j]), kind != "equal") for kind, i, j, _, _ in edits if i < j],
        [(" ".join(new[i:j]), kind != "equal") for kind, _, _, i, j in edits if i < j],
    )

"""METEOR as Banerjee and Lavie defined it in 2005. Meteor 1.5 gives other numbers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.metrics.alignment import align
from mtadapt.metrics.metric import Counts, Metric
from mtadapt.metrics.synonyms import read_synonyms
from mtadapt.text.stems import stemmer

_SYNONYM, _STEM, _EXACT = 1, 2, 3


class Meteor(Metric[list[str]]):
    def __init__(
        self, language: str, tokenise: Callable[[str], str], synonyms: Path | None = None
    ) -> None:
        self.language = language
        self.tokenise = tokenise
        stages = ["exact"] if stemmer(language) is str else ["exact", "stem"]
        # A thesaurus lists lemmas, so inflected words find their senses by stem.
        self.senses: dict[str, set[int]] = defaultdict(set)
        if synonyms:
            stages.append(f"synonym({synonyms.name})")
            for sense, words in enumerate(read_synonyms(synonyms)):
                for stem in self._stems(words):
                    self.senses[stem].add(sense)
        self.signature = f"def:2005|case:lc|lang:{language}|stages:{'+'.join(stages)}"

    def prepare(self, line: str) -> list[str]:
        return self.tokenise(line).lower().split()

    def count(self, line: list[str], references: Sequence[list[str]]) -> Counts:
        """Matches, chunks and both lengths, against the reference that scores best."""
        return self.best([self._count(line, reference) for reference in references])

    def score(self, sums: Counts) -> float:
        matches, chunks, hypothesis_length, reference_length = sums
        if not matches:
            return 0.0
        f_mean = 10 * matches / (hypothesis_length + 9 * reference_length)
        return 100 * f_mean * (1 - 0.5 * (chunks / matches) ** 3)

    def _count(self, hypothesis: list[str], reference: list[str]) -> tuple[int, int, int, int]:
        stems = self._stems(hypothesis), self._stems(reference)
        ranks = np.zeros((len(hypothesis), len(reference)), np.intp)
        if self.senses:
            ranks[_overlap(*([self.senses[stem] for stem in s] for s in stems))] = _SYNONYM
        ranks[_equal(*stems)] = _STEM
        ranks[_equal(hypothesis, reference)] = _EXACT
        matches, chunks = align(ranks) if ranks.any() else (0, 0)
        return matches, chunks, len(hypothesis), len(reference)

    def _stems(self, words: list[str]) -> list[str]:
        return list(map(stemmer(self.language), words))


def _equal(rows: list[str], columns: list[str]) -> NDArray[np.bool_]:
    ids = {word: index for index, word in enumerate(rows)}
    return np.equal.outer([ids[word] for word in rows], [ids.get(word, -1) for word in columns])


def _overlap(rows: list[set[int]], columns: list[set[int]]) -> NDArray[np.bool_]:
    shared = [not row.isdisjoint(column) for row in rows for column in columns]
    return np.array(shared, bool).reshape(len(rows), len(columns))

"""Exact and close matches among stored pairs and the corrections that came after them."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from mtadapt.base.files import remove
from mtadapt.base.lines import Pair, normalise
from mtadapt.models.folder import SETTINGS, read_settings, reading_model, write_settings
from mtadapt.models.memory.shelf import Shelf, comparable, terms_of

KIND, FORMAT_VERSION = "memory", 1
FOLDER = "memory"  # Within a model's.

# A lookup reads so many rows of the index, rarest terms first, and compares so many sources.
_MOST_ROWS_READ, _COMPARED = 10_000, 32
_CORRECTIONS_PER_TERM = 50


class Match(NamedTuple):
    source: str
    target: str
    similarity: float  # From 0 to 1: the share of the longer line's words that need no edit.


class Memory:
    """One thread may add corrections while others look things up."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.corrections: list[Pair] = []  # In order. They count as rows after the shelf's.
        self._corrected: dict[str, str] = {}
        self._corrections_by_term = defaultdict[str, deque[int]](
            lambda: deque(maxlen=_CORRECTIONS_PER_TERM)
        )

    def __len__(self) -> int:
        return len(self.shelf) + len(self.corrections)

    def __iter__(self) -> Iterator[Pair]:
        return map(self._pair, range(len(self)))

    @classmethod
    def of(cls, pairs: Iterable[Pair], has_close_matches: bool = True) -> Self:
        """Of several translations of a source, the last wins."""
        return cls(Shelf.of(((normalise(s), target) for s, target in pairs), has_close_matches))

    @classmethod
    def load(cls, model: Path) -> Self:
        """The memory of a model folder, which is empty if it has none."""
        if not (folder := model / FOLDER).exists():
            return cls.of([])
        with reading_model(folder, SETTINGS):
            read_settings(folder, FORMAT_VERSION)
            return cls(Shelf.load(folder))

    def save(self, model: Path) -> None:
        """Into a model folder, in place of any memory that it has. Corrections are not saved."""
        remove(folder := model / FOLDER)
        folder.mkdir(parents=True)
        self.shelf.save(folder)
        write_settings(folder, KIND, FORMAT_VERSION, {"pairs": len(self.shelf)})

    def add(self, source: str, target: str) -> None:
        """A correction, which wins over all that came before."""
        source, row = normalise(source), len(self)
        if self.exact(source) == target:
            return
        self.corrections.append((source, target))
        self._corrected[source] = target
        for term in terms_of(comparable(source)):
            self._corrections_by_term[term].append(row)

    def exact(self, source: str) -> str | None:
        """The translation of a source that differs at most in its spacing."""
        if (source := normalise(source)) in self._corrected:
            return self._corrected[source]
        if not len(self.shelf):
            return None
        (rows,) = self.shelf.by_source.find([source])
        return dict(map(self._pair, rows.tolist())).get(source)

    def closest(self, source: str, count: int = 1) -> list[Match]:
        """Up to `count` matches, closest first, and among equals the latest first."""
        words, matches = comparable(source), []
        for row in sorted(self._candidates(words), reverse=True) if len(self) else ():
            other, target = self._pair(row)
            similarity = Levenshtein.normalized_similarity(words, comparable(other))
            if similarity and self._corrected.get(other, target) == target:
                matches.append(Match(other, target, similarity))
        return sorted(dict.fromkeys(matches), key=lambda match: -match.similarity)[:count]

    def _pair(self, row: int) -> Pair:
        stored = len(self.shelf)
        return self.shelf[row] if row < stored else self.corrections[row - stored]

    def _candidates(self, words: list[str]) -> list[int]:
        """The rows that share the most, and the rarest, terms with `words`."""
        terms = sorted(terms_of(words))
        found = self.shelf.by_term.find(terms)
        for at, term in enumerate(terms):
            if corrected := self._corrections_by_term.get(term):
                found[at] = np.append(found[at], corrected.copy())
        lists: list[NDArray[np.int32]] = []
        rarities, room = [], _MOST_ROWS_READ
        for rows in sorted(filter(len, found), key=len):
            if lists and len(rows) > room:
                break
            lists.append(rows[-_MOST_ROWS_READ:])
            rarities.append(math.log1p(len(self) / len(rows)))
            room -= len(rows)
        if not lists:
            return []
        rows, which = np.unique(np.concatenate(lists), return_inverse=True)
        shared = np.bincount(which, np.repeat(rarities, list(map(len, lists))))
        best: list[int] = rows[np.argsort(-shared / self._sizes(rows, words))[:_COMPARED]].tolist()
        return best

    def _sizes(self, rows: NDArray[np.integer], words: list[str]) -> NDArray[np.integer]:
        """The bytes of each row's source, or those of `words` if that is more."""
        own = len(" ".join(words).encode())
        starts = self.shelf.offsets.take(2 * rows, mode="clip")
        return np.maximum(self.shelf.offsets.take(2 * rows + 1, mode="clip") - starts, own)

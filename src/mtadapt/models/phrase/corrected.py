"""Phrases taken from corrections as they arrive, so that new terms reach other sentences."""

from collections import OrderedDict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from mtadapt.models.memory.memory import Memory
from mtadapt.models.phrase.lexicon import WordTranslations
from mtadapt.models.phrase.table import LONGEST_PHRASE, consistent_spans
from mtadapt.models.phrase.words import FIGURE, Sentence, in_usual_case
from mtadapt.text.inflection import plural_of
from mtadapt.text.typography import straight
from mtadapt.text.words import without_accents

Phrase = tuple[str, ...]

_MOST_PHRASES, _MOST_WORDS = 200_000, 100
_LEAST_AFFINITY, _LEAST_LIKENESS = 0.02, 0.6
_SHORTEST_TERM = 4
_INSISTENCE = 15  # Enough to outweigh the language models and a network, which know no better.


class CorrectedPhrases:
    def __init__(self, translations: WordTranslations, memory: Memory) -> None:
        self.translations, self.memory, self.read = translations, memory, 0
        self.latest: OrderedDict[Phrase, tuple[Phrase, float]] = OrderedDict()

    def catch_up(self) -> None:
        for source, target in self.memory.corrections[self.read :]:
            self.read += 1
            ours, theirs = Sentence.of(straight(source)).lower(), Sentence.of(target)
            if 0 < min(len(ours.words), len(theirs.words)) <= _MOST_WORDS:
                self._learn(ours.words, in_usual_case(theirs.words, self.translations.targets))

    def within(self, words: list[str]) -> Iterator[tuple[int, int, Phrase, float]]:
        """Each span that was corrected, its latest translation, and how strongly to prefer that."""
        for start in range(len(words)) if self.latest else ():
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
                if found := self.latest.get(tuple(words[start:end])):
                    yield start, end, *found

    def _learn(self, source: list[str], target: list[str]) -> None:
        lower = [word.lower() for word in target]
        links = _links(self._affinity(source, lower), source, target)
        insisted = self._insisted_on(source, lower, links)
        has_source, has_target = (np.asarray(links.any(axis=axis)) for axis in (0, 1))
        is_lost = [_is_term(word) and not has_target[at] for at, word in enumerate(source)]
        for start, size, first, length in consistent_spans(links):
            end, last = start + size, first + length
            ours, theirs = tuple(source[start:end]), tuple(target[first:last])
            edges = has_target[start], has_target[end - 1], has_source[first], has_source[last - 1]
            is_sound = all(edges) and not any(is_lost[start:end]) and FIGURE not in ours + theirs
            if is_sound and any(map(_is_term, ours)):
                self.latest.pop(ours, None)
                self.latest[ours] = theirs, _INSISTENCE * sum(start <= at < end for at in insisted)
        for at in insisted:
            self._insist_on_plural(source[at], target[links[at].argmax()])
        while len(self.latest) > _MOST_PHRASES:
            self.latest.popitem(last=False)

    def _insisted_on(
        self, source: list[str], target: list[str], links: NDArray[np.bool_]
    ) -> list[int]:
        """Where a correction departs from the usual words in just one term, it means that term."""
        unusual = []
        for at, column in np.argwhere(links).tolist():
            is_usual = fuzz.ratio(self._usual(source[at]), target[column]) >= 100 * _LEAST_LIKENESS
            if _is_term(source[at]) and _is_term(target[column]) and not is_usual:
                unusual.append(at)
        sides = zip(
            (*source, *target), np.append(links.any(axis=1), links.any(axis=0)), strict=True
        )
        left_over = sum(_is_term(word) and not is_linked for word, is_linked in sides)
        if left_over or len(unusual) != 1:
            return []
        # Against what the memory has settled, one sentence may be an exception, but two are not.
        word, other = source[unusual[0]], target[links[unusual[0]].argmax()]
        (before, *_), _ = self.latest.get((word,), (("",), 0))
        return (
            unusual
            if before.lower() == other or not self.translations.is_settled(word, other)
            else []
        )

    def _insist_on_plural(self, word: str, translation: str) -> None:
        """Unless the table shows that the word is no noun, whose plural would follow it."""
        source, target = self.translations.model.languages.codes
        ours, theirs = plural_of(word, source), plural_of(translation, target)
        if ours and theirs and self._usual(ours) in ("", plural_of(self._usual(word), target)):
            self.latest[(ours,)] = (theirs,), _INSISTENCE

    def _usual(self, word: str) -> str:
        listed = self.translations.of(word)
        return max(listed, key=listed.__getitem__, default="")

    def _affinity(self, source: list[str], target: list[str]) -> NDArray[np.float64]:
        """How surely each word translates each, by the table or by its spelling."""
        listed = [[self.translations.of(s).get(t, 0) for t in target] for s in source]
        spellings = map(without_accents, (source, target))
        likeness = process.cdist(*spellings, scorer=fuzz.ratio) / 100
        is_long = np.array([len(word) >= _SHORTEST_TERM for word in source])[:, None]
        is_alike = (likeness == 1) | (is_long & (likeness >= _LEAST_LIKENESS))
        return np.asarray(np.maximum(listed, is_alike * likeness**2 / 2))


def _is_term(word: str) -> bool:
    return word.isalpha() and (len(word) >= _SHORTEST_TERM or not word.isascii())


def _links(
    affinity: NDArray[np.float64], source: list[str], target: list[str]
) -> NDArray[np.bool_]:
    """Link the surest pairs first. Terms that are left over then pair up by their places."""
    rows, columns = np.arange(len(source)), np.arange(len(target))
    apart = abs((rows[:, None] + 0.5) / len(source) - (columns + 0.5) / len(target))
    links = np.zeros(affinity.shape, bool)
    _link_greedily(links, (affinity >= _LEAST_AFFINITY) * affinity * np.exp(-4 * apart))

    anchors = np.array([(-1, -1), *np.argwhere(links), links.shape])
    apart = abs(np.interp(rows, *anchors.T)[:, None] - columns)
    are_terms = np.outer(list(map(_is_term, source)), list(map(_is_term, target)))
    _link_greedily(links, are_terms * (apart <= 3) / (1 + apart))
    return links


def _link_greedily(links: NDArray[np.bool_], scores: NDArray[np.float64]) -> None:
    scores[links.any(axis=1)] = scores[:, links.any(axis=0)] = 0
    while scores.any():
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        links[row, column] = True
        scores[row] = scores[:, column] = 0

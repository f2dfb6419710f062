"""Translations that the table lacks, guessed from a domain's words. Its language model chooses."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from mtadapt.base.lines import in_blocks
from mtadapt.models.phrase.lexicon import WordTranslations
from mtadapt.text.stems import stemmer
from mtadapt.text.words import without_accents

_SHORTEST = 4
_LEAST_SIMILARITY = 66  # Out of 100.
_COMPARED_AT_ONCE = 200  # Many words together are compared with vector instructions.
_COGNATES, _TRANSLATIONS, _FORMS = 3, 4, 4


class Guess(NamedTuple):
    word: str
    row: int = -1  # Of the table, if it borrows a row's scores. The rest are features.
    copied: bool = False  # Although the table has translations.
    guessed: bool = True  # Likewise.
    unlikeness: float = 0
    familiar: bool = False  # A cognate that the general corpus explains otherwise.
    induced: bool = False
    log_chance: float = 0  # Of an induced one.


class Guesser:
    def __init__(self, translations: WordTranslations) -> None:
        self.translations, model = translations, translations.model
        self.words = model.domain_words
        self.spellings = without_accents(self.words)
        self.usual_case = {word.lower(): word for word in reversed(self.words)}
        self.model = model
        self.source_stem, self.target_stem = map(
            stemmer, (model.languages.source, model.languages.target)
        )
        self.source_forms, self.target_forms = defaultdict(list), defaultdict(list)
        for word in model.source_words:
            self.source_forms[self.source_stem(word)].append(word)
        for word in self.words:
            self.target_forms[self.target_stem(word.lower())].append(word)

    def guess(self, words: Sequence[str]) -> Iterator[list[Guess]]:
        """For each, the domain's words that keep its company, look like it, or are forms of a
        translation of its forms."""
        for block in in_blocks(words, _COMPARED_AT_ONCE):
            likenesses = process.cdist(
                without_accents(block),
                self.spellings,
                scorer=fuzz.ratio,
                score_cutoff=_LEAST_SIMILARITY,
            )
            yield from map(self._guesses, block, likenesses)

    def _guesses(self, word: str, likeness: NDArray[np.float32]) -> list[Guess]:
        if not word.isalpha() or not word[1:].islower():
            return []
        found = list(self._induced(word := word.lower()))
        if len(word) >= _SHORTEST:
            found += [*self._inflections(word), *self._cognates(likeness)]
        firsts: dict[str, Guess] = {}
        for guess in found:
            firsts.setdefault(guess.word, guess)
        return list(firsts.values())

    def _induced(self, word: str) -> Iterator[Guess]:
        for translation, chance in self.model.induced.get(word, {}).items():
            spelling = self.usual_case.get(translation, translation)
            yield Guess(spelling, induced=True, log_chance=math.log(chance))

    def _cognates(self, likeness: NDArray[np.float32]) -> Iterator[Guess]:
        alike = np.flatnonzero(likeness > 0)
        for at in alike[np.argsort(-likeness[alike], kind="stable")[:_COGNATES]]:
            word, unlikeness = self.words[at], 1 - float(likeness[at]) / 100
            yield Guess(word, unlikeness=unlikeness, familiar=word in self.translations.targets)

    def _inflections(self, word: str) -> Iterator[Guess]:
        forms = self.source_forms.get(self.source_stem(word), [])
        forms = sorted(forms, key=lambda form: -fuzz.ratio(form, word))[:_FORMS]
        for form in forms:
            for row in self.translations.rows_of(form)[:_TRANSLATIONS]:
                only, second = self.model.table["words"][row, :2]
                known = self.model.target_words[only]
                for other in self.target_forms.get(self.target_stem(known.lower()), [])[:_FORMS]:
                    if not second and (form, other) != (word, known):
                        alike = fuzz.ratio(form, word) + fuzz.ratio(other, known)
                        yield Guess(other, row, unlikeness=1 - alike / 200)

"""The ways to translate each span of a sentence: from the table, by guessing, or as corrected."""

from functools import lru_cache
from itertools import repeat

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mtadapt.models.memory.memory import Memory
from mtadapt.models.phrase.corrected import CorrectedPhrases
from mtadapt.models.phrase.decoder import OPTION, Records
from mtadapt.models.phrase.features import (
    ADDS_CAPITAL,
    CHANGES_CAPITALS,
    CORRECTED,
    DROPS_CAPITAL,
    OF_A_GUESS,
    PHRASES,
    TABLE_SCORES,
    WORDS,
)
from mtadapt.models.phrase.guesses import Guess, Guesser
from mtadapt.models.phrase.lexicon import WordTranslations
from mtadapt.models.phrase.table import LONGEST_PHRASE, Table
from mtadapt.text.words import MIXER, Keys, keys_of

Spellings = dict[int, str]  # By key.

_CACHED_WORDS = 20_000

# What an option that is not from the table is scored as.
_UNKNOWN_SCORES, _CORRECTED_SCORES = [-3, -3, -3, -3, 0, 0, 0], [-1, -1, -2, -2, 0, 0, 0]
_USUAL_ORIENTATIONS = np.log([0.6, 0.15, 0.25])


class Options:
    def __init__(self, translations: WordTranslations, memory: Memory) -> None:
        self.translations, model = translations, translations.model
        self.model, self.sources = model, translations.sources
        self.guesser = Guesser(translations) if model.domain_words else None
        self.target_keys = keys_of(model.target_words)
        self.target_cases = _cases(model.target_words)
        self.spellings = dict(zip(self.target_keys.tolist(), model.target_words, strict=True))
        self.corrected = CorrectedPhrases(translations, memory)
        self._of_word: dict[str, tuple[bytes, Spellings]] = {}

    def prepare(self, words: set[str]) -> None:
        """Make ready for sentences of these words, after which threads may call `of`."""
        self.corrected.catch_up()
        if len(self._of_word) > _CACHED_WORDS:
            self._of_word.clear()
        new = list(words - self._of_word.keys())
        guesses = self.guesser.guess(new) if self.guesser else repeat([])
        self._of_word.update(zip(new, map(self._make_of_word, new, guesses), strict=True))

    def of(self, words: list[str]) -> tuple[Records, Spellings]:
        """Sorted by start, then by end. With the spellings of the words that the table lacks."""
        lower, extra, spans = [word.lower() for word in words], bytearray(), []
        spellings: Spellings = {}
        found = [(at, at + 1, *self._of_word[word]) for at, word in enumerate(words)]
        for start, end, target, strength in self.corrected.within(lower):
            found.append((start, end, *_corrected_option(target, strength)))
        for start, end, options, spelled in found:
            if options:
                extra += options
                spans += [(start, end)] * (len(options) // OPTION.itemsize)
                spellings |= spelled
        others = np.frombuffer(extra, OPTION), np.array(spans, np.int64).reshape(-1, 2)
        table = self.model.table, self.sources, self.target_keys, self.target_cases
        return _gather(keys_of(lower), _cases(words), *table, *others), spellings

    def _make_of_word(self, word: str, guesses: list[Guess]) -> tuple[bytes, Spellings]:
        """The options that are not in the table: the word as it stands, and guesses."""
        is_known = bool(self.translations.rows_of(word))
        guesses = [guess._replace(guessed=is_known) for guess in guesses]
        if not is_known or not word.islower():
            guesses.append(Guess(word, copied=is_known, guessed=False))
        options, spellings = _unlisted([[guess.word] for guess in guesses], _UNKNOWN_SCORES)
        for option, guess in zip(options, guesses, strict=True):
            option["features"][OF_A_GUESS] = guess[2:]
            if guess.row >= 0:
                borrowed = self.model.table[guess.row]
                option["features"][:TABLE_SCORES] = borrowed["scores"]
                option["orientations"] = borrowed["orientations"]
        return options.tobytes(), spellings


@lru_cache(20_000)
def _corrected_option(target: tuple[str, ...], strength: float) -> tuple[bytes, Spellings]:
    options, spellings = _unlisted([list(target)], _CORRECTED_SCORES)
    options["features"][:, CORRECTED] = strength
    return options.tobytes(), spellings


def _cases(words: list[str]) -> NDArray[np.int8]:
    """0 for lower case, 1 for a first capital, and 2 for a word in capitals."""
    return np.array([w[0].isupper() + (len(w) > 1 and w.isupper()) for w in words], np.int8)


def _unlisted(targets: list[list[str]], scores: list[int]) -> tuple[Records, Spellings]:
    options, spellings = np.zeros(len(targets), OPTION), Spellings()
    options["features"][:, :TABLE_SCORES], options["features"][:, PHRASES] = scores, 1
    options["orientations"] = _USUAL_ORIENTATIONS
    for option, words in zip(options, targets, strict=True):
        option["words"][: len(words)] = keys = keys_of(words)
        option["length"] = option["features"][WORDS] = len(words)
        spellings.update(zip(keys.tolist(), words, strict=True))
    return options, spellings


@njit(cache=True, nogil=True)
def _gather(
    words: Keys,
    cases: NDArray[np.int8],
    table: Table,
    sources: Keys,
    target_keys: Keys,
    target_cases: NDArray[np.int8],
    others: Records,
    their_spans: NDArray[np.int64],
) -> Records:
    spans, total = [(0, 0, 0, 0)][:0], len(others)
    for start in range(len(words)):
        key = np.uint64(0)
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
            key = key * MIXER + words[end - 1]
            first = last = int(np.searchsorted(sources, key))
            while last < len(sources) and sources[last] == key:
                last += 1
            spans.append((start, end, first, last))
            total += last - first

    options, at = np.zeros(total, OPTION), 0
    for start, end, first, last in spans:
        begun, capitals, shouted = at, (cases[start:end] > 0).sum(), (cases[start:end] > 1).sum()
        has_own_capital = (cases[max(start, 1) : end] > 0).any()  # Not just the sentence's.
        for row in range(first, last):
            option, entry, at = options[at], table[row], at + 1
            ours = our_shouted = 0
            for id_ in entry["words"]:
                if id_:
                    option["words"][option["length"]] = target_keys[id_]
                    option["length"] += 1
                    ours += target_cases[id_] > 0
                    our_shouted += target_cases[id_] > 1
            option["features"][DROPS_CAPITAL] = has_own_capital and not ours
            option["features"][ADDS_CAPITAL] = max(0, ours - capitals)
            option["features"][CHANGES_CAPITALS] = abs(our_shouted - shouted)
            for score in range(TABLE_SCORES):
                option["features"][score] = entry["scores"][score]
            option["features"][WORDS], option["features"][PHRASES] = option["length"], 1
            for side, turn in np.ndindex(2, 3):
                option["orientations"][side, turn] = entry["orientations"][side, turn]
        for row in range(len(others)):
            if their_spans[row, 0] == start and their_spans[row, 1] == end:
                options[at], at = others[row], at + 1
        for row in range(begun, at):
            options[row]["start"], options[row]["end"] = start, end
    return options

"""Translate text with a phrase-based system."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.base.parallel import job_cores
from mtadapt.models.interface import Hypothesis, Translator, distinct
from mtadapt.models.memory.memory import Memory
from mtadapt.models.phrase import decoder
from mtadapt.models.phrase.decoder import OPTION, Floats, Records
from mtadapt.models.phrase.features import OF_A_GUESS, PHRASES, WORDS
from mtadapt.models.phrase.guesses import Guess, Guesser
from mtadapt.models.phrase.language_model import NO_MODEL, LanguageModel, rewarding
from mtadapt.models.phrase.model import PhraseModel
from mtadapt.models.phrase.table import LONGEST_PHRASE, phrase_keys
from mtadapt.models.phrase.words import BOUNDARY, FIGURE, Sentence, first_word
from mtadapt.text.words import join_words, keys_of, split_words

Hints = Sequence[Sequence[str]]  # For each line, another system's translations, best first.

BEAM_SIZE = 30
DISTORTION_LIMIT = 6
_DERIVATIONS_PER_READING = 5
_MATCHES = 4
_HINT_DECAY = 0.8

# What a word that the table lacks is scored as.
_UNKNOWN_SCORES = [-3, -3, -3, -3, 0, 0, 0]
_UNKNOWN_ORIENTATIONS = np.log([0.6, 0.15, 0.25])


class Candidate(NamedTuple):
    line: str
    features: Floats


class PhraseTranslator(Translator):
    def __init__(
        self, model: PhraseModel, beam_size: int = BEAM_SIZE, memory: Memory | None = None
    ) -> None:
        self.memory = Memory.of([]) if memory is None else memory
        self.model, self.beam_size, self.languages = model, beam_size, model.languages
        self.sources = model.table["source"].copy()
        self.guesser = Guesser(model, self.sources) if model.domain_words else None
        self.target_keys = keys_of(model.target_words)
        self.spellings = dict(zip(self.target_keys.tolist(), model.target_words, strict=True))
        self.vocabulary = set(model.target_words)
        self._word_options = lru_cache(100_000)(self._make_word_options)

    def knows_word(self, word: str) -> bool:
        (key,) = keys_of([word.lower()])
        is_listed = self.sources.searchsorted(key, "right") > self.sources.searchsorted(key)
        chances = self.model.induced.get(word.lower(), {}).values()
        return bool(is_listed) or max(chances, default=0) > 0.5

    def propose(
        self, sentences: Sequence[str], count: int, hints: Hints | None = None
    ) -> list[list[Hypothesis]]:
        derivations = count if count == 1 else count * _DERIVATIONS_PER_READING
        return [
            distinct(list(map(self._hypothesis, candidates)), count)
            for candidates in self.candidates(sentences, derivations, hints)
        ]

    def _hypothesis(self, candidate: Candidate) -> Hypothesis:
        line, features = candidate
        score, words = float(features @ self.model.weights), features[WORDS] + 1
        signals = {"phrase_score": score / words, "phrases": features[PHRASES] / words}
        return Hypothesis(line, score, signals)

    def candidates(
        self, lines: Sequence[str], count: int, hints: Hints | None = None
    ) -> list[list[Candidate]]:
        """The best derivations of each line, which must not be empty. Some may read alike."""
        with ThreadPoolExecutor(job_cores()) as pool:
            return list(pool.map(self._search, lines, repeat(count), hints or repeat(())))

    def options(self, words: list[str]) -> Records:
        starts, sizes = np.divmod(np.arange(len(words) * LONGEST_PHRASE), LONGEST_PHRASE)
        fits = starts + sizes < len(words)
        starts, sizes = starts[fits], sizes[fits] + 1
        keys = phrase_keys(keys_of(word.lower() for word in words), starts, sizes)
        firsts = self.sources.searchsorted(keys)
        counts = self.sources.searchsorted(keys, "right") - firsts
        span = np.repeat(np.arange(len(keys)), counts)
        found = self._from_table(np.arange(len(span)) + (firsts - counts.cumsum() + counts)[span])
        found["start"], found["end"] = starts[span], (starts + sizes)[span]

        made = list(map(self._word_options, words, (counts[sizes == 1] > 0).tolist()))
        extra = np.frombuffer(bytearray().join(made), OPTION)
        extra["start"] = np.repeat(np.arange(len(words)), [len(m) // OPTION.itemsize for m in made])
        extra["end"] = extra["start"] + 1
        options = np.concatenate([found, extra], dtype=OPTION)
        return options[np.lexsort((options["end"], options["start"]))]

    def _search(self, line: str, count: int, hints: Sequence[str]) -> list[Candidate]:
        source, model = self._read(line), self.model
        options = self.options(source.words)
        matches = self.memory.closest(line, _MATCHES)
        models = (
            model.general_model,
            model.domain_model,
            self._rewarding((match.target, match.similarity**2) for match in matches),
            self._rewarding((hint, _HINT_DECAY**rank) for rank, hint in enumerate(hints)),
        )
        paths = decoder.decode(
            options, models, model.weights, self.beam_size, DISTORTION_LIMIT, count
        )
        return [
            Candidate(
                self._spell(options[path], source), decoder.features_of(options, models, path)
            )
            for path in paths
        ]

    def _read(self, line: str) -> Sentence:
        return (
            Sentence.of(line) if self.model.figures_are_alike else Sentence(split_words(line), [])
        )

    def _rewarding(self, translations: Iterable[tuple[str, float]]) -> LanguageModel:
        """Rewards for the n-grams of some translations, which come best first."""
        words, rewards = [BOUNDARY], [0.0]
        for translation, reward in translations:
            target = self._read(translation).words
            for at in first_word(target):
                if (lower := target[at].lower()) in self.vocabulary:
                    target[at] = lower
            words += [*target, BOUNDARY]
            rewards += [reward] * (len(target) + 1)
        return rewarding(keys_of(words), np.array(rewards)) if len(words) > 1 else NO_MODEL

    def _spell(self, used: Records, source: Sentence) -> str:
        keys = used["words"]
        words = [self.spellings[key] for key in keys[keys != 0].tolist()]
        if any(source.words[at][0].isupper() for at in first_word(source.words)):
            for at in first_word(words):
                words[at] = words[at][0].upper() + words[at][1:]
        if not source.figures:
            return join_words(words)
        places = (at for at, word in enumerate(source.words) if word == FIGURE)
        figures = dict(zip(places, source.figures, strict=True))
        covered = (at for span in used[["start", "end"]].tolist() for at in range(*span))
        return Sentence(words, [figures[at] for at in covered if at in figures]).spelled()

    def _from_table(self, rows: NDArray[np.intp]) -> Records:
        entries, options = self.model.table[rows], np.zeros(len(rows), OPTION)
        is_word = entries["words"] > 0
        options["words"] = self.target_keys[entries["words"]] * is_word
        options["length"] = options["features"][:, WORDS] = is_word.sum(axis=1)
        options["features"][:, :WORDS], options["features"][:, PHRASES] = entries["scores"], 1
        options["orientations"] = entries["orientations"]
        return options

    def _make_word_options(self, word: str, is_known: bool) -> bytes:
        """The options that are not in the table: the word as it stands, and guesses."""
        guesses = self.guesser.guess(word, is_known) if self.guesser else []
        if not is_known or not word.islower():
            guesses.append(Guess(word, copied=is_known, guessed=False))
        rows = np.array([guess.row for guess in guesses], np.intp)
        options = self._from_table(rows)
        options["features"][rows < 0, :WORDS] = _UNKNOWN_SCORES
        options["orientations"][rows < 0] = _UNKNOWN_ORIENTATIONS
        options["length"] = options["features"][:, WORDS] = 1
        for features, guess in zip(options["features"], guesses, strict=True):
            features[OF_A_GUESS] = guess[2:]
        spellings = [guess.word for guess in guesses]
        options["words"] = keys_of(spellings)[:, None] * (np.arange(LONGEST_PHRASE) == 0)
        self.spellings.update(zip(options["words"][:, 0].tolist(), spellings, strict=True))
        return options.tobytes()

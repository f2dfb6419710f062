"""Translate text with a phrase-based system."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.base.parallel import job_cores
from mtadapt.models.interface import Hypothesis, Translator, distinct
from mtadapt.models.memory.memory import Memory
from mtadapt.models.phrase import decoder
from mtadapt.models.phrase.decoder import Floats, Records
from mtadapt.models.phrase.features import (
    DOMAIN_MODEL,
    MATCHES_MODEL,
    PHRASES,
    PROBABILITIES,
    WORDS,
)
from mtadapt.models.phrase.language_model import NO_MODEL, LanguageModel, rewarding
from mtadapt.models.phrase.lexicon import WordTranslations
from mtadapt.models.phrase.model import PhraseModel
from mtadapt.models.phrase.options import Options, Spellings
from mtadapt.models.phrase.words import BOUNDARY, FIGURE, Sentence, first_word, in_usual_case
from mtadapt.text.typography import capitalised, straight
from mtadapt.text.words import keys_of, split_words

Hints = Sequence[Sequence[str]]  # For each line, another system's translations, best first.

BEAM_SIZE = 30
DISTORTION_LIMIT = 6
_MATCHES = 4
_HINT_DECAY = 0.8
_SURELY_INDUCED = 0.5


class Readings(NamedTuple):
    """The best translations of a line, best first."""

    lines: list[str]
    features: Floats  # [reading, feature]


class PhraseTranslator(Translator):
    def __init__(
        self, model: PhraseModel, beam_size: int = BEAM_SIZE, memory: Memory | None = None
    ) -> None:
        self.model, self.beam_size, self.languages = model, beam_size, model.languages
        self.memory = Memory.of([]) if memory is None else memory
        self.translations = WordTranslations(model)
        self.options = Options(self.translations, self.memory)

    def knows_word(self, word: str) -> bool:
        self.options.corrected.catch_up()
        is_corrected = ((word := word.lower()),) in self.options.corrected.latest
        is_induced = max(self.model.induced.get(word, {}).values(), default=0) > _SURELY_INDUCED
        return is_corrected or is_induced or bool(self.translations.rows_of(word))

    def propose(self, sentences: Sequence[str], count: int) -> list[list[Hypothesis]]:
        return [
            [self.judged(sentence, each) for each in distinct(self.hypotheses(readings), count)]
            for sentence, readings in zip(sentences, self.readings(sentences, count), strict=True)
        ]

    def judged(self, sentence: str, hypothesis: Hypothesis) -> Hypothesis:
        """With the signals that are too costly to give every reading."""
        usualness = self.translations.usualness(sentence, hypothesis.text)
        return hypothesis._replace(signals={**hypothesis.signals, "usual_words": usualness})

    def readings(
        self, lines: Sequence[str], count: int, hints: Hints | None = None
    ) -> list[Readings]:
        sources = [self._read(straight(line)) for line in lines]
        self.options.prepare({word for source in sources for word in source.words})
        tasks = lines, sources, repeat(count), hints or repeat(())
        if (workers := min(job_cores(), len(lines))) <= 1:
            return list(map(self._search, *tasks))
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(self._search, *tasks))

    def hypotheses(self, readings: Readings) -> list[Hypothesis]:
        lines, features = readings
        scores = features @ self.model.weights
        totals = {
            "phrase_score": scores,
            "phrases": features[:, PHRASES],
            "table_score": features[:, PROBABILITIES].sum(axis=1),
            "domain_model": features[:, DOMAIN_MODEL],
            "close_matches": features[:, MATCHES_MODEL],
        }
        by_word = (np.array([*totals.values()]) / (features[:, WORDS] + 1)).T.tolist()
        signals = (dict(zip(totals, row, strict=True)) for row in by_word)
        return list(map(Hypothesis, lines, scores.tolist(), signals))

    def _search(self, line: str, source: Sentence, count: int, hints: Sequence[str]) -> Readings:
        model, (options, spellings) = self.model, self.options.of(source.words)
        matches = self.memory.closest(line, _MATCHES)
        models = (
            model.general_model,
            model.domain_model,
            self._rewarding((match.target, match.similarity**2) for match in matches),
            self._rewarding((hint, _HINT_DECAY**rank) for rank, hint in enumerate(hints)),
        )
        paths, features = decoder.decode(
            options, source.walls(), models, model.weights, self.beam_size, DISTORTION_LIMIT, count
        )
        return Readings(self._spell(source, options, spellings, paths), features)

    def _read(self, line: str) -> Sentence:
        if self.model.figures_are_alike:
            return Sentence.of(line)
        return Sentence(split_words(line), [])

    def _rewarding(self, translations: Iterable[tuple[str, float]]) -> LanguageModel:
        """Rewards for the n-grams of some translations, which come best first."""
        words, rewards = [BOUNDARY], [0.0]
        for translation, reward in translations:
            target = in_usual_case(self._read(translation).words, self.translations.targets)
            words += [*target, BOUNDARY]
            rewards += [reward] * (len(target) + 1)
        return rewarding(keys_of(words), np.array(rewards)) if len(words) > 1 else NO_MODEL

    def _spell(
        self, source: Sentence, options: Records, unlisted: Spellings, paths: NDArray[np.int64]
    ) -> list[str]:
        rows, listed = np.unique(paths[paths >= 0]), self.options.spellings
        places = (at for at, word in enumerate(source.words) if word == FIGURE)
        figure_at = dict(zip(places, source.figures, strict=False))
        phrases, figures = {-1: list[str]()}, {-1: list[str]()}
        columns = (options[name][rows].tolist() for name in ("words", "start", "end"))
        for row, keys, start, end in zip(rows.tolist(), *columns, strict=True):
            phrases[row] = [listed.get(key) or unlisted[key] for key in keys if key]
            figures[row] = [figure for at, figure in figure_at.items() if start <= at < end]

        is_capital = any(source.words[at][0].isupper() for at in first_word(source.words))
        lines = []
        for path in paths.tolist():
            words = [word for row in path for word in phrases[row]]
            for at in first_word(words) if is_capital else ():
                words[at] = capitalised(words[at])
            in_order = [figure for row in path for figure in figures[row]] if figure_at else []
            lines.append(Sentence(words, in_order).spelled())
        return lines

"""The network's translations guide the phrase-based search, and then both judge what was found.

A small network has the better grammar, but drops and invents words. Phrases cover every word.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from mtadapt.base.lines import Pair
from mtadapt.models.interface import Hypothesis, Translator, distinct
from mtadapt.models.phrase.features import CORRECTED, HINTS_MODEL
from mtadapt.models.phrase.translator import Hints, PhraseTranslator, Readings

STARTING_WEIGHTS = {
    "phrase-based score": 20.0,
    "network's log probability": 0.5,
    "characters": 0.08,
    "only from the network": -3.0,
    "edits from the phrase-based list": -0.6,
}
HINTS, LISTED = 4, 16


class Shortlist(NamedTuple):
    """The candidates for one sentence."""

    texts: list[str]
    features: NDArray[np.float64]  # [candidate, feature], in the order of STARTING_WEIGHTS.
    nearest: list[Hypothesis]  # To each, of those that phrases made.
    favourites: tuple[str, str]  # Of the phrase-based system and of the network, each by itself.


class CombinedTranslator(Translator):
    def __init__(
        self,
        phrase: PhraseTranslator,
        network: Translator,
        weights: Mapping[str, float] = STARTING_WEIGHTS,
    ) -> None:
        self.phrase, self.network, self.languages = phrase, network, phrase.languages
        self.weights = np.array([weights[name] for name in STARTING_WEIGHTS])

    def knows(self, character: str) -> bool:
        return self.network.knows(character)

    def knows_word(self, word: str) -> bool:
        return self.phrase.knows_word(word) or self.network.knows_word(word)

    def score(self, sentences: Sequence[str], translations: Sequence[str]) -> list[float] | None:
        return self.network.score(sentences, translations)

    def propose(self, sentences: Sequence[str], count: int) -> list[list[Hypothesis]]:
        shortlists = self.shortlists(sentences, self.hints(sentences))
        return [
            [self.phrase.judged(sentence, each) for each in self._ranked(shortlist, count)]
            for sentence, shortlist in zip(sentences, shortlists, strict=True)
        ]

    def hints(self, sentences: Sequence[str]) -> list[list[str]]:
        return [[h.text for h in found] for found in self.network.propose(sentences, HINTS)]

    def shortlists(self, sentences: Sequence[str], hints: Hints) -> list[Shortlist]:
        found = self.phrase.readings(sentences, LISTED, hints)
        pairs = [
            (sentence, text)
            for sentence, readings, own in zip(sentences, found, hints, strict=True)
            for text in (*readings.lines, *own)
        ]
        scores = self.score([pair[0] for pair in pairs], [pair[1] for pair in pairs])
        chances = dict(zip(pairs, scores or (), strict=True))
        return list(map(self._shortlist, sentences, found, hints, repeat(chances)))

    def _shortlist(
        self, sentence: str, readings: Readings, own: Sequence[str], chances: Mapping[Pair, float]
    ) -> Shortlist:
        """Phrases may be unable to make the network's `own`, which borrow the nearest's score."""
        listed = {h.text: h for h in distinct(self.phrase.hypotheses(readings), LISTED)}
        is_corrected = readings.features[0, CORRECTED] > 0  # The network has not learned that yet.
        texts = list(dict.fromkeys([*listed, *(() if is_corrected else own)]))
        nearest, features = [], []
        for text in texts:
            other = listed.get(text) or listed[min(listed, key=partial(Indel.distance, text))]
            edits = Indel.distance(text, other.text)
            features.append((other.score, chances[sentence, text], len(text), edits > 0, edits))
            nearest.append(other)
        unguided = np.delete(readings.features, HINTS_MODEL, 1) @ np.delete(
            self.phrase.model.weights, HINTS_MODEL
        )
        favourites = readings.lines[unguided.argmax()], own[0]
        return Shortlist(texts, np.array(features, np.float64), nearest, favourites)

    def _ranked(self, shortlist: Shortlist, count: int) -> Iterator[Hypothesis]:
        texts, features, nearest, favourites = shortlist
        scores = features @ self.weights
        chances, wide = (np.exp(s - np.logaddexp.reduce(s)) for s in (scores, scores / 2))
        for row in np.argsort(-scores, kind="stable")[:count].tolist():
            likeness = partial(Indel.normalized_similarity, text := texts[row])
            likenesses = list(map(likeness, texts))
            signals = {
                "probability": np.exp(features[row, 1]),
                "log_probability_per_character": features[row, 1] / (len(text) + 1),
                "agreement_with_phrases": likeness(favourites[0]),
                "agreement": likeness(favourites[1]),
                "consensus": chances @ likenesses,
                "wide_consensus": wide @ likenesses,
                "posterior": chances[row],
            }
            yield Hypothesis(text, float(scores[row]), {**nearest[row].signals, **signals})

"""The network's translations guide the phrase-based search, and then both judge what was found.

A small network has the better grammar, but drops and invents words. Phrases cover every word.
"""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from mtadapt.models.interface import Hypothesis, Translator
from mtadapt.models.phrase.translator import PhraseTranslator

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

    hypotheses: list[Hypothesis]
    features: NDArray[np.float64]  # [candidate, feature], in the order of STARTING_WEIGHTS.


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
        return [self._ranked(shortlist, count) for shortlist in shortlists]

    def hints(self, sentences: Sequence[str]) -> list[list[str]]:
        return [[h.text for h in found] for found in self.network.propose(sentences, HINTS)]

    def shortlists(
        self, sentences: Sequence[str], hints: Sequence[Sequence[str]]
    ) -> list[Shortlist]:
        listed = self.phrase.propose(sentences, LISTED, hints)
        texts = [
            list(dict.fromkeys([*(hypothesis.text for hypothesis in found), *own]))
            for found, own in zip(listed, hints, strict=True)
        ]
        sources = [sentence for sentence, each in zip(sentences, texts, strict=True) for _ in each]
        chances = iter(self.score(sources, [text for each in texts for text in each]) or ())
        return [
            _shortlist(found, dict(zip(each, islice(chances, len(each)), strict=True)), own[0])
            for found, each, own in zip(listed, texts, hints, strict=True)
        ]

    def _ranked(self, shortlist: Shortlist, count: int) -> list[Hypothesis]:
        scores = shortlist.features @ self.weights
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        ranked = []
        for row in np.argsort(-scores, kind="stable")[:count].tolist():
            text, _, signals = shortlist.hypotheses[row]
            likeness = [Indel.normalized_similarity(text, h.text) for h in shortlist.hypotheses]
            consensus = {"consensus": float(chances @ likeness), "posterior": float(chances[row])}
            ranked.append(Hypothesis(text, float(scores[row]), {**signals, **consensus}))
        return ranked


def _shortlist(listed: list[Hypothesis], chances: dict[str, float], network_best: str) -> Shortlist:
    """Phrases may be unable to make the network's own, so those borrow the nearest one's score."""
    hypotheses, features = [], []
    for row, (text, log_probability) in enumerate(chances.items()):
        is_listed = row < len(listed)
        nearest = (
            listed[row] if is_listed else min(listed, key=lambda h: Indel.distance(text, h.text))
        )
        edits = Indel.distance(text, nearest.text)
        features.append((nearest.score, log_probability, len(text), not is_listed, edits))
        signals = {
            "log_probability_per_character": log_probability / (len(text) + 1),
            "agreement": Indel.normalized_similarity(text, network_best),
        }
        hypotheses.append(Hypothesis(text, 0, {**nearest.signals, **signals}))
    return Shortlist(hypotheses, np.array(features, np.float64))

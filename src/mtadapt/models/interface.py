"""What every kind of model offers. The engine knows nothing else about it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mtadapt.config.corpora import Languages

# The engine cuts what is longer than this, as search costs the square of the length.
MAX_CHARACTERS = 600


class Hypothesis(NamedTuple):
    text: str
    score: float  # Higher is better, among the hypotheses of one sentence.
    # What the model knows of its quality, by name. These compare across sentences.
    signals: Mapping[str, float] = {}


class Translator(ABC):
    """Its sentences are normalised, not empty, and of at most `MAX_CHARACTERS`."""

    languages: Languages

    @abstractmethod
    def propose(self, sentences: Sequence[str], count: int) -> list[list[Hypothesis]]:
        """From one to `count` distinct translations of each sentence, best first."""

    def score(self, sentences: Sequence[str], translations: Sequence[str]) -> list[float] | None:
        """The log probability of each sentence's translation, if this kind can tell."""
        return None

    def knows(self, character: str) -> bool:
        """Whether a word with this character can pass through the model unharmed."""
        return True

    def knows_word(self, word: str) -> bool:
        """Whether the model has learned to translate this word, in any case."""
        return True

    def translate(self, sentences: Sequence[str]) -> list[str]:
        return [hypotheses[0].text for hypotheses in self.propose(sentences, 1)]


def distinct(hypotheses: Sequence[Hypothesis], count: int) -> list[Hypothesis]:
    """The first `count` that read differently."""
    firsts: dict[str, Hypothesis] = {}
    for hypothesis in hypotheses:
        firsts.setdefault(hypothesis.text, hypothesis)
    return list(firsts.values())[:count]

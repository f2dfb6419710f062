"""The translations of single words that a phrase table holds."""

from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process

from mtadapt.models.phrase.features import IN_MEMORY
from mtadapt.models.phrase.model import PhraseModel
from mtadapt.text.words import keys_of, words_of

Lexicon = dict[str, dict[str, float]]

_CACHED_WORDS = 20_000
_LEAST_LIKENESS = 60  # Out of 100, for one word to count as a form of another.
# A word's frequency in the domain is judged by its rank there, after Zipf and Mandelbrot.
_RANK_OF_UNSEEN, _RANK_OFFSET, _RANK_POWER = 20_000, 100, -0.7


class WordTranslations:
    def __init__(self, model: PhraseModel) -> None:
        self.model, self.sources = model, model.table["source"].copy()
        self.targets = set(model.target_words)
        self.of = lru_cache(_CACHED_WORDS)(self._look_up)
        self._ranks = {w.lower(): rank for rank, w in reversed(list(enumerate(model.domain_words)))}

    def rows_of(self, word: str) -> range:
        """In the table, best first."""
        (key,) = keys_of([word.lower()])
        return range(*(int(self.sources.searchsorted(key, end)) for end in ("left", "right")))

    def is_settled(self, word: str, other: str) -> bool:
        """Whether the memory translates `word` in another way, although it knows `other`."""
        rows = self.rows_of(word)
        return (
            bool(rows and self.model.table[rows[0]]["scores"][IN_MEMORY]) and other in self._ranks
        )

    def whole(self) -> Lexicon:
        return {word: found for word in self.model.source_words if (found := self._look_up(word))}

    def usualness(self, source: str, translation: str) -> float:
        """The chance that a translator of the domain picks these words, or other forms of them."""
        words, made = words_of(source), words_of(translation)
        options = [(at, *option) for at, w in enumerate(words) for option in self.of(w).items()]
        if not (options and made):
            return 0.0
        places, targets, sureness = zip(*options, strict=True)
        ranks = np.array([self._ranks.get(target, _RANK_OF_UNSEEN) for target in targets])
        chances = sureness * (ranks + _RANK_OFFSET) ** _RANK_POWER
        chances /= np.bincount(places, chances).take(places)
        likeness = process.cdist(targets, made, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        lengths = np.array(list(map(len, words)))
        return float(chances * likeness.max(axis=1) @ lengths.take(places) / lengths.sum() / 100)

    def _look_up(self, word: str) -> dict[str, float]:
        """How surely each lower-case word translates `word`, from 0 to 1."""
        span = self.rows_of(word)
        rows = self.model.table[span.start : span.stop]
        rows = rows[rows["words"][:, 1] == 0][::-1]
        targets = (self.model.target_words[id_].lower() for id_ in rows["words"][:, 0])
        return dict(zip(targets, np.exp(rows["scores"][:, 2:4].mean(axis=1)).tolist(), strict=True))

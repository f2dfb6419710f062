"""The translations of single words that a phrase table holds."""

from collections import defaultdict

import numpy as np

from mtadapt.models.phrase.model import PhraseModel
from mtadapt.text.words import keys_of

Lexicon = dict[str, dict[str, float]]


def lexicon_of(model: PhraseModel) -> Lexicon:
    """For each source word, how surely each lower-case word translates it, from 0 to 1."""
    words = dict(zip(keys_of(model.source_words).tolist(), model.source_words, strict=True))
    rows = model.table[model.table["words"][:, 1] == 0]
    sureness = np.exp(rows["scores"][:, 2:4].mean(axis=1))
    lexicon: Lexicon = defaultdict(dict)
    columns = rows["source"], rows["words"][:, 0], sureness
    for key, target, sure in zip(*(column.tolist() for column in columns), strict=True):
        if key in words:
            lexicon[words[key]].setdefault(model.target_words[target].lower(), sure)
    return dict(lexicon)

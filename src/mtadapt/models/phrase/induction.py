"""Find translations of words in two texts of one domain that do not translate each other.

A word and its translation keep the same company, which the known words carry from one language
into the other (Rapp, 1999). They are also about as frequent, and may be spelled alike.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from scipy import sparse, special

from mtadapt.config.corpora import Languages
from mtadapt.models.phrase.lexicon import Lexicon
from mtadapt.text.stems import stemmer
from mtadapt.text.words import without_accents, words_of

Matrix = NDArray[np.float32]

_MOST_WORDS, _MOST_CONTEXTS, _WINDOW = 6000, 1500, 6
_SMOOTHING, _NEIGHBOURS = 0.3, 5
_SHORTNESS, _LIKENESS_BY_CHANCE = 4, 0.35
_LEAST_CHANCE = 0.05
# Fitted by maximum likelihood, with the words that a table knew as examples.
_COMPANY, _SPELLING, _ENDING, _FREQUENCY_GAP, _TAKEN = 14.8, 16.6, 1.2, -1.3, -2.6


class _Side:
    """The words of a text that occur more than once, and which stand near which."""

    def __init__(self, lines: Iterable[str], language: str) -> None:
        text = [word for line in lines for word in (*words_of(line), *[""] * _WINDOW)]
        common = Counter(filter(None, text)).most_common(_MOST_WORDS)
        self.words = [word for word, count in common if count > 1]
        self.ids = {word: id_ for id_, word in enumerate(self.words)}
        size = len(self.words)
        ids = np.array([self.ids.get(word, size) for word in text], np.intp)
        counts = np.bincount(ids, minlength=size)[:size]
        self.shares = (counts / max(1, counts.sum())).astype(np.float32)

        near = sparse.csr_array((size + 1, size + 1), dtype=np.float32)
        for gap in range(1, _WINDOW + 1):
            nearness = np.full(len(ids[gap:]), gap**-0.5, np.float32)
            near += sparse.csr_array((nearness, (ids[:-gap], ids[gap:])), near.shape)
        self.stems = np.unique(list(map(stemmer(language), self.words)), return_inverse=True)[1]
        self.to_stems = sparse.csr_array(
            (np.ones(size, np.float32), (np.arange(size), self.stems)), (size, size)
        )
        self.near = (self.to_stems.T @ (near + near.T)[:size, :size])[: len(set(self.stems))]


def induce(
    source_text: Iterable[str], target_text: Iterable[str], known: Lexicon, languages: Languages
) -> Lexicon:
    """The likely translations that are not `known`, each with its probability."""
    source, target = map(_Side, (source_text, target_text), languages.codes)
    if min(source.near.shape[0], target.near.shape[0]) <= _NEIGHBOURS:
        return {}
    carry = _translation_matrix(source, target, known)
    scores = _COMPANY * _company(source, target, carry)
    scores += _SPELLING * _spelled_alike(source.words, target.words)
    scores += _ENDING * _endings_fit(source.words, target.words, known)
    scores += _FREQUENCY_GAP * abs(np.log(source.shares)[:, None] - np.log(target.shares))
    expected = carry * source.shares[:, None] / target.shares
    scores += _TAKEN * (expected.sum(axis=0) - expected.toarray()).clip(max=1)

    chances = np.sqrt(special.softmax(scores, axis=1) * special.softmax(scores, axis=0))
    found: Lexicon = {}
    for row, column in np.argwhere(chances > _LEAST_CHANCE).tolist():
        word, translation = source.words[row], target.words[column]
        if word not in known or translation not in (word, *known[word]):
            found.setdefault(word, {})[translation] = round(float(chances[row, column]), 3)
    return found


def _translation_matrix(source: _Side, target: _Side, known: Lexicon) -> sparse.csr_array:
    """[source word, target word]. Each row sums to one, and favours the domain's own words."""
    matrix = sparse.dok_array((len(source.words), len(target.words)), dtype=np.float32)
    for row, word in enumerate(source.words):
        for translation, sureness in known.get(word, {word: 1.0}).items():
            if (column := target.ids.get(translation)) is not None:
                matrix[row, column] = sureness**1.5 * target.shares[column] ** 0.5
    return sparse.csr_array(matrix.tocsr() / (matrix.sum(axis=1)[:, None] + 1e-12))


def _company(source: _Side, target: _Side, carry: sparse.csr_array) -> Matrix:
    """How alike the words' neighbours are, beyond how alike they are to those of many words."""
    shared = np.minimum(source.shares @ carry @ target.to_stems, target.shares @ target.to_stems)
    contexts = target.to_stems[:, np.argsort(-shared)[:_MOST_CONTEXTS]]
    cosines = _profiles(source.near @ carry @ contexts) @ _profiles(target.near @ contexts).T
    across, down = (
        np.partition(each, -_NEIGHBOURS)[:, -_NEIGHBOURS:].mean(axis=1)
        for each in (cosines, cosines.T)
    )
    return np.asarray((2 * cosines - across[:, None] - down)[source.stems][:, target.stems])


def _profiles(counts: sparse.csr_array) -> Matrix:
    """Unit vectors of smoothed, positive pointwise mutual information."""
    seen = counts.toarray().astype(np.float32)
    usual = seen.sum(axis=0) ** 0.75
    expected = seen.sum(axis=1, keepdims=True) * usual / (usual.sum() + 1e-9)
    surprise = np.log((seen + _SMOOTHING) / (expected + _SMOOTHING)).clip(0)
    return np.asarray(surprise / (np.linalg.norm(surprise, axis=1, keepdims=True) + 1e-9))


def _spelled_alike(sources: Sequence[str], targets: Sequence[str]) -> Matrix:
    """Short words often look alike by chance, so they count for less."""
    sides = without_accents(sources), without_accents(targets)
    letters = np.add.outer(*(np.array(list(map(len, side)), np.float32) for side in sides))
    shared = process.cdist(*sides, scorer=fuzz.ratio) / 100 * letters
    return np.asarray((shared / (letters + _SHORTNESS) - _LIKENESS_BY_CHANCE).clip(0))


def _endings_fit(sources: Sequence[str], targets: Sequence[str], known: Lexicon) -> Matrix:
    """How much likelier than chance their last two letters go together, as plurals do."""
    pairs = [(word, max(found, key=found.__getitem__)) for word, found in known.items()]
    rows, columns = (
        np.unique([w[-2:] for w in (*own, *(pair[side] for pair in pairs))], return_inverse=True)[1]
        for side, own in enumerate((sources, targets))
    )
    seen = np.zeros((rows.max() + 1, columns.max() + 1), np.float32)
    np.add.at(seen, (rows[len(sources) :], columns[len(targets) :]), 1)
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / max(1, len(pairs))
    fit = np.log((seen + 1) / (expected + 1))
    return np.asarray(fit[rows[: len(sources)]][:, columns[: len(targets)]])

"""The paper's rule: accept lines as near to a domain's centroid as its own farthest line."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import svds

from mtadapt.base.errors import InputError

_DIMENSIONS = 128
_MOST_WORDS = 50_000

# ASCII punctuation becomes a space. Bytes split several times faster than a pattern matches.
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


class Centroid:
    """The cosine to the guide's centroid, less the lowest of the guide's own."""

    def __init__(self, guide: Sequence[str], pool: Sequence[str]) -> None:
        self.vectors = SentenceVectors(pool)
        domain = self.vectors.embed(guide)
        domain = domain[domain.any(axis=1)]
        if not len(domain):
            raise InputError("No word of the sample occurs in the pool; are they in one language?")
        self.centroid = unit_length(domain.mean(axis=0))
        self.radius = self._cosines(domain).min()

    def __call__(self, lines: Sequence[str]) -> NDArray[np.float32]:
        vectors = self.vectors.embed(lines)
        return np.where(vectors.any(axis=1), self._cosines(vectors) - self.radius, -np.inf)

    def _cosines(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(np.einsum("ij,j", vectors, self.centroid))


class SentenceVectors:
    """Sums of word vectors, which latent semantic analysis learns from `lines`."""

    def __init__(self, lines: Sequence[str]) -> None:
        lines_with = Counter(chain.from_iterable(dict.fromkeys(_words(line)) for line in lines))
        common = lines_with.most_common(_MOST_WORDS)
        # Column 0 collects unknown words, and has no weight.
        self.columns = {word: column for column, (word, _) in enumerate(common, start=1)}
        rarity = np.log1p([0, *(len(lines) / count for _, count in common)], dtype=np.float32)

        weighted = self._count(lines) * rarity
        weighted.sum_duplicates()
        norms = np.sqrt((weighted * weighted).sum(axis=1, dtype=np.float32))
        weighted = (weighted / norms.clip(min=1e-9)[:, None]).tocsr()
        dimensions = min(_DIMENSIONS, min(weighted.shape) - 1)
        topics = svds(weighted, dimensions, rng=0, return_singular_vectors="vh")[2]
        self.word_vectors = np.ascontiguousarray(topics.T * rarity[:, None])
        self.word_vectors[0] = 0
        # What all sentences share says nothing about a domain.
        self.mean = np.zeros(dimensions, np.float32)
        self.mean = self.embed(lines).mean(axis=0)

    def embed(self, lines: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors [line, dimension]; zero for a line with no known word."""
        vectors = unit_length(self._count(lines) @ self.word_vectors)
        return unit_length(vectors - self.mean * vectors.any(axis=1, keepdims=True))

    def _count(self, lines: Sequence[str]) -> sparse.csr_array:
        words = [_words(line) for line in lines]
        columns = np.fromiter(
            map(self.columns.get, chain.from_iterable(words), repeat(0)), np.int32
        )
        starts = np.cumsum([0, *map(len, words)])
        counts = (np.ones(len(columns), np.float32), columns, starts)
        return sparse.csr_array(counts, shape=(len(lines), len(self.columns) + 1))


def unit_length(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    norms = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / norms.clip(min=1e-9), np.float32)


def _words(line: str) -> list[bytes]:
    return line.lower().encode().translate(_SEPARATORS).split()

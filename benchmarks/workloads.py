"""The model shapes and the real text that both sides of a comparison get."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mtadapt.base.lines import Bitext, read_lines
from mtadapt.config.stages import NetworkSettings, SubwordSettings
from mtadapt.models.neural.batches import Pairs, group_by_length
from mtadapt.text.tokens import Sentences
from mtadapt.text.vocabulary import Vocabulary

BEAM_SIZE = 6


@dataclass(frozen=True)
class Size:
    width: int
    merges: int
    is_tied: bool
    batch_tokens: int
    train_batches: int
    decode_length: int
    decode_batches: int
    decode_batch_size: int

    @property
    def vocabulary(self) -> int:
        return self.merges + 1000  # Room for characters and bytes.

    @property
    def network(self) -> NetworkSettings:
        """Eole has one width, and halves it for each direction of the encoder."""
        return NetworkSettings(
            embedding_size=self.width,
            encoder_size=self.width // 2,
            decoder_size=self.width,
            attention_size=self.width,
            tie_embeddings=self.is_tied,
            lexical_shortcut=self.is_tied,
        )


SIZES = {
    "cpu": {
        "paper": Size(512, 29_000, False, 2000, 8, 24, decode_batches=2, decode_batch_size=60),
        "quick": Size(256, 4000, True, 1000, 40, 12, decode_batches=8, decode_batch_size=120),
    },
    "cuda": {
        "paper": Size(512, 29_000, False, 8000, 60, 24, decode_batches=8, decode_batch_size=512),
        "quick": Size(256, 4000, True, 8000, 60, 12, decode_batches=16, decode_batch_size=512),
    },
}


@dataclass(frozen=True)
class Workload:
    size: Size
    train: Pairs
    decode: list[np.ndarray]  # Batches of sentences that all have `decode_length` tokens and END.

    @classmethod
    def cut(cls, corpus: Bitext, size: Size, cache: Path) -> "Workload":
        subwords = Vocabulary.load(learn_once(corpus, size.merges, cache)).source
        source, target = (Sentences.encode(list(read_lines(side)), subwords) for side in corpus)

        # Full batches, evenly spaced over the corpus's range of lengths.
        groups = group_by_length(Pairs(source, target).lengths, size.batch_tokens)
        picks = np.linspace(0, len(groups), 2 * size.train_batches, endpoint=False)[1::2]
        rows = np.concatenate([groups[int(pick)] for pick in picks])
        train = Pairs(*(_subset(side, rows) for side in (source, target)))

        rows = np.flatnonzero(source.lengths == size.decode_length + 1)
        batches = np.resize(rows, (size.decode_batches, size.decode_batch_size))
        return cls(size, train, [source.padded(rows) for rows in batches])

    @property
    def decode_tokens(self) -> int:
        return sum(map(len, self.decode)) * self.size.decode_length


def learn_once(corpus: Bitext, merges: int, cache: Path) -> Path:
    path = cache / f"subwords-{merges}-{corpus.source.stat().st_size}.json"
    if not path.exists():
        settings = SubwordSettings(merges=merges, fold_case=False)
        Vocabulary.learn(corpus, settings).save(path)
    return path


def _subset(sentences: Sentences, rows: np.ndarray) -> Sentences:
    padded = sentences.padded(rows)
    return Sentences(padded[padded > 0].astype(np.int32))

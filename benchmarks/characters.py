"""Character against subword decoding in words a second, with the shapes of Chung et al."""

import math
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from benchmarks.measurement import least_seconds
from mtadapt.base.lines import Bitext, read_pairs
from mtadapt.config.corpora import Languages
from mtadapt.config.stages import NetworkSettings, SearchSettings
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.network import Network
from mtadapt.models.neural.translator import NeuralTranslator
from mtadapt.text.characters import Characters
from mtadapt.text.subwords import END
from mtadapt.text.tokens import Sentences
from mtadapt.text.vocabulary import Vocabulary

SHAPE = NetworkSettings(
    cell="gru",
    decoder_layers=2,
    embedding_size=512,
    encoder_size=512,
    decoder_size=1024,
    attention_size=512,
    attention_sees_previous=True,
    tie_embeddings=False,
    lexical_shortcut=False,
)
SEARCH = SearchSettings(beam_size=15, length_limit=1, length_slack=0)


def words_a_second(corpus: Bitext, subwords: Path, by_character: bool, batch_size: int) -> float:
    """An untrained model is made to write as many symbols as each real translation has."""
    typical = (pair for pair in read_pairs(corpus) if 18 <= pair[1].count(" ") < 24)
    sources, targets = map(list, zip(*islice(typical, 2 * batch_size), strict=True))
    joint = Vocabulary.load(subwords).source
    vocabulary = Vocabulary(joint, Characters.learn(targets) if by_character else joint)
    network = Network(SHAPE, *vocabulary.sizes)
    with torch.no_grad():
        network.output.bias[END] = -math.inf
    model = NeuralModel(network, vocabulary, Languages(source="en", target="es"), SEARCH)
    translator = NeuralTranslator([model])

    source, target = map(Sentences.encode, (sources, targets), vocabulary)
    groups = np.arange(len(sources)).reshape(2, -1)
    batches = [(source.padded(rows), target.lengths[rows] - 1) for rows in groups]
    calls = [[batch] for batch in batches] if batch_size == 1 else [batches]
    taken = least_seconds(lambda: list(map(translator.search_batches, calls)))
    return sum(len(line.split()) for line in targets) / taken

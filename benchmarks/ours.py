"""Our training and decoding rates, in target tokens a second."""

import math
from collections.abc import Callable

import numpy as np
import torch

from benchmarks.measurement import least_seconds, seconds
from benchmarks.workloads import BEAM_SIZE, Workload
from mtadapt.config.corpora import Languages
from mtadapt.config.stages import SearchSettings, TrainingSettings
from mtadapt.models.neural.batches import Batch
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.network import Network
from mtadapt.models.neural.training import Trainer
from mtadapt.models.neural.translator import NeuralTranslator
from mtadapt.text.subwords import END, Subwords
from mtadapt.text.vocabulary import Vocabulary


def train(workload: Workload, cuda_graphs: bool = False) -> float:
    size = workload.size
    settings = TrainingSettings(batch_tokens=size.batch_tokens, cuda_graphs=cuda_graphs)
    trainer = Trainer(Network(size.network, size.vocabulary), settings, Hardware.best())
    return training_rate(workload, lambda batch: trainer.update(batch, 2e-4))


def training_rate(workload: Workload, update: Callable[[Batch], torch.Tensor]) -> float:
    def epoch() -> float:
        device, shuffle = Hardware.best().device, np.random.default_rng(0)
        batches = workload.train.batches(workload.size.batch_tokens, device, shuffle)
        return float(sum(map(update, batches)))  # Reading the loss waits for a GPU.

    epoch()
    return workload.train.target_tokens / seconds(epoch)


def decode(workload: Workload) -> float:
    translator = _endless_translator(workload)
    batches = list(map(_with_lengths, workload.decode))
    taken = least_seconds(lambda: translator.search_batches(batches))
    return workload.decode_tokens / taken


def latency(workload: Workload) -> float:
    """Milliseconds for one sentence."""
    translator = _endless_translator(workload)
    sentences = [[_with_lengths(row[None])] for row in workload.decode[0][:5]]
    return 1000 * least_seconds(lambda: list(map(translator.search_batches, sentences))) / 5


def _with_lengths(batch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return batch, np.full(len(batch), batch.shape[1] - 1)


def _endless_translator(workload: Workload) -> NeuralTranslator:
    """An untrained model that writes as many tokens as it reads, as the peer is made to."""
    network = Network(workload.size.network, workload.size.vocabulary)
    with torch.no_grad():
        network.output.bias[END] = -math.inf
    subwords = Subwords([], [], False)
    model = NeuralModel(
        network, Vocabulary(subwords, subwords), Languages(source="en", target="es")
    )
    return NeuralTranslator(
        [model], SearchSettings(beam_size=BEAM_SIZE, length_limit=1, length_slack=0)
    )

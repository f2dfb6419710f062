"""The best hardware at hand against plain fp32 on the CPU. With a GPU, this checks CUDA."""

import copy

import numpy as np
import pytest
import torch
from conftest import COMMON, FP32, HOME, LANGUAGES, encode, random_network, toy_pairs

from benchmarks.plain import plain_loss
from mtadapt.config.stages import TrainingSettings
from mtadapt.models.neural.hardware import Hardware, has_working_gpu
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.training import Trainer
from mtadapt.models.neural.translator import NeuralTranslator
from mtadapt.text.vocabulary import Vocabulary

BEST = Hardware.best()


def test_loss_and_gradients(subwords):
    network = random_network(len(subwords), noise=0).train()
    pairs = encode(toy_pairs(60, COMMON | HOME, 0), subwords)
    trainer = Trainer(copy.deepcopy(network), TrainingSettings(), BEST)
    trainer.loss(next(pairs.batches(1000, BEST.device))).backward()
    plain_loss(network, next(pairs.batches(1000, FP32.device)), 0).backward()
    for ours, plain in zip(trainer.network.parameters(), network.parameters(), strict=True):
        assert (ours.grad.cpu() - plain.grad).norm() < 0.1 * plain.grad.norm()


@pytest.mark.parametrize("cuda_graphs", [False, True])
def test_training_storing_and_search(subwords, tmp_path, cuda_graphs):
    train, test = toy_pairs(1500, COMMON | HOME, 0), toy_pairs(50, COMMON | HOME, 1)
    settings = TrainingSettings(
        epochs=6, batch_tokens=200, learning_rate=0.02, cuda_graphs=cuda_graphs
    )
    network = random_network(len(subwords))
    Trainer(network, settings, BEST).fit(encode(train, subwords), encode(test, subwords), seed=0)
    NeuralModel(network, Vocabulary(subwords, subwords), LANGUAGES).save(tmp_path)

    sources, targets = zip(*test, strict=True)
    for hardware in (BEST, FP32):
        translator = NeuralTranslator([NeuralModel.load(tmp_path)], hardware=hardware)
        assert np.mean(np.array(translator.translate(sources)) == targets) > 0.8


def test_card_that_cannot_run_a_kernel_gives_way_to_the_cpu(monkeypatch):
    def ones(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    uncached = has_working_gpu.__wrapped__
    monkeypatch.setattr("mtadapt.models.neural.hardware.has_working_gpu", uncached)
    assert Hardware.best().device.type == "cpu"

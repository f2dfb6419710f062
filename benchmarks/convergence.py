"""Time to a given dev loss, which shows that the fast path learns as much from each token."""

import numpy as np
import torch

from benchmarks import plain
from benchmarks.measurement import Measurement, seconds
from benchmarks.workloads import Workload
from mtadapt.config.stages import TrainingSettings
from mtadapt.models.neural.batches import Pairs
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.network import Network
from mtadapt.models.neural.training import Trainer

UPDATES, UPDATES_BETWEEN_CHECKS = 200, 10
LEARNING_RATE = 0.002


def compare(workload: Workload, dev: Pairs) -> tuple[Measurement, Measurement]:
    """Milliseconds until each side first has the lowest dev loss that both reach."""
    curves = {"ours": _curve(workload, dev, False), plain.NAME: _curve(workload, dev, True)}
    goal = max(min(loss for _, loss in curve) for curve in curves.values())
    ours, theirs = (
        Measurement(name, 1000 * next(time for time, loss in curve if loss <= goal))
        for name, curve in curves.items()
    )
    return ours, theirs


def _curve(workload: Workload, dev: Pairs, is_plain: bool) -> list[tuple[float, float]]:
    size, hardware = workload.size, Hardware.best()
    torch.manual_seed(0)
    settings = TrainingSettings(batch_tokens=size.batch_tokens)
    trainer = Trainer(Network(size.network, size.vocabulary), settings, hardware)
    plain_update = plain.updater(trainer.network, LEARNING_RATE)
    update = plain_update if is_plain else lambda batch: trainer.update(batch, LEARNING_RATE)
    batches = workload.train.batches(size.batch_tokens, hardware.device, np.random.default_rng(0))
    curve, taken = [], 0.0
    for count, batch in enumerate(batches, start=1):
        taken += seconds(lambda batch=batch: float(update(batch)))
        if count % UPDATES_BETWEEN_CHECKS == 0:
            curve.append((taken, trainer.measure(dev)))
    return curve

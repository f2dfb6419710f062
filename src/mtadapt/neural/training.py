"""Maximum-likelihood training with early stopping, from scratch or from a stored model."""

import copy
import logging
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mtadapt.config.corpora import Languages
from mtadapt.config.stages import FineTuningSettings, NetworkSettings, TrainingSettings
from mtadapt.corpus.lines import Bitext, write_lines
from mtadapt.errors import InputError
from mtadapt.neural.batches import Batch, Pairs, group_by_length
from mtadapt.neural.graphs import BucketedUpdate
from mtadapt.neural.hardware import Hardware
from mtadapt.neural.loss import output_loss
from mtadapt.neural.model import Model
from mtadapt.neural.network import Network
from mtadapt.progress import Progress
from mtadapt.text.subwords import PAD, Subwords

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.1


class Checkpoint(NamedTuple):
    """A point of the learning curve. Losses are in nats per target token."""

    updates: int
    seconds: float
    train_loss: float
    dev_loss: float


def train_model(
    *,
    subwords: Path,
    train: Bitext,
    dev: Bitext,
    languages: Languages,
    network: NetworkSettings,
    settings: TrainingSettings,
    seed: int,
    model: Path,
    curve: Path,
) -> None:
    codec = Subwords.load(subwords)
    torch.manual_seed(seed)
    fresh = Model(Network(network, len(codec)), codec, languages)
    trainer = Trainer(fresh.network, settings, Hardware.best())
    _write_curve(curve, trainer.fit(Pairs.open(train), Pairs.open(dev), seed))
    fresh.save(model)


def fine_tune_model(
    *,
    parent: Path,
    train: Bitext,
    dev: Bitext,
    settings: FineTuningSettings,
    seed: int,
    model: Path,
    curve: Path,
) -> None:
    torch.manual_seed(seed)
    tuned, dev_pairs = Model.load(parent), Pairs.open(dev)
    trainer = Trainer(tuned.network, settings, Hardware.best())
    starting_weights = copy.deepcopy(tuned.network.state_dict())
    start = Checkpoint(0, 0, math.nan, trainer.measure(dev_pairs))
    _write_curve(curve, [start, *trainer.fit(Pairs.open(train), dev_pairs, seed)])
    for name, weights in tuned.network.state_dict().items():
        weights.lerp_(starting_weights[name], settings.parent_share)
    tuned.save(model)


def _write_curve(path: Path, points: list[Checkpoint]) -> None:
    rows = ["{}\t{:.1f}\t{:.4f}\t{:.4f}".format(*point) for point in points]
    write_lines(path, ["\t".join(Checkpoint._fields), *rows])


class Trainer:
    def __init__(self, network: Network, settings: TrainingSettings, hardware: Hardware) -> None:
        self.network = network.to(hardware.device)
        self.settings = settings
        self.hardware = hardware
        # A tensor, so that a captured update sees it change.
        self.learning_rate = torch.tensor(settings.learning_rate, device=hardware.device)
        options: dict[str, Any] = {"lr": self.learning_rate, "fused": True}
        self.optimiser: torch.optim.Optimizer = (
            torch.optim.SGD(network.parameters(), **options)
            if settings.optimiser == "sgd"
            else torch.optim.Adam(
                network.parameters(),
                betas=(0.9, 0.98),
                capturable=settings.cuda_graphs and hardware.device.type == "cuda",
                **options,
            )
        )
        self._run_update: Callable[[Batch], Tensor] = self._update
        if settings.cuda_graphs:
            self._run_update = BucketedUpdate(self._update, settings.batch_tokens)

    def fit(self, train: Pairs, dev: Pairs, seed: int) -> list[Checkpoint]:
        """Train, and leave the network with the weights that had the lowest dev loss."""
        log.info("Training on %s", self.hardware)
        started = time.monotonic()
        curve: list[Checkpoint] = []
        best_loss, best_weights, misses = math.inf, self.network.state_dict(), 0
        for updates, train_loss in self._train_in_stretches(train, seed):
            dev_loss = self.measure(dev)
            if not math.isfinite(dev_loss):
                raise InputError(f"Training diverged by update {updates}; lower `learning_rate`.")
            curve.append(Checkpoint(updates, time.monotonic() - started, train_loss, dev_loss))
            log.info("Update %d: train loss %.3f, dev loss %.3f", updates, train_loss, dev_loss)
            if dev_loss < best_loss:
                best_loss, misses = dev_loss, 0
                best_weights = copy.deepcopy(self.network.state_dict())
            elif (misses := misses + 1) == self.settings.patience:
                log.info("Stopping early, as dev loss no longer falls")
                break
        self.network.load_state_dict(best_weights)
        return curve

    def update(self, batch: Batch, learning_rate: float) -> Tensor:
        """One step of the optimiser. Gives the batch's summed loss."""
        self.network.train()
        self.learning_rate.fill_(learning_rate)
        return self._run_update(batch)

    def loss(self, batch: Batch, smoothing: float = 0.0) -> Tensor:
        with self.hardware.autocast():
            features = self.network(batch.source, batch.target)
        return output_loss(
            features.flatten(0, 1).index_select(0, batch.positions).to(self.hardware.dtype),
            self.network.output,
            batch.target.flatten()[batch.positions],
            smoothing,
        )

    @torch.no_grad()
    def measure(self, pairs: Pairs) -> float:
        """Cross-entropy per target token."""
        self.network.eval()
        batches = pairs.batches(self.settings.batch_tokens, self.hardware.device)
        return float(sum(self.loss(batch) for batch in batches)) / pairs.target_tokens

    def _update(self, batch: Batch) -> Tensor:
        loss = self.loss(batch, self.settings.label_smoothing)
        (loss / (batch.target != PAD).sum()).backward()
        torch.nn.utils.clip_grad_norm_(
            self.network.parameters(), self.settings.clip_norm, foreach=True
        )
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.detach()

    def _train_in_stretches(self, pairs: Pairs, seed: int) -> Iterator[tuple[int, float]]:
        """Train, pausing when dev loss is due to give the update count and the mean loss."""
        settings, device = self.settings, self.hardware.device
        per_epoch = len(group_by_length(pairs.lengths, settings.batch_tokens))
        progress = Progress("target tokens", pairs.target_tokens * settings.epochs)
        updates, tokens, loss = 0, 0, torch.zeros((), device=device)
        for epoch in range(settings.epochs):
            shuffle = np.random.default_rng([seed, epoch])
            for batch in pairs.batches(settings.batch_tokens, device, shuffle):
                share_done = (updates + 0.5) / (per_epoch * settings.epochs)
                loss += self.update(batch, learning_rate_at(share_done, settings))
                updates += 1
                tokens += len(batch.positions)
                progress.advance(len(batch.positions))
                if updates % settings.validate_every == 0 or updates % per_epoch == 0:
                    yield updates, float(loss) / tokens
                    tokens, loss = 0, torch.zeros_like(loss)


def learning_rate_at(share_done: float, settings: TrainingSettings) -> float:
    if settings.schedule == "constant":
        return settings.learning_rate
    rising, falling = share_done / _WARM_UP_SHARE, (1 - share_done) / (1 - _WARM_UP_SHARE)
    return settings.learning_rate * min(rising, falling)

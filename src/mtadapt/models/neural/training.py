"""Maximum-likelihood training with early stopping, from scratch or from a stored model."""

import copy
import logging
import math
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Bitext, read_pairs, write_lines
from mtadapt.base.progress import Progress
from mtadapt.config.corpora import Languages
from mtadapt.config.stages import FineTuningSettings, NetworkSettings, TrainingSettings
from mtadapt.models.kinds import open_trainable
from mtadapt.models.neural.batches import Batch, Pairs, group_by_length
from mtadapt.models.neural.checkpoint import Checkpoint, CurvePoint, Run
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.network import Network
from mtadapt.models.neural.updates import Updater
from mtadapt.text.tokens import Sentences
from mtadapt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.1
_PAIRS_WITHOUT_DEV = 200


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
    scratch: Path | None = None,
) -> None:
    """A run that is given the `scratch` folder of a broken one goes on from there."""
    vocabulary = Vocabulary.load(subwords)
    pairs, dev_pairs = (Pairs.encode_files(text, vocabulary, scratch) for text in (train, dev))
    torch.manual_seed(seed)
    fresh = NeuralModel(Network(network, *vocabulary.sizes), vocabulary, languages)
    trainer = Trainer(fresh.network, settings, Hardware.best())
    points = trainer.fit(pairs, dev_pairs, seed, scratch)
    if trainer.rank == 0:
        fresh.save(model)
        _write_curve(points, curve)


def fine_tune_model(
    *,
    parent: Path,
    train: Bitext,
    settings: FineTuningSettings,
    seed: int,
    model: Path,
    curve: Path,
    dev: Bitext | None = None,
    scratch: Path | None = None,
) -> None:
    """Without `dev`, the loss is measured on a few of the training pairs."""
    tuned = open_trainable(parent)
    pairs = Pairs.encode_files(train, tuned.vocabulary, scratch)
    measured = read_pairs(dev) if dev else islice(read_pairs(train), _PAIRS_WITHOUT_DEV)
    sides = map(list, zip(*measured, strict=True))
    dev_pairs = Pairs(*map(Sentences.encode, sides, tuned.vocabulary))
    trainer = Trainer(tuned.network, settings, Hardware.best())
    starting_weights = copy.deepcopy(tuned.network.state_dict())
    points = [CurvePoint(0, 0, math.nan, trainer.measure(dev_pairs))]
    points += trainer.fit(pairs, dev_pairs, seed, scratch)
    for name, weights in tuned.network.state_dict().items():
        weights.lerp_(starting_weights[name], settings.parent_share)
    if trainer.rank == 0:
        tuned.save(model)
        _write_curve(points, curve)


def _write_curve(points: list[CurvePoint], curve: Path) -> None:
    rows = ["{}\t{:.1f}\t{:.4f}\t{:.4f}".format(*point) for point in points]
    write_lines(curve, ["\t".join(CurvePoint._fields), *rows])


class Trainer(Updater):
    def fit(
        self, train: Pairs, dev: Pairs, seed: int, scratch: Path | None = None
    ) -> list[CurvePoint]:
        """Train, and leave the network with the weights that had the lowest dev loss."""
        checkpoint, settings = Checkpoint(scratch, self), self.settings
        run = checkpoint.resume()
        where = f"{self.hardware}, processes: {self.processes}"
        log.info("Training on %s, from update %d", where, run.updates)
        per_epoch = len(group_by_length(train.lengths, settings.batch_tokens))
        total, started = per_epoch * settings.epochs, time.monotonic() - run.seconds
        tokens_left = train.target_tokens * (total - run.updates) // per_epoch
        progress = Progress("target tokens", tokens_left)
        with checkpoint.due_on_sigterm():
            for batch in self._batches(train, seed, *divmod(run.updates, per_epoch)):
                torch.manual_seed(hash((seed, run.updates, self.rank)))
                run.loss += self.update(
                    batch, learning_rate_at((run.updates + 0.5) / total, settings)
                )
                run.updates, run.tokens = run.updates + 1, run.tokens + len(batch.positions)
                run.seconds = time.monotonic() - started
                progress.advance(len(batch.positions))
                if run.updates % settings.validate_every == 0 or run.updates % per_epoch == 0:
                    self._check_health(run, checkpoint)
                    if not self._validate(run, dev):
                        log.info("Stopping early, as dev loss no longer falls")
                        break
                if checkpoint.is_due:
                    self._check_health(run, checkpoint)
                    checkpoint.save(run)
        self.network.load_state_dict(run.best_weights)
        return run.curve

    def _batches(self, pairs: Pairs, seed: int, first_epoch: int, skip: int) -> Iterator[Batch]:
        for epoch in range(first_epoch, self.settings.epochs):
            shuffle = np.random.default_rng([seed, epoch])
            yield from pairs.batches(
                self.settings.batch_tokens, self.hardware.device, shuffle, skip
            )
            skip = 0

    def _validate(self, run: Run, dev: Pairs) -> bool:
        """Add a point to the curve, and say whether to go on."""
        point = CurvePoint(
            run.updates, run.seconds, float(run.loss) / run.tokens, self.measure(dev)
        )
        log.info("Update %d: train loss %.3f, dev loss %.3f", run.updates, *point[2:])
        run.curve.append(point)
        run.tokens, run.loss = 0, torch.zeros_like(run.loss)
        misses = len(run.curve) - 1 - np.argmin([point.dev_loss for point in run.curve])
        if not misses:
            run.best_weights = copy.deepcopy(self.network.state_dict())
        return bool(misses < self.settings.patience)

    def _check_health(self, run: Run, checkpoint: Checkpoint) -> None:
        if not (run.loss + torch.nn.utils.get_total_norm(self.network.parameters())).isfinite():
            is_saved = checkpoint.path and checkpoint.path.exists()
            raise InputError(
                f"Training diverged by update {run.updates}; lower `learning_rate`."
                + (f" The last good checkpoint is {checkpoint.path}." if is_saved else "")
            )


def learning_rate_at(share_done: float, settings: TrainingSettings) -> float:
    if settings.schedule == "constant":
        return settings.learning_rate
    rising, falling = share_done / _WARM_UP_SHARE, (1 - share_done) / (1 - _WARM_UP_SHARE)
    return settings.learning_rate * min(rising, falling)

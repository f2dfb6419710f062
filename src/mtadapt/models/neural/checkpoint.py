"""Where a training run stands, so that it can go on after a kill as if there had been none."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mtadapt.base.errors import InputError
from mtadapt.base.files import atomically
from mtadapt.models.neural.updates import Updater

FORMAT_VERSION = 1

LEAST_SECONDS_BETWEEN_SAVES = 30
_MOST_SHARE_OF_TIME = 0.02


class CurvePoint(NamedTuple):
    """Losses are in nats per target token."""

    updates: int
    seconds: float
    train_loss: float
    dev_loss: float


@dataclass
class Run:
    """The order of the batches and the random noise follow from the seed and `updates`."""

    loss: Tensor  # Summed since the last point of the curve, over `tokens`.
    tokens: int = 0
    updates: int = 0
    seconds: float = 0
    curve: list[CurvePoint] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Checkpoint:
    """With no `folder`, nothing is saved."""

    def __init__(self, folder: Path | None, updater: Updater) -> None:
        self.path = folder / "checkpoint.pt" if folder else None
        self.updater = updater
        self.due = time.monotonic() + LEAST_SECONDS_BETWEEN_SAVES
        self.is_terminating = False

    @property
    def is_due(self) -> bool:
        return self.is_terminating or time.monotonic() >= self.due

    def resume(self) -> Run:
        device = self.updater.hardware.device
        if not (self.path and self.path.exists()):
            return Run(torch.zeros((), device=device))
        stored: dict[str, Any] = torch.load(self.path, device, weights_only=True)
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.path} is from a later release of mtadapt; upgrade it.")
        self.updater.network.load_state_dict(stored["weights"])
        self.updater.restore_optimiser(stored["optimiser"])
        return Run(**stored["run"] | {"curve": [CurvePoint(*p) for p in stored["run"]["curve"]]})

    def save(self, run: Run) -> None:
        """Ends the process afterwards if it was asked to."""
        started = time.monotonic()
        if self.path and self.updater.rank == 0:
            stored = {
                "format_version": FORMAT_VERSION,
                "weights": self.updater.network.state_dict(),
                "optimiser": self.updater.optimiser.state_dict()["state"],
                "run": vars(run) | {"curve": list(map(tuple, run.curve))},
            }
            with atomically(self.path) as partial:
                torch.save(stored, partial)
        if self.is_terminating:
            raise SystemExit(128 + signal.SIGTERM)
        taken = time.monotonic() - started
        self.due = started + max(LEAST_SECONDS_BETWEEN_SAVES, taken / _MOST_SHARE_OF_TIME)

    @contextmanager
    def due_on_sigterm(self) -> Iterator[None]:
        """Schedulers send SIGTERM some seconds before they kill."""
        if not self.path or threading.current_thread() is not threading.main_thread():
            yield
            return
        old = signal.signal(signal.SIGTERM, lambda *_: setattr(self, "is_terminating", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, old)

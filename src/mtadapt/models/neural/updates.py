"""One step of the optimiser, in one process or shared among several."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from mtadapt.config.stages import TrainingSettings
from mtadapt.models.neural.batches import Batch, Pairs
from mtadapt.models.neural.graphs import BucketedUpdate
from mtadapt.models.neural.hardware import Hardware, is_out_of_memory, rank_and_size
from mtadapt.models.neural.trainable import Trainable
from mtadapt.text.subwords import PAD

log = logging.getLogger(__name__)


class SummedLoss(nn.Module):
    """A module, since DDP sees only what runs inside a `forward`."""

    def __init__(self, network: Trainable, hardware: Hardware) -> None:
        super().__init__()
        self.network, self.hardware = network, hardware

    def forward(self, batch: Batch, smoothing: float = 0.0) -> Tensor:
        with self.hardware.autocast():
            features = self.network(batch.source, batch.target)
        return self.network.loss(
            features.flatten(0, 1).index_select(0, batch.positions).to(self.hardware.dtype),
            batch.target.flatten()[batch.positions],
            smoothing,
        )


class Updater:
    """Every process gets each whole batch and works on a share, so their number changes nothing."""

    def __init__(self, network: Trainable, settings: TrainingSettings, hardware: Hardware) -> None:
        self.network = network.to(hardware.device)
        self.settings, self.hardware = settings, hardware
        self.loss = SummedLoss(network, hardware)
        self.rank, self.processes = rank_and_size()
        self.ddp = DistributedDataParallel(self.loss) if self.processes > 1 else None
        has_graphs = settings.cuda_graphs and not self.ddp
        groups = network.parameter_groups()
        self.scales = torch.tensor([scale for _, scale in groups], device=hardware.device)
        # A tensor, so that a captured update sees it change.
        self.learning_rates = settings.learning_rate * self.scales
        parameters = [{"params": weights} for weights, _ in groups]
        self.optimiser: torch.optim.Optimizer = (
            torch.optim.SGD(parameters, fused=True)
            if settings.optimiser == "sgd"
            else torch.optim.Adam(
                parameters,
                betas=(0.9, 0.98),
                capturable=has_graphs and hardware.device.type == "cuda",
                fused=True,
            )
        )
        self._share_learning_rates()
        self._run: Callable[[Batch], Tensor] = (
            BucketedUpdate(self._update, settings.batch_tokens) if has_graphs else self._update
        )

    def update(self, batch: Batch, learning_rate: float) -> Tensor:
        """Gives the batch's summed loss."""
        self.network.train()
        torch.mul(self.scales, learning_rate, out=self.learning_rates)
        return self._run(batch)

    def restore_optimiser(self, state: dict[int, Any]) -> None:
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        self._share_learning_rates()  # Loading copied them.

    @torch.no_grad()
    def measure(self, pairs: Pairs) -> float:
        """Cross-entropy per target token."""
        self.network.eval()
        batches = pairs.batches(self.settings.batch_tokens, self.hardware.device)
        total = torch.stack([self._in_pieces(batch, self._sum_losses) for batch in batches]).sum()
        return float(total) / pairs.target_tokens

    def accumulate(self, batch: Batch) -> Tensor:
        """Set the gradients of the batch's mean loss, and give its summed loss."""
        scale = self.processes / (batch.target != PAD).sum()

        def backpropagate(pieces: list[Batch]) -> Tensor:
            self.optimiser.zero_grad()
            losses = []
            for piece in pieces:
                with self.ddp.no_sync() if self.ddp and piece is not pieces[-1] else nullcontext():
                    loss = (self.ddp or self.loss)(piece, self.settings.label_smoothing)
                    (loss * scale).backward()
                losses.append(loss.detach())
            return torch.stack(losses).sum()

        return self._in_pieces(batch, backpropagate)

    def _share_learning_rates(self) -> None:
        for group, rate in zip(self.optimiser.param_groups, self.learning_rates, strict=True):
            group["lr"] = rate

    def _update(self, batch: Batch) -> Tensor:
        loss = self.accumulate(batch)
        nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.clip_norm, foreach=True)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss

    def _sum_losses(self, pieces: list[Batch]) -> Tensor:
        return torch.stack(list(map(self.loss, pieces))).sum()

    def _in_pieces(self, batch: Batch, work: Callable[[list[Batch]], Tensor]) -> Tensor:
        """Sum `work` over all processes. Each cuts its share finer until it fits in memory."""
        share, pieces = batch.share(self.rank, self.processes), 1
        while True:
            try:
                total = work([share.share(index, pieces) for index in range(pieces)])
                break
            except RuntimeError as error:
                if not is_out_of_memory(error) or pieces >= len(share.source):
                    raise
            pieces = min(2 * pieces, len(share.source))
            log.info("A batch ran out of memory; trying it in %d pieces", pieces)
        if self.ddp:
            distributed.all_reduce(total)
        return total

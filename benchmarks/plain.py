"""Our network in plain eager PyTorch: the reference for the fast paths, and the GPU baseline."""

from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import torch
import torch.nn.functional as F

from benchmarks.measurement import least_seconds
from benchmarks.ours import training_rate
from benchmarks.workloads import BEAM_SIZE, Workload
from mtadapt.models.neural.attention import energies
from mtadapt.models.neural.batches import Batch
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.network import Memory, Network
from mtadapt.text.subwords import PAD, START

NAME = "plain eager PyTorch"

_plain_attention = patch(
    "mtadapt.models.neural.network.scorer", lambda keys, w: partial(energies, keys, w)
)


@_plain_attention
def plain_loss(network: Network, batch: Batch, smoothing: float) -> torch.Tensor:
    """The search's step under ordinary autograd, with PyTorch's own cross-entropy."""
    memory, state = network.encode(batch.source)
    steps = []
    for previous in F.pad(batch.target[:, :-1], (1, 0), value=START).split(1, dim=1):
        features, state = network.advance(previous, state, memory)
        steps.append(features)
    logits, targets = network.output(torch.cat(steps, dim=1)).flatten(0, 1), batch.target.flatten()
    return F.cross_entropy(
        logits, targets, ignore_index=PAD, reduction="sum", label_smoothing=smoothing
    )


def updater(network: Network, learning_rate: float) -> Callable[[Batch], torch.Tensor]:
    optimiser = torch.optim.Adam(network.parameters(), learning_rate, betas=(0.9, 0.98))

    def update(batch: Batch) -> torch.Tensor:
        with Hardware.best().autocast():
            loss = plain_loss(network.train(), batch, 0.1) / len(batch.positions)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        return loss.detach()

    return update


def train(workload: Workload) -> float:
    network = Network(workload.size.network, workload.size.vocabulary)
    return training_rate(workload, updater(network.to(Hardware.best().device), 2e-4))


@_plain_attention
def decode(workload: Workload) -> float:
    hardware = Hardware.best()
    network = Network(workload.size.network, workload.size.vocabulary).to(hardware.device).eval()
    batches = [torch.from_numpy(batch).to(hardware.device) for batch in workload.decode]
    with torch.no_grad(), hardware.autocast():
        taken = least_seconds(lambda: [_search(network, batch) for batch in batches])
    return workload.decode_tokens / taken


def _search(network: Network, source: torch.Tensor) -> list[list[int]]:
    """A textbook beam search of fixed length, in which every hypothesis is a row of the batch."""
    memory, state = network.encode(source)
    memory = Memory(*(part.repeat_interleave(BEAM_SIZE, 0) for part in memory))
    state = [part.repeat_interleave(BEAM_SIZE, 0) for part in state]
    prefixes = source.new_full((len(source) * BEAM_SIZE, 1), START)
    scores = torch.eye(1, BEAM_SIZE, device=source.device).log().repeat(len(source), 1)
    firsts = torch.arange(0, len(prefixes), BEAM_SIZE, device=source.device)[:, None]
    for _ in range(source.shape[1]):
        features, state = network.advance(prefixes[:, -1:], state, memory)
        extended = scores.view(-1, 1, 1) + network.output(features).float().log_softmax(-1)
        scores, best = extended.view(len(source), -1).topk(BEAM_SIZE)
        parents = (firsts + best // extended.shape[-1]).flatten()
        state = [part[parents] for part in state]
        prefixes = torch.cat([prefixes[parents], best.view(-1, 1) % extended.shape[-1]], dim=1)
    return prefixes[::BEAM_SIZE].tolist()

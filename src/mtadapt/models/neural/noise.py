"""Gaussian noise and dropout. On a CPU, PyTorch's generator would take a seventh of an update."""

import numpy as np
import torch
from torch import Tensor, nn

from mtadapt.models.neural.kernels import DRAWN_BITS, draw

_SHARES = (torch.arange(1 << DRAWN_BITS) + 0.5) / (1 << DRAWN_BITS)
_NORMAL_QUANTILES = torch.special.ndtri(_SHARES)


class NoisyNorm(nn.LayerNorm):
    """Layer normalisation, then Gaussian noise in training."""

    def __init__(self, size: int, noise: float) -> None:
        super().__init__(size)
        self.noise = noise

    def forward(self, input: Tensor) -> Tensor:
        output = super().forward(input)
        if not (self.training and self.noise):
            return output
        normal = _draw_like(output, _NORMAL_QUANTILES) if input.is_cpu else torch.randn_like(output)
        return output.add(normal, alpha=self.noise)


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p and input.is_cpu):
            return super().forward(input)
        return input * _draw_like(input, (self.p <= _SHARES) / (1 - self.p))


def _draw_like(x: Tensor, outcomes: Tensor) -> Tensor:
    """PyTorch's generator gives the seed, so seeding that fixes these too."""
    seed = np.uint32(int(torch.randint(1 << 32, ())))
    return torch.from_numpy(draw(outcomes.numpy(), seed, x.numel())).view(x.shape).to(x.dtype)

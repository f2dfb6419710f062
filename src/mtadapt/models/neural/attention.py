"""The energies of additive attention. On a CPU, its activations are never stored."""

from typing import Any

import torch
from torch import Tensor

from mtadapt.models.neural import kernels
from mtadapt.models.neural.kernels import as_floats


def plain_energies(keys: Tensor, queries: Tensor, weight: Tensor) -> Tensor:
    """[B, K, S], for keys [B, S, attention] and queries [B, K, attention]."""
    return (keys[:, None] + queries[:, :, None]).sigmoid_() @ weight


class Scorer:
    """Acts as `plain_energies` for the queries of any number of steps."""

    def __init__(self, keys: Tensor, weight: Tensor) -> None:
        self.keys, self.weight = keys, weight
        if keys.is_cpu:
            self.arrays = kernels.exp_of_minus(as_floats(keys)), as_floats(weight)
            # Steps add their gradients here, and the tap hands them on when all are done.
            self.sums: list[Tensor] = []
            self.tap = _HandOn.apply(keys, weight, self.sums) if keys.requires_grad else None

    def __call__(self, queries: Tensor) -> Tensor:
        if not queries.is_cpu:
            return plain_energies(self.keys, queries, self.weight)
        energies: Tensor = _Energies.apply(queries, self.tap, self.arrays, self.sums)
        return energies


class _Energies(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, queries: Tensor, _: Tensor, arrays: Any, sums: list[Tensor]) -> Tensor:
        keys, weight = arrays
        ctx.inputs, ctx.sums = (keys, kernels.exp_of_minus(as_floats(queries)), weight), sums
        return torch.from_numpy(kernels.energies(*ctx.inputs)).to(queries.dtype)

    @staticmethod
    def backward(ctx: Any, d_energies: Tensor) -> tuple[Tensor, Tensor, None, None]:
        d_queries = kernels.energies_backward(*ctx.inputs, *map(as_floats, (d_energies, *ctx.sums)))
        return torch.from_numpy(d_queries), torch.zeros(()), None, None


class _HandOn(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, keys: Tensor, weight: Tensor, sums: list[Tensor]) -> Tensor:
        sums += torch.zeros(keys.shape), torch.zeros(weight.shape)
        ctx.sums = sums
        return torch.zeros(())

    @staticmethod
    def backward(ctx: Any, _: Tensor) -> tuple[Tensor | None, ...]:
        return *ctx.sums, None

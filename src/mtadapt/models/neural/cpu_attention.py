"""Attention's energies on a CPU, in one pass that never stores the activations."""

from typing import Any

import torch
from torch import Tensor

from mtadapt.models.neural import kernels
from mtadapt.models.neural.kernels import as_floats


class FusedEnergies:
    """As tanh(x / 2) = 2 sigmoid(x) - 1, a kernel can use the cheaper sigmoid."""

    def __init__(self, keys: Tensor, weight: Tensor) -> None:
        weight = 4 * weight
        self.arrays = kernels.exp_of_minus(as_floats(keys)), as_floats(weight)
        # Each step adds its gradients here, and the tap delivers them when all steps are done.
        self.sums: list[Tensor] = []
        self.tap = _DeliverSums.apply(keys, weight, self.sums) if keys.requires_grad else None

    def __call__(self, queries: Tensor) -> Tensor:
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


class _DeliverSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, keys: Tensor, weight: Tensor, sums: list[Tensor]) -> Tensor:
        sums += torch.zeros(keys.shape), torch.zeros(weight.shape)
        ctx.sums = sums
        return torch.zeros(())

    @staticmethod
    def backward(ctx: Any, _: Tensor) -> tuple[Tensor | None, ...]:
        return *ctx.sums, None

"""Matrix products inside a recurrence whose weight gradient is formed once, not at each step."""

from typing import Any

import torch
from torch import Tensor


class DeferredProduct:
    """Acts as `x @ weight` for `steps` calls, with x of shape [batch, 1, in].

    `weight` is [in, out], or [batch, in, out]. Autograd would add a full-size gradient to it at
    every step. Here each step multiplies by a detached copy and adds its own slice of a zero
    tensor. The gradients of all steps arrive at that tensor together, and meet all the inputs
    in one large product.
    """

    def __init__(self, weight: Tensor, steps: int, batch: int, dtype: torch.dtype) -> None:
        self.weight = weight.detach().to(dtype)
        self.inputs: list[Tensor] = []
        zeros = self.weight.new_zeros(()).expand(batch, steps, weight.shape[-1])
        self.taps = iter(_GatherWeightGradient.apply(weight, zeros, self.inputs).split(1, dim=1))

    def __call__(self, x: Tensor) -> Tensor:
        x = x.to(self.weight.dtype)
        self.inputs.append(x.detach())
        product: Tensor = x @ self.weight + next(self.taps)
        return product


class _GatherWeightGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, zeros: Tensor, inputs: list[Tensor]) -> Tensor:
        ctx.inputs = inputs
        ctx.is_shared = weight.dim() == 2
        return zeros.detach()

    @staticmethod
    def backward(ctx: Any, gradients: Tensor) -> tuple[Tensor, None, None]:
        inputs = torch.cat(ctx.inputs, dim=1)  # [batch, step, in]
        if ctx.is_shared:
            # In this order the result has the memory layout of a Linear's transposed weight.
            return (gradients.flatten(0, 1).T @ inputs.flatten(0, 1)).T, None, None
        return inputs.mT @ gradients, None, None

"""The decoder's recurrent cells. Their state is a list that starts with their output."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from mtadapt.models.neural.kernels import as_floats, lstm_update

# Applies a layer. Training passes one that forms the layer's gradient once for all steps.
Apply = Callable[[nn.Module, Tensor], Tensor]


class LstmCell(nn.Module):
    GATES, PARTS = 4, 2

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.gates = nn.Linear(size + input_size, 4 * size, bias=False)

    def forward(self, x: Tensor, bias: Tensor, state: list[Tensor], apply: Apply) -> list[Tensor]:
        hidden, cell = state
        product = apply(self.gates, torch.cat([hidden, x], dim=-1))
        if product.is_cpu and product.dtype == torch.float32 and not torch.is_grad_enabled():
            size = cell.shape[-1]
            a, b = (as_floats(t.expand_as(product)).reshape(-1, 4, size) for t in (bias, product))
            new = lstm_update(a, b, as_floats(cell).reshape(-1, size))
            return list(torch.from_numpy(new).view(2, *cell.shape))
        # tanh(x) = 2 sigmoid(2x) - 1. With the inner factor left to the weights, one sigmoid
        # serves all four gates.
        enter, forget, leave, candidate = (bias + product).sigmoid_().chunk(4, dim=-1)
        cell = torch.addcmul(forget * cell, enter, 2 * candidate - 1)
        return [leave * tanh(cell), cell]

    def input_ranges(self, x: Tensor, hidden: Tensor) -> dict[str, Tensor]:
        """How large each layer's inputs get, given how large these do."""
        return {"gates": torch.cat([hidden, x])}


class GruCell(nn.Module):
    GATES, PARTS = 3, 1

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.from_input = nn.Linear(input_size, 3 * size, bias=False)
        self.from_hidden = nn.Linear(size, 3 * size, bias=False)
        self.widths = [2 * size, size]

    def forward(self, x: Tensor, bias: Tensor, state: list[Tensor], apply: Apply) -> list[Tensor]:
        (hidden,) = state
        new_gates, new = (bias + apply(self.from_input, x)).split(self.widths, dim=-1)
        old_gates, old = apply(self.from_hidden, hidden).split(self.widths, dim=-1)
        reset, keep = (new_gates + old_gates).sigmoid_().chunk(2, dim=-1)
        candidate = tanh(torch.addcmul(new, reset, old))
        return [torch.addcmul(candidate, keep, hidden - candidate)]

    def input_ranges(self, x: Tensor, hidden: Tensor) -> dict[str, Tensor]:
        return {"from_input": x, "from_hidden": hidden}


def tanh(x: Tensor) -> Tensor:
    # On some CPUs, PyTorch's fp32 tanh takes four times as long as its sigmoid.
    if x.is_cpu and x.dtype == torch.float32:
        return (2 * x).sigmoid_().mul(2).sub_(1)
    return x.tanh()

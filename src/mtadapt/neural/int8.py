"""Eight-bit matrix products for search on x86 CPUs, at about twice fp32's rate.

Each input has a fixed range that follows from the network, not from the batch, so a
sentence's translation does not depend on its neighbours.
"""

import torch
from torch import Tensor, nn

from mtadapt.neural.network import Network

# Inputs get seven bits: without VNNI, sums of full eight-bit products would saturate.
_STEPS, _ZERO = 63, 64
_DEVIATIONS = 5
_PLAIN_OUTPUT = (1.0, 0, torch.float32, "none", (), "")  # Not requantised, and no activation.


def quantise(network: Network) -> None:
    """Swap the three largest layers of a decoder step for eight-bit ones, for search only."""
    hidden = torch.ones(network.settings.decoder_size)
    ranges = {
        "input_gates": _range_of(network.target_norm),
        "recurrent_gates": torch.cat([hidden, _range_of(network.annotation_norm)]),
        "output": torch.ones(network.settings.embedding_size),
    }
    for name, input_range in ranges.items():
        setattr(network, name, Int8Linear(getattr(network, name), input_range))


class Int8Linear(nn.Module):
    """`linear` for inputs within plus or minus `input_range`; those outside are clipped."""

    @torch.no_grad()
    def __init__(self, linear: nn.Linear, input_range: Tensor) -> None:
        super().__init__()
        self.weight = linear.weight  # Tied embeddings are still read from here.
        self.steps_per_unit = _STEPS / input_range
        weight = linear.weight / self.steps_per_unit
        self.scales = weight.abs().amax(dim=1).clamp_min(1e-12) / 127
        rounded = weight.div_(self.scales[:, None]).round_()
        self.offsets = -_ZERO * self.scales * rounded.sum(dim=1)
        if linear.bias is not None:
            self.offsets += linear.bias
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)

    def forward(self, x: Tensor) -> Tensor:
        steps = (x * self.steps_per_unit).add_(_ZERO + 0.5).clamp_(0, 127).to(torch.uint8)
        inputs = (steps.flatten(0, -2), 1.0, 0)
        weights = (self.packed, self.scales, self.zero_points, self.offsets)
        y: Tensor = torch.ops.onednn.qlinear_pointwise(*inputs, *weights, *_PLAIN_OUTPUT)
        return y.view(*x.shape[:-1], -1)


def _range_of(norm: nn.LayerNorm) -> Tensor:
    return (_DEVIATIONS * norm.weight.abs() + norm.bias.abs()).detach().clamp_min(1e-6)

"""Eight-bit matrix products for search on x86 CPUs, at about twice fp32's rate.

Each input has a fixed range that follows from the network, not from the batch, so a
sentence's translation does not depend on its neighbours.
"""

from collections.abc import Iterator
from functools import cache

import torch
from torch import Tensor, nn

from mtadapt.models.neural.cells import GruCell, LstmCell
from mtadapt.models.neural.kernels import as_floats, to_seven_bits
from mtadapt.models.neural.network import Network

# Inputs get seven bits: without VNNI, sums of full eight-bit products would saturate.
_STEPS, _ZERO = 63, 64
_DEVIATIONS = 5
_PLAIN_OUTPUT = (1.0, 0, torch.float32, "none", (), "")  # Not requantised, and no activation.
_FEWEST_WEIGHTS = 60_000  # A call costs as much as a smaller layer saves.
_TILES = [(300, 512), (30, 2048)]  # From so many rows on, so many columns.


def quantise(network: Network) -> None:
    """Swap the layers of a decoder step for eight-bit ones, for search only."""
    hidden = torch.ones(network.settings.decoder_size)
    previous, context = _range_of(network.target_norm), _range_of(network.annotation_norm)
    ranges = {
        "input_gates": previous,
        "query": hidden,
        "from_hidden.0": _range_of(network.hidden_norm),
        "from_context.0": context,
        "output": torch.ones(network.settings.embedding_size),
    }
    for depth, cell in enumerate(network.cells):
        assert isinstance(cell, LstmCell | GruCell)
        inputs = cell.input_ranges(hidden if depth else context, hidden)
        ranges |= {f"cells.{depth}.{name}": sizes for name, sizes in inputs.items()}
    for name, input_range in ranges.items():
        layer = network.get_submodule(name)
        if isinstance(layer, nn.Linear) and layer.weight.numel() >= _FEWEST_WEIGHTS:
            network.set_submodule(name, Int8Linear(layer, input_range))


class Int8Linear(nn.Module):
    """`linear` for inputs within plus or minus `input_range`; those outside are clipped."""

    @torch.no_grad()
    def __init__(self, linear: nn.Linear, input_range: Tensor) -> None:
        super().__init__()
        self.weight = linear.weight  # Tied embeddings are still read from here.
        self.steps_per_unit = as_floats(_STEPS / input_range)
        weight = linear.weight * input_range / _STEPS
        scales = weight.abs().amax(dim=1).clamp_min(1e-12) / 127
        rounded = weight.div_(scales[:, None]).round_()
        offsets = -_ZERO * scales * rounded.sum(dim=1)
        if linear.bias is not None:
            offsets += linear.bias
        self.parts = rounded.to(torch.int8), scales, offsets
        self.packed = cache(self._pack)

    def forward(self, x: Tensor) -> Tensor:
        (y,) = self.tiles(x, len(self.weight))
        return y.view(*x.shape[:-1], -1)

    def tiles(self, x: Tensor, columns: int | None = None) -> Iterator[Tensor]:
        """The outputs [row, output], by default in tiles that stay in cache."""
        rows = as_floats(x).reshape(-1, x.shape[-1])
        steps = torch.from_numpy(to_seven_bits(rows, self.steps_per_unit, _ZERO))
        columns = columns or next((c for r, c in _TILES if len(rows) >= r), len(self.weight))
        for weights in self.packed(columns):
            yield torch.ops.onednn.qlinear_pointwise(steps, 1.0, 0, *weights, *_PLAIN_OUTPUT)

    def _pack(self, columns: int) -> list[tuple[Tensor, ...]]:
        return [
            (torch.ops.onednn.qlinear_prepack(w, None), s, torch.zeros(len(s), dtype=torch.long), o)
            for w, s, o in zip(*(part.split(columns) for part in self.parts), strict=True)
        ]


def _range_of(norm: nn.LayerNorm) -> Tensor:
    return (_DEVIATIONS * norm.weight.abs() + norm.bias.abs()).detach().clamp_min(1e-6)

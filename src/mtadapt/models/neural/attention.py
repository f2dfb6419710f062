"""Additive attention (Bahdanau et al., 2015).

Shapes: B sentences, S source positions, K queries for each sentence, A the scorer's width.
"""

from collections.abc import Callable
from functools import partial

from torch import Tensor

from mtadapt.models.neural.cpu_attention import FusedEnergies


def energies(keys: Tensor, weight: Tensor, queries: Tensor) -> Tensor:
    """v . tanh(key + query) [B, K, S], for keys [B, S, A] and queries [B, K, A].

    Stored weights hold keys and queries at twice their size, and v at half of its own.
    """
    return ((keys[:, None] + queries[:, :, None]) / 2).tanh() @ (2 * weight)


def scorer(keys: Tensor, weight: Tensor) -> Callable[[Tensor], Tensor]:
    """`energies` for the queries of any number of steps, up to a constant that softmax cancels."""
    return FusedEnergies(keys, weight) if keys.is_cpu else partial(energies, keys, weight)

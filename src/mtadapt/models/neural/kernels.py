"""CPU loops that make one pass over data on which PyTorch would make several."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from torch import Tensor

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

# Sums may be reordered, which lets the loops use vector instructions.
_kernel = njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz", "nnan"}
)

_ZERO, _ONE, _TWO = np.arange(3, dtype=np.float32)
_LOG2_E, _MOST_DOUBLINGS = np.float32(np.log2(np.e)), np.float32(60)
# 2**x on [0, 1], to within fp32's rounding.
_C5, _C4, _C3, _C2, _C1, _C0 = np.polyfit(
    _x := (1 + np.cos(np.linspace(0, np.pi))) / 2, 2**_x, deg=5
).astype(np.float32)
_NEGLIGIBLE = 1e-15
_COLUMN = 8
DRAWN_BITS = 12


def as_floats(tensor: Tensor) -> Floats:
    """Shares the tensor's memory if that is fp32 and contiguous."""
    return tensor.detach().float().contiguous().numpy()


@_kernel
def _exp(x: np.float32) -> Any:
    """Unlike the C library's, this vectorises. It saturates before results turn subnormal."""
    x *= _LOG2_E
    x = -_MOST_DOUBLINGS if x < -_MOST_DOUBLINGS else x
    x = _MOST_DOUBLINGS if x > _MOST_DOUBLINGS else x
    whole = np.floor(x)
    x -= whole
    power_of_two = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
    return power_of_two * (_C0 + x * (_C1 + x * (_C2 + x * (_C3 + x * (_C4 + x * _C5)))))


@_kernel
def exp_of_minus(x: Floats) -> Floats:
    values, result = x.ravel(), np.empty(x.size, np.float32)
    for at in range(len(values)):
        result[at] = _exp(-values[at])
    return result.reshape(x.shape)


@_kernel
def energies(keys: Floats, queries: Floats, weight: Floats) -> Floats:
    """`sigmoid(key + query) @ weight` [B, K, S], for keys [B, S, A] and queries [B, K, A].

    Both come as `exp_of_minus`, which leaves no exponential in the inner loop.
    """
    result = np.empty((*queries.shape[:2], keys.shape[1]), np.float32)
    for b, k, s in np.ndindex(result.shape):
        total = _ZERO
        for a in range(len(weight)):
            total += weight[a] / (_ONE + keys[b, s, a] * queries[b, k, a])
        result[b, k, s] = total
    return result


@_kernel
def energies_backward(
    keys: Floats,
    queries: Floats,
    weight: Floats,
    d_result: Floats,
    d_keys: Floats,
    d_weight: Floats,
) -> Floats:
    """Gives the gradient of the plain queries, and adds to those of the plain keys and weight."""
    d_queries = np.zeros_like(queries)
    for b, k, s in np.ndindex(d_result.shape):
        d_energy = d_result[b, k, s]
        if abs(d_energy) > _NEGLIGIBLE:
            for a in range(len(weight)):
                activation = _ONE / (_ONE + keys[b, s, a] * queries[b, k, a])
                d_weight[a] += d_energy * activation
                d_sum = d_energy * weight[a] * activation * (_ONE - activation)
                d_keys[b, s, a] += d_sum
                d_queries[b, k, a] += d_sum
    return d_queries


@_kernel
def lstm_update(bias: Floats, product: Floats, cell: Floats) -> Floats:
    """The new output and cell [2, row, size], from the two terms [row, 4, size] of the gates."""
    state = np.empty((2, *cell.shape), np.float32)
    gates = np.empty(product.shape[1:], np.float32)
    for row in range(len(cell)):
        for gate in range(4):
            for at in range(cell.shape[1]):
                gates[gate, at] = _ONE / (
                    _ONE + _exp(-bias[row, gate, at] - product[row, gate, at])
                )
        for at in range(cell.shape[1]):
            new = gates[1, at] * cell[row, at] + gates[0, at] * (_TWO * gates[3, at] - _ONE)
            state[0, row, at] = gates[2, at] * (_TWO / (_ONE + _exp(-_TWO * new)) - _ONE)
            state[1, row, at] = new
    return state


@_kernel
def draw(outcomes: Floats, seed: np.uint32, count: int) -> Floats:
    """From 2**DRAWN_BITS outcomes. A counter goes through MurmurHash3's mixer, which vectorises."""
    drawn = np.empty(count, np.float32)
    for at in range(count):
        x = np.uint32(seed + np.uint32(at))
        x = np.uint32((x ^ (x >> 16)) * np.uint32(0x85EBCA6B))
        x = np.uint32((x ^ (x >> 13)) * np.uint32(0xC2B2AE35))
        drawn[at] = outcomes[x >> (32 - DRAWN_BITS)]
    return drawn


@_kernel
def to_seven_bits(x: Floats, steps_per_unit: Floats, zero: int) -> NDArray[np.uint8]:
    """Round `x * steps_per_unit + zero` into 0..127."""
    steps = np.empty(x.shape, np.uint8)
    offset = np.float32(zero + 0.5)
    for row in range(len(x)):
        for at in range(x.shape[1]):
            step: Any = np.int32(x[row, at] * steps_per_unit[at] + offset)
            steps[row, at] = min(max(step, 0), 127)
    return steps


@_kernel
def rank_tile(
    logits: Floats,
    first: int,
    allowed: tuple[int, int],
    top: Floats,
    tokens: Integers,
    sums: Floats,
) -> None:
    """Fold the logits [row, token - first] of some tokens into running results for each row.

    `top` and `tokens` hold the best of the `allowed` range so far, in order. `sums` holds a shift,
    and the sum of `exp(logit - shift)` over all tokens.
    """
    # Each column of a row's grid is looked into only if its peak is high enough.
    grid = logits.reshape(len(logits), _COLUMN, -1)
    peaks = np.empty(grid.shape[2], np.float32)
    for row in range(len(logits)):
        for column in range(len(peaks)):
            peak = grid[row, 0, column]
            for at in range(1, _COLUMN):
                peak = max(peak, grid[row, at, column])
            peaks[column] = peak
        shift, bar = sums[row, 0], top[row, -1]
        for column in range(len(peaks)):
            if peaks[column] > bar:
                shift = max(shift, peaks[column])
                for at in range(_COLUMN):
                    value, token = grid[row, at, column], first + at * len(peaks) + column
                    if value > bar and allowed[0] <= token < allowed[1]:
                        bar = _insert(value, token, top, tokens, row)
        total = _ZERO
        for at in range(logits.shape[1]):
            total += _exp(logits[row, at] - shift)
        sums[row, 1] = sums[row, 1] * np.exp(sums[row, 0] - shift) + total
        sums[row, 0] = shift


@_kernel
def _insert(value: np.float32, token: int, top: Floats, tokens: Integers, row: int) -> Any:
    """Gives the row's lowest value afterwards."""
    at = top.shape[1] - 1
    while at and top[row, at - 1] < value:
        top[row, at], tokens[row, at] = top[row, at - 1], tokens[row, at - 1]
        at -= 1
    top[row, at], tokens[row, at] = value, token
    return top[row, -1]

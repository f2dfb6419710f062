"""The geometry of the report's charts. The template turns it into SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """A range with round ends, which places values from 0 to 1."""

    ticks: list[float]

    @classmethod
    def covering(cls, values: Sequence[float]) -> "Axis":
        low, high = min(values), max(values)
        rough = (high - low or abs(high) or 1) / 5
        magnitude = 10 ** math.floor(math.log10(rough))
        step = next(m * magnitude for m in (1, 2, 5, 10) if m * magnitude >= rough)
        first = math.floor(low / step)
        last = max(first + 1, math.ceil(high / step))
        return cls([round(n * step, 10) for n in range(first, last + 1)])

    def place(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True)
class LineChart:
    series: Mapping[str, Sequence[Point]]
    x: Axis
    y: Axis

    @classmethod
    def of(cls, series: Mapping[str, Sequence[Point]]) -> "LineChart":
        xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
        return cls(series, Axis.covering([0, *xs]), Axis.covering(ys))


@dataclass(frozen=True)
class Histograms:
    """Sentence lengths on one scale. The last bar takes all that are longer."""

    counts: Mapping[str, list[int]]
    words_per_bar: int
    tallest: int

    @classmethod
    def of(cls, lengths: Mapping[str, NDArray[np.intp]], bars: int = 30) -> "Histograms":
        longest = np.percentile(np.concatenate(list(lengths.values())), 99)
        width = int(longest // bars) + 1
        counts = {
            name: np.bincount((words // width).clip(max=bars), minlength=bars + 1).tolist()
            for name, words in lengths.items()
        }
        return cls(counts, width, max(map(max, counts.values())))

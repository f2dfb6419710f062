"""A translated line, with what is known about its quality."""

from collections.abc import Mapping
from typing import Literal, NamedTuple


class Translation(NamedTuple):
    text: str
    confidence: int = 0  # From 0 to 100.
    origin: Literal["memory", "machine", "person"] = "machine"
    warnings: tuple[str, ...] = ()
    fallback: str = ""  # What it took to keep the line faithful, if no hypothesis was.
    signals: Mapping[str, float] = {}  # What `confidence` is worked out from.


# What `fallback` may be, from the mildest to the gravest.
FALLBACKS = "", "other hypothesis", "retried", "pieces", "copied"

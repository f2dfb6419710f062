"""A number for each line, equal for lines that differ only in case, punctuation and spacing."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from mtadapt.corpus.lines import read_lines

Fingerprints = NDArray[np.uint64]

_NOT_WORDS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_ASCII_NOT_WORDS = bytes(code for code in range(128) if not chr(code).isalnum())


def fingerprint(line: str) -> int:
    folded = unicodedata.normalize("NFKC", line).casefold()
    # Deleting bytes is far quicker than the pattern, and usually leaves it nothing to do.
    words = folded.encode().translate(None, _ASCII_NOT_WORDS)
    if not words.isascii() and not (text := words.decode()).isalnum():
        words = _NOT_WORDS.sub("", text).encode()
    return xxh3_64_intdigest(words)


NO_WORDS = np.uint64(fingerprint(""))


def fingerprint_files(paths: Iterable[Path]) -> Fingerprints:
    """The fingerprints of all the files' lines, in order."""
    lines = (line for path in paths for line in read_lines(path))
    return np.fromiter(map(fingerprint, lines), np.uint64)


def is_among(values: Fingerprints, others: Fingerprints) -> NDArray[np.bool_]:
    # np.isin would sort `values` too, which may be a whole pool.
    if not others.size:
        return np.zeros(values.shape, bool)
    others = np.sort(others, axis=None)
    found: NDArray[np.bool_] = others.take(np.searchsorted(others, values), mode="clip") == values
    return found

"""A number for each line, equal for lines that differ only in case, punctuation and spacing."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from mtadapt.base.parallel import map_blocks

Fingerprints = NDArray[np.uint64]

_NOT_WORDS = regex.compile(r"[^\p{L}\p{M}\p{N}\n]+")
_ASCII_NOT_WORDS = bytes(code for code in range(128) if _NOT_WORDS.match(chr(code)))

NO_WORDS = np.uint64(xxh3_64_intdigest(b""))


def fingerprint_lines(lines: list[str]) -> Fingerprints:
    text = "\n".join([unicodedata.normalize("NFKC", line) for line in lines]).casefold()
    # Deleting bytes is far quicker than the pattern, and usually leaves it nothing to do.
    text = text.encode().translate(None, _ASCII_NOT_WORDS).decode()
    words = (line if line.isalnum() else _NOT_WORDS.sub("", line) for line in text.split("\n"))
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64, len(lines))


def fingerprint_files(paths: Iterable[Path]) -> Fingerprints:
    """The fingerprints of all the files' lines, in order."""
    return np.concatenate([np.empty(0, np.uint64), *map_blocks(fingerprint_lines, paths)])


def is_among(values: Fingerprints, others: Fingerprints) -> NDArray[np.bool_]:
    # np.isin would sort `values` too, which may be a whole pool.
    if not others.size:
        return np.zeros(values.shape, bool)
    others = np.sort(others, axis=None)
    found: NDArray[np.bool_] = others.take(np.searchsorted(others, values), mode="clip") == values
    return found

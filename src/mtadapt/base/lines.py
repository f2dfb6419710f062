"""Lines of text. They end at LF or CRLF and nowhere else, so that alignment never shifts."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO, TypeVar

T = TypeVar("T")

# Colour codes, control characters other than white space, byte-order marks and lone surrogates.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufeff\ud800-\udfff]")

_BREAKING_SPACES = re.compile(r"[^\S\xa0\u2007\u202f]+")


class Bitext(NamedTuple):
    """Two files whose lines translate each other."""

    source: Path
    target: Path


Pair = tuple[str, str]


def normalise(text: str) -> str:
    """One line in NFC, with single spaces and no control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def normalise_but_no_break_spaces(text: str) -> str:
    """French sets them before `!` and within `1 000`, so a person's translation must keep them."""
    return unicodedata.normalize("NFC", _BREAKING_SPACES.sub(" ", _INVISIBLE.sub("", text)).strip())


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file that the pipeline wrote."""
    with path.open(encoding="utf-8", newline="\n") as file:
        for line in file:
            yield line.removesuffix("\n")


def create(path: Path) -> TextIO:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with create(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def normalise_file(path: Path) -> None:
    write_lines(path, list(map(normalise, read_lines(path))))


def read_pairs(corpus: Bitext) -> Iterator[Pair]:
    return zip(read_lines(corpus.source), read_lines(corpus.target), strict=True)


def write_pairs(corpus: Bitext, pairs: Sequence[Pair]) -> None:
    for side, path in enumerate(corpus):
        write_lines(path, (pair[side] for pair in pairs))


def count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def in_blocks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while block := list(islice(iterator, size)):
        yield block

"""The one interface of everything that translates: lines in, lines out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from mtadapt.corpus.lines import in_blocks

# Enough lines for batches of like length, and few enough to keep memory flat.
BLOCK_LINES = 5000


class Translator(Protocol):
    def translate(self, lines: Sequence[str]) -> list[str]:
        """One translation for each line, in order. An empty line stays empty."""
        ...


def translate_in_blocks(
    translator: Translator, lines: Iterable[str], block_lines: int = BLOCK_LINES
) -> Iterator[list[str]]:
    return map(translator.translate, in_blocks(lines, block_lines))

"""The one interface of everything that translates: lines in, lines out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from mtadapt.corpus.lines import in_blocks, normalise

# Enough lines for batches of like length, and few enough to keep memory flat.
BLOCK_LINES = 5000

# Longer lines are translated in parts, as search costs the square of the length.
MAX_CHARACTERS = 600
_BREAKS = [re.compile(pattern) for pattern in (r".*(?:[.!?] |[。！？])", r".* ", r".*")]


class Translator(Protocol):
    def translate(self, lines: Sequence[str]) -> list[str]:
        """One translation for each line, in order. An empty line stays empty."""
        ...


def translate_in_blocks(
    translator: Translator, lines: Iterable[str], block_lines: int = BLOCK_LINES
) -> Iterator[list[str]]:
    return map(translator.translate, in_blocks(lines, block_lines))


def translate_in_parts(lines: Sequence[str], search: Callable[[list[str]], list[str]]) -> list[str]:
    """Translate any lines with a `search` that gets only distinct, clean and short ones."""
    parts = [split_long_line(normalise(line)) for line in lines]
    distinct = list(dict.fromkeys(part for line in parts for part in line))
    translations = dict(zip(distinct, search(distinct), strict=True))
    return [normalise(" ".join(translations[part] for part in line)) for line in parts]


def split_long_line(line: str) -> list[str]:
    """Parts of at most MAX_CHARACTERS, cut after a sentence if possible, or else after a word."""
    parts = []
    start = 0
    while len(line) - start > MAX_CHARACTERS:
        matches = (pattern.match(line, start, start + MAX_CHARACTERS) for pattern in _BREAKS)
        part = next(match[0] for match in matches if match)
        parts.append(part.strip())
        start += len(part)
    return list(filter(None, [*parts, line[start:].strip()]))

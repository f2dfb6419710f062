"""The one interface of everything that translates: lines in, lines out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol

import regex

from mtadapt.base.lines import in_blocks, normalise
from mtadapt.models.interface import MAX_CHARACTERS

# Enough lines for batches of like length, and few enough to keep memory flat.
BLOCK_LINES = 5000

# Models learn from sentences, so a longer line is split into those. A full stop after a capital
# or a very short word may end an abbreviation.
_LONGEST_UNSPLIT = 150
_SENTENCE_END = regex.compile(
    r"(?<=(?:\b\p{Ll}{3,}|\d{4}|[)%\]])\.[\"”»]?|[!?][\"”»]?) (?=[¿¡\"“«]?\p{Lu})"
    r"|(?<=[。！？])(?![」』”])"
)
_BREAKS = [re.compile(pattern) for pattern in (r".*(?:[.!?] |[。！？])", r".* ", r".*")]
_LINE = re.compile(r"\S(?:[^\n\r\t]*\S)?")


class Translator(Protocol):
    def translate(self, lines: Sequence[str]) -> list[str]:
        """One translation for each line, in order. An empty line stays empty."""
        ...


def translate_in_blocks(
    translator: Translator, lines: Iterable[str], block_lines: int = BLOCK_LINES
) -> Iterator[list[str]]:
    return map(translator.translate, in_blocks(lines, block_lines))


def translate_texts(translator: Translator, texts: Sequence[str]) -> list[str]:
    """Messages and cells, whose line breaks, tabs and outer spaces are kept."""
    lines = [match[0] for text in texts for match in _LINE.finditer(text)]
    outputs = chain.from_iterable(translate_in_blocks(translator, lines))
    return [_LINE.sub(lambda _: next(outputs), text) for text in texts]


def translate_in_parts(lines: Sequence[str], search: Callable[[list[str]], list[str]]) -> list[str]:
    """Translate any lines with a `search` that gets only distinct, clean and short ones."""
    parts = [split_long_line(normalise(line)) for line in lines]
    distinct = list(dict.fromkeys(part for line in parts for part in line))
    translations = dict(zip(distinct, search(distinct), strict=True))
    joined = (normalise(" ".join(translations[part] for part in line)) for line in parts)
    return [line.replace("。 ", "。") for line in joined]


def split_long_line(line: str) -> list[str]:
    sentences = _SENTENCE_END.split(line) if len(line) > _LONGEST_UNSPLIT else [line]
    return [part for sentence in sentences for part in _cut(sentence)]


def _cut(line: str) -> list[str]:
    """Parts of at most MAX_CHARACTERS, cut after a full stop if possible, or else after a word."""
    parts = []
    start = 0
    while len(line) - start > MAX_CHARACTERS:
        matches = (pattern.match(line, start, start + MAX_CHARACTERS) for pattern in _BREAKS)
        part = next(match[0] for match in matches if match)
        parts.append(part.strip())
        start += len(part)
    return list(filter(None, [*parts, line[start:].strip()]))

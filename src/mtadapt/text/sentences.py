"""Where a line's sentences end, and how their translations are joined."""

from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from mtadapt.text.languages import base_of
from mtadapt.text.marked import HOLE, MARKUP
from mtadapt.text.spans import Kind
from mtadapt.text.typography import needs_space

_QUOTES = "\"'‘’“”„«»()[]「」『』（）"
# sentencex ends no sentence inside quotes or brackets, so it is not shown them.
_UNQUOTED = str.maketrans(_QUOTES + MARKUP, " " * len(_QUOTES + MARKUP))
_MAY_END_EARLY = regex.compile(r"[\p{Sentence_Terminal}…;].")
_CLOSING = rf"[{regex.escape(_QUOTES)}{MARKUP}]"
# From a full stop to where its sentence really ends.
_END = regex.compile(
    rf"""(?<!\b(?i:max|min|approx|incl|excl|qty|avg)\.)   # Common in labels, and unknown to it
    (?!(?<=[?!])["'’”»)]++,?\ \p{{Ll}})                   # "Why?" he said.
    (?:{_CLOSING}*+(?=\s) | (?<=[。！？])[」』”）]*+)""",
    regex.VERBOSE,
)
# What parts a line: a break, a block's tag, a gap between columns, a symbol before a capital.
_BOUNDARY = regex.compile(
    rf"[\n\r\t{Kind.BREAK}]| {{3,}}+|(?<={Kind.CODE})  |(?<=\s){Kind.SYMBOL}++(?=\s\p{{Lu}})"
)
_WIDE_STOPS = tuple("。！？")
# Up to the last punctuation, or else up to the last space.
_PAUSES = [
    regex.compile(pattern) for pattern in (r"(?s).*(?:[.!?;:,]\s|[。！？、，])", r"(?s).*\s")
]


def sentence_ends(text: str, language: str) -> Iterator[int]:
    """Where to cut the text of a `Marked` line, in order."""
    edges = [edge for boundary in _BOUNDARY.finditer(text) for edge in boundary.span()]
    for start, end in pairwise([0, *edges, len(text)]):
        if _MAY_END_EARLY.search(text, start, end):
            shown = text[start:end].translate(_UNQUOTED)
            for sentence in sentencex.get_sentence_boundaries(base_of(language), shown)[:-1]:
                stop = start + sentence["start_index"] + len(sentence["text"].rstrip())
                if closed := _END.match(text, stop, end):
                    yield closed.end()
        if end < len(text):
            yield end


def joined(source: str, parts: list[str]) -> str:
    """Chinese and Japanese put no space between sentences, and other languages do."""
    lacks_spaces, texts = any(stop in source for stop in _WIDE_STOPS), []
    for before, part in pairwise(["", *filter(None, parts)]):
        if lacks_spaces and before.endswith((".", "!", "?")) and needs_space(part):
            texts.append(" " + part)
        elif lacks_spaces or part != " " or not before.endswith(_WIDE_STOPS):
            texts.append(part)
    return "".join(texts)


def part_ends(text: str, most_characters: int, most_spans: int) -> Iterator[int]:
    """Where to cut a sentence that is too long: at punctuation, or else after a word."""
    start = 0
    while True:
        end = min(start + most_characters, len(text))
        holes = [hole.start() for hole in HOLE.finditer(text, start, end)]
        end = holes[most_spans] if len(holes) > most_spans else end
        if end == len(text):
            return
        pauses = (pattern.match(text, start, end) for pattern in _PAUSES)
        start = next((pause.end() for pause in pauses if pause), end)
        yield start

"""Markup within a sentence, as numbered tags that translation carries over."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import Literal, NamedTuple

from mtadapt.base.lines import in_blocks

_TAG = re.compile(r"<(/?)inline-(\d+)(/?)>")


def lone_tag(number: int) -> str:
    return f"<inline-{number}/>"


def paired_tags(number: int) -> tuple[str, str]:
    return f"<inline-{number}>", f"</inline-{number}>"


class Tag(NamedTuple):
    closes: bool
    number: int
    is_lone: bool
    tail: str  # The text that follows it.


def split_at_tags(text: str) -> tuple[str, list[Tag]]:
    """The text before any tag, and then each tag."""
    head, *rest = _TAG.split(text)
    return head, [
        Tag(bool(closes), int(number), bool(is_lone), tail)
        for closes, number, is_lone, tail in in_blocks(rest, 4)
    ]


def without_tags(text: str) -> str:
    return _TAG.sub("", text)


def has_same_tags(source: str, translation: str) -> bool:
    """They may move, as long as they still nest."""
    tags, opened = _TAG.findall(translation), []
    for closes, number, is_lone in tags:
        if not (closes or is_lone):
            opened.append(number)
        elif closes and (not opened or opened.pop() != number):
            return False
    return sorted(tags) == sorted(_TAG.findall(source))


class Piece(NamedTuple):
    """Of a sentence: some text, or markup that opens, closes or stands alone."""

    role: Literal["text", "opens", "closes", "lone"]
    raw: str  # As in the file.
    shown: str = ""  # What a reader sees.
    name: str = ""  # What an opening and its closing share.


def partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """The index of each opening's closing. Markup that has none counts as lone."""
    opened: dict[str, list[int]] = defaultdict(list)
    unclosed: list[int] = []
    found = {}
    for index, piece in enumerate(pieces):
        if piece.role == "opens":
            opened[piece.name].append(index)
            unclosed.append(index)
        elif piece.role == "closes" and opened[piece.name]:
            found[start := opened[piece.name][-1]] = index
            while unclosed and unclosed[-1] >= start:
                opened[pieces[unclosed.pop()].name].pop()
    return found


class Masked:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        closings, tags = partners(pieces), {}
        numbers = count()
        for index, piece in enumerate(pieces):
            if index in closings:
                tags[index], tags[closings[index]] = paired_tags(next(numbers))
            elif piece.role != "text" and index not in tags:
                tags[index] = lone_tag(next(numbers))
        self.text = "".join(tags.get(index, piece.shown) for index, piece in enumerate(pieces))
        self.plain = "".join(piece.shown for piece in pieces)
        self.raw = {tag: pieces[index].raw for index, tag in tags.items()}

    def restore(self, translation: str, escape: Callable[[str], str]) -> str:
        parts = re.split(r"(</?inline-\d+/?>)", translation)
        return "".join(self.raw[part] if part in self.raw else escape(part) for part in parts)

"""Changing the texts within a file while every other byte stays."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mtadapt.base.errors import InputError
from mtadapt.formats.document import encode
from mtadapt.formats.inline import without_tags


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Passage(NamedTuple):
    """A text to translate, and where it stands in the file."""

    start: int
    end: int
    text: str  # With its escapes undone, and its markup as tags.
    write: Callable[[str], str]  # The opposite, for a translation.
    plain: str = ""  # As a reader sees it, if it has tags.

    def shifted(self, offset: int) -> "Passage":
        return self._replace(start=self.start + offset, end=self.end + offset)

    def edit(self, translation: str) -> list[Edit]:
        if translation == self.text:
            return []
        return [Edit(self.start, self.end, self.write(translation))]


class Decoded(NamedTuple):
    text: str  # Without any byte-order mark.
    encoding: str
    mark: str
    name: object

    @classmethod
    def of(cls, content: bytes, encoding: str, name: object) -> "Decoded":
        try:
            text = content.decode(encoding)
        except (UnicodeError, LookupError):
            text = "\0"
        if "\0" in text[:100]:
            raise InputError(
                f"{name} is not {encoding.upper()}; save it as UTF-8, or name its `encoding`."
            )
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        return cls(text.removeprefix(mark), encoding, mark, name)

    def encoded(self, text: str) -> bytes:
        return encode(self.mark + text, self.encoding, self.name)


def wide_encoding(content: bytes) -> str | None:
    """For XML and Apple's strings, which say by their byte-order mark that they are UTF-16."""
    return {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(content[:2])


def edited(text: str, edits: Iterable[Edit]) -> str:
    """New lines end as the file's own do. Insertions at one place keep their order."""
    ending = match[0] if (match := re.search("\r\n?|\n", text)) else "\n"
    pieces, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        assert start >= done
        pieces += [text[done:start], re.sub("\r\n?|\n", ending, new)]
        done = end
    return "".join([*pieces, text[done:]])


def indent_before(text: str, position: int) -> str | None:
    """None if something else stands earlier on that line."""
    start = space_before(text, position, " \t")
    return text[start:position] if not start or text[start - 1] in "\r\n" else None


def space_before(text: str, position: int, spaces: str = " \t\r\n") -> int:
    while position and text[position - 1] in spaces:
        position -= 1
    return position


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def has_words(text: str) -> bool:
    return any(map(str.isalpha, without_tags(text)))

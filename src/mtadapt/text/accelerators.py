"""The mark before the letter that opens a menu item from the keyboard, as in `E&xit`."""

from collections.abc import Callable
from typing import NamedTuple, Self

import regex

from mtadapt.text.spans import Kind, find_spans
from mtadapt.text.words import UNSPACED

_MARKS = regex.compile(r"&&|&\w++;|__++|[&_~]")
_LABEL_WORD = regex.compile(r"(?r)(?<![\w@#.=-])(\p{L}*+)[&_~](\p{L}++)(?![\w=]|\.\w|\(\))")
_APPENDED = regex.compile(r"\s?\(([&_~])([A-Za-z0-9])\)(?=\W*+$)")
_LETTER = regex.compile(rf"(?![{UNSPACED}\p{{Hangul}}])\p{{L}}(?!\w*+;)")
_CLOSING = regex.compile(r"(?r)[.:…：]*+$")
_READ_BY_PROGRAMS = Kind.PLACEHOLDER, Kind.TAG, Kind.BREAK, Kind.CODE
_LONGEST_LABEL = 200


class Accelerator(NamedTuple):
    mark: str
    letter: str

    @classmethod
    def take_off(cls, label: str, is_word: Callable[[str], bool]) -> tuple[str, Self | None]:
        """`is_word` tells `Pre_ferences` from `file_name`."""
        if len(label) > _LONGEST_LABEL or not _MARKS.search(label):
            return label, None
        if appended := _APPENDED.search(label):
            return _APPENDED.sub("", label), cls(appended[1], appended[2])
        shown = _without_syntax(label)
        marks = [mark for mark in _MARKS.finditer(shown) if len(mark[0]) == 1]
        marks = [
            mark for mark in marks if shown[mark.end() : mark.end() + 1].strip() or mark[0] != "&"
        ]
        if len(marks) != 1 or not (word := _LABEL_WORD.search(shown)):
            return label, None
        (mark,), (before, after) = marks, word.groups()
        if mark[0] == "&":
            is_label = not (before and len(after) == 1 and word[0].isupper() and len(before) < 3)
        else:
            is_sentence = label.endswith(".") and not label.endswith("...")
            is_joined = len(before) > 1 and len(after) > 1 and is_word(before) and is_word(after)
            is_one_word = (before + after).istitle() or is_word(before + after)
            is_label = not is_sentence and (not before or (is_one_word and not is_joined))
        if not is_label:
            return label, None
        return label[: mark.start()] + label[mark.end() :], cls(mark[0], after[0])

    def put_back(self, label: str) -> str:
        """Before the same letter if there is one, and by choice at the start of a word."""
        shown = _without_syntax(label).partition("\t")[0]  # A shortcut follows a tab.

        def unfitness(at: int) -> tuple[bool, bool, bool]:
            letter = shown[at]
            is_other = letter.casefold() != self.letter.casefold()
            return is_other, not letter.isascii(), shown[at - 1 : at].isalnum()

        if places := [letter.start() for letter in _LETTER.finditer(shown)]:
            at = min(places, key=unfitness)
            return label[:at] + self.mark + label[at:]
        # Scripts that are not typed a letter at a time name the key after the label.
        return _CLOSING.sub(rf"({self.mark}{self.letter.upper()})\g<0>", label, count=1)


def _without_syntax(label: str) -> str:
    for start, end, kind, _ in find_spans(label):
        if kind in _READ_BY_PROGRAMS:
            label = label[:start] + "\0" * (end - start) + label[end:]
    return label

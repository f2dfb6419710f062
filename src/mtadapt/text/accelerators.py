"""The mark before the letter that opens a menu item from the keyboard, as in `E&xit`."""

from collections.abc import Callable
from typing import NamedTuple, Self

import regex

from mtadapt.text.spans import Kind, find_spans
from mtadapt.text.words import UNSPACED

_MARKS = regex.compile(r"&&|&\w++;|__++|[&_~]")  # Only those of one character are marks.
# The letters before and after the mark, but not in a_b.txt, a_b() or x=a&b.
_LABEL_WORD = regex.compile(r"(?r)(?<![\w@#.=-])(\p{L}*+)[&_~](\p{L}++)(?![\w=]|\.\w|\(\))")
_APPENDED = regex.compile(r"\s?\(([&_~])([A-Za-z0-9])\)(?=\W*+$)")  # 保存(&S)...
# One that can be typed, and that would not become an entity, as &a; would.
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
        marks = [mark for mark in _MARKS.finditer(shown) if _is_mark(mark)]
        if len(marks) != 1 or not (word := _LABEL_WORD.search(shown)):
            return label, None
        (mark,), (before, after) = marks, word.groups()
        if mark[0] == "&":
            is_label = not (0 < len(before) < 3 and len(after) == 1 and word[0].isupper())  # R&D
        else:
            is_sentence = label.endswith(".") and not label.endswith("...")
            is_inside_word = not label[0].islower() and _is_one_word(before, after, is_word)
            is_label = not is_sentence and (not before or is_inside_word)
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


def _is_one_word(before: str, after: str, is_word: Callable[[str], bool]) -> bool:
    """As in `Pre_ferences`, and not in `file_name` or `r_debug`."""
    is_prefix = (len(before) > 1 and is_word(before)) or (before.islower() and len(after) > 3)
    if is_prefix and len(after) > 1 and is_word(after):
        return False
    return (before + after).istitle() or is_word(before + after)


def _is_mark(match: regex.Match[str]) -> bool:
    is_and = match[0] == "&" and not match.string[match.end() : match.end() + 1].strip()
    return len(match[0]) == 1 and not is_and


def _without_syntax(label: str) -> str:
    for start, end, kind, _ in find_spans(label):
        if kind in _READ_BY_PROGRAMS:
            label = label[:start] + "\0" * (end - start) + label[end:]
    return label

"""The branches of a plural or a select, taken out of their frame and put back."""

from itertools import takewhile
from typing import NamedTuple, Self

import regex

from mtadapt.formats.plurals import categories
from mtadapt.text.selectors import find_selectors

# A number for which a branch is shown. The model sees it in the place of `#`.
_SAMPLES = {"zero": "0", "=0": "0", "one": "1", "=1": "1", "two": "2", "=2": "2", "few": "3"}
_SEVERAL = "12"

# A simple argument such as {name}, a word, or any other character.
_TOKEN = regex.compile(r"\{[\w $.,]++\}|[\w'’-]++|(?s:.)")
_LAST_APOSTROPHE = regex.compile(r"(?<![{}'])'$")  # It would quote the closing brace.
_IS_SYNTAX = regex.compile(r"[{}#<>%*`\[\]]|.*'").fullmatch


class Branches(NamedTuple):
    frame: list[str]  # The syntax before, between and after the bodies.
    bodies: list[str]
    numbers: list[str]  # Empty where `#` is not a number.

    @classmethod
    def of(cls, text: str, language: str) -> Self:
        """`text` is one selector. A plural gains the forms that `language` needs."""
        (selector,) = find_selectors(text)
        frame, keys = selector.frame(text), [branch.key for branch in selector.branches]
        bodies = [text[start:end] for _, start, end in selector.branches]
        if selector.type == "fluent":  # The spaces around its branches are syntax.
            for at, body in enumerate(bodies):
                before, bodies[at], after = body.partition(body.strip() or " ")
                frame[at : at + 2] = frame[at] + before, after + frame[at + 1]
        if selector.type == "plural" and "other" in keys:
            for key in _missing(keys, language):  # Each starts as a copy of `other`, before it.
                at = keys.index("other")
                opening, _, brace = frame[at].rpartition("other")
                frame[at : at + 1] = opening + key + brace, "} other" + brace
                keys.insert(at, key)
                bodies.insert(at, bodies[at])
        is_counted = selector.type in ("plural", "selectordinal")
        numbers = [_SAMPLES.get(key, _SEVERAL) if is_counted else "" for key in keys]
        return cls(frame, bodies, numbers)

    def joined(self, has_before: bool, has_after: bool, translations: list[str]) -> str:
        """If the branches took in words around them, those that all share go back outside."""
        tokens = list(map(_TOKEN.findall, translations))
        start = _shared(tokens) if has_before else 0
        end = _shared([each[start:][::-1] for each in tokens]) if has_after else 0
        bodies = ["".join(each[start : len(each) - end]) for each in tokens]
        inside = (
            syntax + _LAST_APOSTROPHE.sub("’", body)
            for syntax, body in zip(self.frame, [*bodies, ""], strict=True)
        )
        return "".join([*tokens[0][:start], *inside, *tokens[0][len(tokens[0]) - end :]])


def _missing(keys: list[str], language: str) -> list[str]:
    """A language without `few` has `many` only for millions, which `other` serves well."""
    needed = categories(language)
    return [key for key in needed if key not in keys] if "few" in needed else []


def _shared(branches: list[list[str]]) -> int:
    """How many tokens all start with, short of any syntax and of leaving a branch empty."""
    columns = zip(*(tokens[:-1] for tokens in branches), strict=False)
    return len(list(takewhile(_is_shared_prose, columns)))


def _is_shared_prose(column: tuple[str, ...]) -> bool:
    return len(set(column)) == 1 and not _IS_SYNTAX(column[0])

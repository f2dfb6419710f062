"""Plurals and selects: messages within a message, of which a program shows one."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

# An apostrophe quotes a brace in ICU, but people also write '{name}' and l'{name}.
_BRACE = re.compile(r"'[{}]'|[{}]")
# Each syntax has a head, such as `{n, plural,`, and then a key before each branch.
_ICU = re.compile(r"\{\s*+[\w.]++\s*+,\s*+(plural|selectordinal|select)\s*+,(?:\s*+offset:\s*\d+)?")
_ICU_KEY = re.compile(r"\s*+([^\s{}]++)\s*+\{")  # one {
_ICU_END = re.compile(r"\s*+\}")
_FLUENT = re.compile(r"\{[^{}>]++(?<=-)>(?=\s*+\*?\[)")  # { $n ->
_FLUENT_KEY = re.compile(r"\{|(?<=[\s>])\*?\[\s*+([\w.-]++)\s*+\]")  # *[other], or a brace to skip
_JAVA = re.compile(r"\{\d++,\s*+choice\s*+,")  # {0,choice,
_JAVA_KEY = re.compile(r"\{|(?:(?<=choice,)|\|)\s*+(-?[\d.∞]++)[#<≤]")  # |1<, or the same


class Branch(NamedTuple):
    key: str
    start: int
    end: int


class Selector(NamedTuple):
    start: int
    end: int
    type: str  # ICU's, or else `fluent` or `choice`.
    branches: list[Branch]

    def frame(self, text: str) -> list[str]:
        """The syntax before, between and after the branches."""
        edges = [self.start, *(edge for branch in self.branches for edge in branch[1:]), self.end]
        return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def find_selectors(text: str) -> list[Selector]:
    """The outermost ones of ICU MessageFormat, Fluent and Java's ChoiceFormat, in order."""
    if "{" not in text:
        return []
    closings, selectors = _closings(text), list[Selector]()
    for start in sorted(closings):
        if selectors and start < selectors[-1].end:
            continue
        if head := _ICU.match(text, start):
            type_, branches = head[1], _icu_branches(text, head.end(), closings)
        elif head := _FLUENT.match(text, start):
            type_, branches = "fluent", _keyed_branches(_FLUENT_KEY, head, closings)
        elif head := _JAVA.match(text, start):
            type_, branches = "choice", _keyed_branches(_JAVA_KEY, head, closings)
        else:
            continue
        if branches:
            selectors.append(Selector(start, closings[start] + 1, type_, branches))
    return selectors


def _closings(text: str) -> dict[int, int]:
    """Where each brace that opens is closed."""
    closings, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            closings[opened.pop()] = brace.start()
    return closings


def _icu_branches(text: str, at: int, closings: Mapping[int, int]) -> list[Branch]:
    branches = []
    while (key := _ICU_KEY.match(text, at)) and key.end() - 1 in closings:
        branches.append(Branch(key[1], key.end(), closings[key.end() - 1]))
        at = branches[-1].end + 1
    return branches if _ICU_END.match(text, at) else []


def _keyed_branches(
    pattern: re.Pattern[str], head: re.Match[str], closings: Mapping[int, int]
) -> list[Branch]:
    """Each runs from its key to the next key."""
    end = closings[head.start()]

    def keys(at: int) -> Iterator[tuple[str, int, int]]:
        while key := pattern.search(head.string, at, end):
            at = closings.get(key.start(), key.start()) + 1 if key[0] == "{" else key.end()
            if key[1]:
                yield key[1], *key.span()
        yield "", end, end

    return [
        Branch(key, start, stop) for (key, _, start), (_, stop, _) in pairwise(keys(head.end()))
    ]

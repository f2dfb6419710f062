"""Any translator, made to carry placeholders, tags, codes and glossary terms over.

A line gets the first of three attempts that succeeds. Each shows the model less of it.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import count

import regex

from mtadapt.text.spans import SYNTAX, TAG, Span

# What to translate, and how to make a line of the translations; that gives None if it cannot.
Attempt = tuple[list[str], Callable[[list[str]], str | None]]

_TAG = regex.compile(TAG)
_NUMBER = re.compile(r"\d+")
_SPACED_NUMBER = re.compile(r"( ?)(\d+)( (?!\d))?")


def as_it_stands(line: str, spans: list[Span]) -> Attempt:
    def assemble(outputs: list[str]) -> str | None:
        output = outputs[0] if SYNTAX.search(line) else _without_syntax(outputs[0])
        return output if _is_faithful(line, spans, output) else None

    return [line], assemble


def with_numbers(line: str, spans: list[Span]) -> Attempt:
    """Models copy numbers well, and treat them as nouns."""
    free = (str(number) for number in count(12) if str(number) not in line)
    stand_ins = dict(zip(free, spans, strict=False))
    pieces = _between(line, spans)
    masked = pieces[0]
    for number, piece in zip(stand_ins, pieces[1:], strict=True):
        masked += " " * masked[-1:].isalnum() + number + " " * piece[:1].isalnum() + piece

    def assemble(outputs: list[str]) -> str | None:
        output = _without_syntax(outputs[0])
        found = Counter(_NUMBER.findall(output))
        if any(found[number] != 1 for number in stand_ins):
            return None
        output = _SPACED_NUMBER.sub(restore, output)
        return output if _is_faithful(line, spans, output) else None

    def restore(match: re.Match[str]) -> str:
        if match[2] not in stand_ins:
            return match[0]
        start, end, text = stand_ins[match[2]]
        is_tag = bool(_TAG.fullmatch(text))  # Only a tag stays glued to its neighbour.
        before = "" if is_tag and line[start - 1 : start].strip() else match[1]
        after = "" if is_tag and line[end : end + 1].strip() else match[3] or ""
        return before + text + after

    return [masked], assemble


def piece_by_piece(line: str, spans: list[Span]) -> Attempt:
    pieces = _between(line, spans)
    cores = [regex.search(r"\p{L}(?:.*[\p{L}\p{M}\p{N}])?", piece) for piece in pieces]

    def assemble(outputs: list[str]) -> str:
        translations, result = map(_without_syntax, outputs), ""
        for piece, core, span in zip(pieces, cores, [*spans, Span(0, 0, "")], strict=True):
            if core:
                piece = piece[: core.start()] + next(translations) + piece[core.end() :]
            result += piece + span.output
        return result

    return [core[0] for core in cores if core], assemble


def _between(line: str, spans: list[Span]) -> list[str]:
    edges = [0, *(edge for span in spans for edge in span[:2]), len(line)]
    return [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _without_syntax(output: str) -> str:
    return SYNTAX.sub("", output)


def _is_faithful(line: str, spans: list[Span], output: str) -> bool:
    """Named placeholders may move, but tags and those that are filled in turn may not."""
    ours, theirs = SYNTAX.findall(output), SYNTAX.findall(line)
    in_turn = ([text for text in found if _keeps_place(text)] for found in (ours, theirs))
    return (
        Counter(ours) == Counter(theirs)
        and next(in_turn) == next(in_turn)
        and all(_count(text, output) >= n for text, n in Counter(s.output for s in spans).items())
    )


def _keeps_place(syntax: str) -> bool:
    return bool(re.match(r"<|%(?![(%]|\d+\$|\d$)|\{[}:%]", syntax))


def _count(text: str, output: str) -> int:
    """Not where it is only part of a longer word or code."""
    edge = "(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"
    return len(re.findall(f"{edge}{re.escape(text)}{edge}", output))

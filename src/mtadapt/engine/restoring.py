"""Put a sentence's spans into a model's output, or find that the output cannot be trusted."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from mtadapt.config.corpora import Languages
from mtadapt.engine.terms import TOKEN
from mtadapt.engine.views import QUOTE
from mtadapt.text.faults import is_faithful
from mtadapt.text.figures import spellings_of
from mtadapt.text.inflection import is_form_of
from mtadapt.text.keys import SHORTCUT, spellings_of_shortcut
from mtadapt.text.marked import HOLE, MARKUP, Marked, Span
from mtadapt.text.numerals import spelled_out
from mtadapt.text.patterns import SYMBOL_CHARACTER
from mtadapt.text.spans import SYNTAX, Kind
from mtadapt.text.typography import capitalised, needs_space

# What a model may not add. Arrows, shapes and bullets are punctuation, and n° is a word.
_STRAY_SIGN = regex.compile(rf"(?![°•⌘←-⇿■-◿]){SYMBOL_CHARACTER}|&(?=\S)|(?<=\S)&")
_DIGITS = regex.compile(r"\d++(?![月월])")  # 3月 is a month's name.
_HAS_LETTER = regex.compile(r"\p{L}").search
# Tags, and placeholders with neither a name nor a number: %s and {}, but not %1$s, %1 or %NAME%.
_FILLED_IN_TURN = re.compile(r"<|\]\(|\*\*|%(?![(%<{]|L?\d+(?:\$|$)|\w\w+%)|\{[}:!%]")
_ANY_SPACE = re.compile(r"\s")
_ANY_QUOTE = re.compile("[“”„«»「」]")
_JOINERS = set("-–/:")  # Which would make a range, a fraction or a time of two figures.


class _Place(NamedTuple):
    start: int
    end: int
    span: int
    text: str


def restore(
    sentence: Marked,
    shown: Sequence[str],
    output: str,
    languages: Languages,
    cased: Callable[[str], str],
) -> str | None:
    """`shown` is what the model saw in each span's place. `cased` sets the case of prose."""
    places = sorted(_places(sentence.spans, shown, output, languages))
    if len(places) < len(shown):
        return None
    edges = [0, *(edge for place in places for edge in place[:2]), len(output)]
    prose = [output[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not (_is_in_order(sentence, places) and _is_prose(sentence, prose, languages.source)):
        return None
    if not (spaced := _spaced(sentence, places, prose)):
        return None
    # A model that saw a number in the place of the first word saw no capital.
    is_capital = sentence.source[0].isupper()
    line = cased(capitalised(spaced[0]) if is_capital and HOLE.match(sentence.text) else spaced[0])
    for place, after in zip(places, spaced[1:], strict=True):
        text = place.text
        if sentence.spans[place.span].kind == Kind.TERM:
            text = cased(capitalised(text) if is_capital and not line else text)
        line += text + cased(after)
    return line if is_faithful(sentence.untranslated, line, languages) else None


def as_prose(output: str) -> str:
    """Without the figures, placeholders and symbols that a model made up."""
    words = _DIGITS.sub(" ", _STRAY_SIGN.sub(" ", SYNTAX.sub(" ", output)))
    return " ".join(words.replace("&", "").split())


def _places(
    spans: Sequence[Span], shown: Sequence[str], output: str, languages: Languages
) -> Iterator[_Place]:
    """Where the spans are in the output, up to the first that is not."""
    left = _ANY_SPACE.sub(" ", output)
    if QUOTE in shown:
        left = _ANY_QUOTE.sub(QUOTE, left)
    for index in sorted(range(len(spans)), key=lambda index: -len(shown[index])):
        span = spans[index]
        spellings = [span.output]
        if span.kind == Kind.FIGURE:
            spellings = spellings_of(span.text, languages)
        elif SHORTCUT.fullmatch(span.output):
            spellings = spellings_of_shortcut(span.output)
        is_stand_in = shown[index] not in (span.text, span.output)
        if span.kind == Kind.TERM and not is_stand_in:
            found = _find_inflected(span.output, left, languages.target)
        else:
            found = _find([shown[index]] if is_stand_in else spellings, left)
        if not found:
            return
        start, end = found
        text = spellings[0] if is_stand_in else _spelled(span, output[start:end])
        yield _Place(start, end, index, text)
        left = left[:start] + "\0" * (end - start) + left[end:]


def _spelled(span: Span, written: str) -> str:
    """The model's spelling, unless that only loses the span's capitals or no-break spaces."""
    if span.kind == Kind.TERM and span.output.islower():
        return written
    is_same = written.lower() == _ANY_SPACE.sub(" ", span.output).lower()
    return span.output if is_same else written


def _find(texts: list[str], output: str) -> tuple[int, int] | None:
    """Not where it is only part of a longer word or number."""
    for text in texts:
        start = -1
        while (start := output.find(text, start + 1)) >= 0:
            end = start + len(text)
            joins = (text[0], output[start - 1 : start]), (text[-1], output[end : end + 1])
            if not any(needs_space(inner) and needs_space(outer) for inner, outer in joins):
                return start, end
    return None


def _find_inflected(term: str, output: str, language: str) -> tuple[int, int] | None:
    wanted, tokens = TOKEN.findall(term), list(TOKEN.finditer(output))
    for at in range(len(tokens) - len(wanted) + 1):
        row = tokens[at : at + len(wanted)]
        if all(is_form_of(a[0], b, language) for a, b in zip(row, wanted, strict=True)):
            return row[0].start(), row[-1].end()
    return None


def _is_in_order(sentence: Marked, places: list[_Place]) -> bool:
    """Markup, and placeholders that are filled in turn, may not change places."""
    fixed = [
        place.span
        for place in places
        if (span := sentence.spans[place.span]).kind in MARKUP
        or (span.kind != Kind.FIGURE and _FILLED_IN_TURN.search(span.text))
    ]
    return fixed == sorted(fixed)


def _is_prose(sentence: Marked, prose: list[str], language: str) -> bool:
    numbers = [number for text in prose for number in _DIGITS.findall(text)]
    return (
        any(map(_HAS_LETTER, prose))
        and not any(map(_STRAY_SIGN.search, prose))
        and "".join(prose).count("&") <= sentence.text.count("&")
        and (not numbers or Counter(numbers) <= Counter(spelled_out(sentence.text, language)))
    )


def _spaced(sentence: Marked, places: list[_Place], prose: list[str]) -> list[str] | None:
    """The prose, touching each span as the source's did, if it can."""
    around, prose = HOLE.split(sentence.text), list(prose)
    for at, place in enumerate(places):
        before, after = around[place.span : place.span + 2]
        left, right = before[-1:], after[:1]
        if _is_torn_off(left, before, prose[at]) or _is_torn_off(right, after, prose[at + 1]):
            return None
        prose[at : at + 2] = _touching(sentence.spans[place.span], left, right, *prose[at : at + 2])
    for at, (one, other) in enumerate(pairwise(places), 1):
        between = around[other.span] if other.span == one.span + 1 else None
        if prose[at] in _JOINERS and prose[at] != between:
            return None
        if not prose[at].strip():
            prose[at] = "" if between == "" else prose[at] or " "
    return prose


def _is_torn_off(neighbour: str, source: str, output: str) -> bool:
    """Whether the words that a span was glued to are gone, as those of a link may be."""
    is_short = len(output.strip().encode()) < min(len(source.encode()) // 3, 5)
    return needs_space(neighbour) and (is_short or not _HAS_LETTER(output))


def _touching(span: Span, left: str, right: str, before: str, after: str) -> list[str]:
    """The prose before and after a span, whose neighbours in the source were `left` and `right`."""
    glues_left, glues_right = needs_space(left), needs_space(right)
    if span.kind in MARKUP and not (glues_left or glues_right):
        glues_left, glues_right = bool(left.strip()), bool(right.strip())
    if glues_left:
        before = before.rstrip()
    elif needs_space(before[-1:]):
        before += " "
    if before.endswith("'") and left != "'" and span.text[0] in "{#<":
        before = before[:-1] + "’"  # In ICU, l'{name} would quote the brace.
    if glues_right:
        after = capitalised(after.lstrip()) if right.isupper() else after.lstrip()
    elif needs_space(after):
        after = " " + after
    elif right in (".", ",") and after.startswith(" " + right):
        after = after[1:]
    if span.kind == Kind.TERM and span.output.endswith(".") and after == ".":
        after = ""  # An abbreviation's full stop also ends the sentence.
    return [before, after]

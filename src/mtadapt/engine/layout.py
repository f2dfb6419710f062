"""A line taken apart: the sentences that a model must translate, and how to put it together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import regex

from mtadapt.config.corpora import Languages
from mtadapt.engine.branches import Branches
from mtadapt.engine.terms import Terms
from mtadapt.models.interface import MAX_CHARACTERS
from mtadapt.text.accelerators import Accelerator
from mtadapt.text.faults import DEEPEST_SELECTOR
from mtadapt.text.figures import puts_percent_first
from mtadapt.text.marked import MARKUP, Marked
from mtadapt.text.selectors import find_selectors
from mtadapt.text.sentences import joined, part_ends, sentence_ends
from mtadapt.text.spans import Found, Kind, find_spans
from mtadapt.text.typography import apostrophe_escape, between_letters

_MOST_SPANS = 16
_LONGEST_PART = MAX_CHARACTERS - 6 * _MOST_SPANS  # Leaves room for stand-ins.

LETTER = regex.compile(r"\p{L}")
_GLUABLE = Kind.PLACEHOLDER + Kind.TAG + Kind.SYMBOL + Kind.CODE + Kind.NAME + Kind.FIGURE
_VALUE = Kind.PLACEHOLDER + Kind.CODE + Kind.NAME + Kind.FIGURE
# Spans that move as one. ICU reads apostrophes around a brace, so they go with it.
_CLUSTER = regex.compile(
    rf"""(?<one>'[{Kind.PLACEHOLDER}{Kind.SYMBOL}]'|[{_GLUABLE}])
    (?:(?:[-–/:.,]? | /\p{{Lu}}{{1,2}}/                    # %s:%d, <b>%s</b>, 600/I/32x
        | (?<=[{_VALUE}])\ (?:[-–/]\ )?(?=[{_VALUE}])      # %s %s, $5 - $9
       )(?&one))*+""",
    regex.VERBOSE,
)
# Quotes around tags, as in "<b>Save</b>", also go with them.
_QUOTED_TAGS = regex.compile(
    rf'(?<!\w)(?<end>["“]{Kind.TAG})[^{Kind.TAG}"]++(?<end>{Kind.TAG}["”])'
)
# A list's bullet or number, a heading's marks, a check box, a link's label.
_PREFIX = regex.compile(
    r"(?m)^[ \t]*+(?:(?:\#{1,6}|[-*+•–]|>++|\d{1,3}[.)]|\[[ xX]\]|\[[^\[\]]++\]:)[ \t]++)++"
)
# What may be peeled off the edges of a sentence: as much as leaves no pair parted.
_EDGES = MARKUP, Kind.SYMBOL, ""
# What would mean something else inside a branch, or end a sentence there.
_UNFIT_FOR_BRANCH = regex.compile(r"[#<%|\[\n]|'[{}]")
_SPACES = " \t\r\n\N{NO-BREAK SPACE}"


class Group(NamedTuple):
    parts: Sequence["Part"]
    join: Callable[[list[str]], str] = "".join


# Text to copy, a sentence to translate, or several of these.
Part = str | Marked | Group


def sentences_in(part: Part) -> Iterator[Marked]:
    if isinstance(part, Marked):
        yield part
    elif isinstance(part, Group):
        for inner in part.parts:
            yield from sentences_in(inner)


def render(part: Part, translations: Mapping[Marked, str]) -> str:
    if isinstance(part, Group):
        return part.join([render(inner, translations) for inner in part.parts])
    return translations[part] if isinstance(part, Marked) else part


class Layout:
    def __init__(self, languages: Languages, terms: Terms, is_word: Callable[[str], bool]) -> None:
        self.languages, self.terms, self.is_word = languages, terms, is_word

    def of(self, line: str) -> Part:
        """From the outside in: escapes, an accelerator, sentences, and their branches."""
        if escape := apostrophe_escape(line):
            unescaped = self._label(between_letters(escape, "'", line))
            return Group([unescaped], lambda texts: between_letters("'", escape, texts[0]))
        return self._label(line)

    def _label(self, line: str) -> Part:
        label, accelerator = Accelerator.take_off(line, self.is_word)
        if not accelerator or find_selectors(line):
            return self._message(line)
        return Group([self._message(label)], lambda texts: accelerator.put_back(texts[0]))

    def _message(self, text: str, depth: int = 0, number: str = "") -> Part:
        """`number` is what a `#` may stand for, in the branch of a plural."""
        line = Marked.of(text, self._spans(text, number))
        if number:
            spans = (s._replace(sample=number) if s.text == "#" else s for s in line.spans)
            line = line._replace(spans=tuple(spans))
        parts = list[Part]()
        for sentence in line.split(sorted(sentence_ends(line.text, self.languages.source))):
            if Kind.SELECTOR in sentence.text:
                parts += self._branching(sentence, depth)
            else:
                parts += self._prose(sentence)
        return Group(parts, partial(joined, text))

    def _spans(self, text: str, number: str) -> Iterator[Found]:
        """Selectors and prefixes stay whole. Other spans are found in what lies between them."""
        whole = [Found(s.start, s.end, Kind.SELECTOR) for s in find_selectors(text)]
        if not number:
            prefixes = _PREFIX.finditer(text, 0, whole[0].start if whole else len(text))
            whole[:0] = [Found(*prefix.span(), Kind.BREAK) for prefix in prefixes]
        at = 0
        for outer in whole:
            yield from self._spans_in(text[at : outer.start], at, number)
            yield outer
            at = outer.end
        yield from self._spans_in(text[at:], at, number)

    def _spans_in(self, text: str, offset: int, number: str) -> Iterator[Found]:
        spans = [s for s in find_spans(text) if not self._is_learned(text[s.start : s.end])]
        for start, end, kind, output in self.terms.among(text, spans):
            kind = self._kind_of(text[start:end], kind, number)
            yield Found(offset + start, offset + end, kind, output)

    def _is_learned(self, text: str) -> bool:
        """Whether it only looks like a name, as AutoText does, and the model can translate it."""
        return text.isalpha() and text[0].isupper() and self.is_word(text)

    def _kind_of(self, text: str, kind: Kind, number: str) -> Kind:
        if text == "|":  # It parts the cells of a table, or the plural forms of Laravel and Vue.
            return Kind.BREAK
        if text == "#" and number:
            return Kind.PLACEHOLDER
        if text[0] == "%" and text[1:].isdigit() and puts_percent_first(self.languages.source):
            return Kind.FIGURE
        return kind

    def _prose(self, text: Marked) -> Iterator[Part]:
        """The sentence, without the markup around it, and in parts if it is too long."""
        is_long = len(text.text) > _LONGEST_PART or len(text.spans) > _MOST_SPANS
        for part in text.split(part_ends(text.text, _LONGEST_PART, _MOST_SPANS) if is_long else ()):
            before, sentence, after = _peeled(part)
            is_prose = LETTER.search(sentence.text) or Kind.TERM in sentence.text
            yield before.untranslated
            yield _clustered(sentence) if is_prose else sentence.untranslated
            yield after.untranslated

    def _branching(self, sentence: Marked, depth: int) -> Iterator[Part]:
        """Each branch takes in the sentence around it, where the syntax allows."""
        holes = [hole.start() for hole in regex.finditer(Kind.SELECTOR, sentence.text)]
        if len(holes) <= 2 and len(sentence.text) < _LONGEST_PART:
            before, selector, after = sentence.split([holes[0], holes[0] + 1])
            around = before.source + after.source
            if len(around) < MAX_CHARACTERS and not _UNFIT_FOR_BRANCH.search(around):
                yield self._selector(selector.source, depth, before.source, after.source)
                return
        for part in sentence.split(edge for hole in holes for edge in (hole, hole + 1)):
            if part.text == Kind.SELECTOR:
                yield self._selector(part.source, depth)
            else:
                yield from self._prose(part)

    def _selector(self, text: str, depth: int, before: str = "", after: str = "") -> Part:
        if depth >= DEEPEST_SELECTOR:
            return before + text + after
        branches = Branches.of(text, self.languages.target)
        parts = [
            self._message(before + body + after, depth + 1, number)
            for body, number in zip(branches.bodies, branches.numbers, strict=True)
        ]
        return Group(parts, partial(branches.joined, bool(before), bool(after)))


def _clustered(text: Marked) -> Marked:
    if not text.spans:
        return text
    text = text.marking(match.span() for match in _CLUSTER.finditer(text.text) if len(match[0]) > 1)
    return text.marking(end for m in _QUOTED_TAGS.finditer(text.text) for end in m.spans("end"))


def _peeled(text: Marked) -> Iterator[Marked]:
    """What is before the sentence, the sentence, and what is after. Tags stay with their pairs."""
    for kinds in _EDGES:
        start = len(text.text) - len(text.text.lstrip(_SPACES + kinds))
        end = max(start, len(text.text.rstrip(_SPACES + kinds)))
        inner, outer = text.text[start:end], text.text[:start] + text.text[end:]
        if not any(kind in inner and kind in outer for kind in MARKUP):
            break
    return text.split([start, end])

"""Ways to get a faithful translation out of any model, from the best to the surest."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import regex

from mtadapt.engine.names import Names
from mtadapt.engine.restoring import as_prose, restore
from mtadapt.models.interface import MAX_CHARACTERS, Hypothesis
from mtadapt.text.faults import is_faithful, is_garbled
from mtadapt.text.keys import SHORTCUT
from mtadapt.text.marked import HOLE, Marked, Span
from mtadapt.text.spans import Kind
from mtadapt.text.translation import Translation
from mtadapt.text.typography import capitalised, tidy

HYPOTHESES = 8

_CLAUSE = regex.compile(r"\p{L}(?:(?:(?![,;:]\s)\P{Co})*[\p{L}\p{M}])?")
_WORDS = regex.compile(r"\p{L}(?:.*[\p{L}\p{M}])?")
_SMALL_NUMBER = regex.compile(r"\d\d?[A-Z]?")
_FULL_STOP = regex.compile(r"(?r)(?:\.\.\.|[.…:!?])$")
_LACKS_FULL_STOP = regex.compile(r"(?r)[\p{Latin}\p{Cyrillic}\p{Greek}\d})%>]$").search


class Attempt(NamedTuple):
    texts: list[str]  # For the model.
    hypotheses: int  # How many to ask for, of each.
    finish: Callable[[list[list[Hypothesis]]], Translation | None]


class Attempts:
    def __init__(self, sentence: Marked, is_shouted: bool, names: Names) -> None:
        self.sentence, self.is_shouted = sentence, is_shouted
        self.names, self.languages = names, names.model.languages
        self.garbled: Translation | None = None  # The first that was faithful, but read badly.

    def __iter__(self) -> Iterator[Attempt]:
        """The last always succeeds."""
        if not _CLAUSE.search(self.sentence.text):
            yield Attempt([], 1, lambda _: Translation(self._copied()))
        if not self.sentence.spans:
            yield self._whole([], 1)
        tried = list[list[str]]()
        for shown in self._views():
            if shown not in tried and len(self._showing(shown)) <= MAX_CHARACTERS:
                yield self._whole(shown, HYPOTHESES, "retried" if tried else "")
                tried.append(shown)
        clauses = _CLAUSE.findall(self.sentence.text)
        if len(clauses) == 1:
            yield Attempt([], 1, lambda _: self.garbled)
        yield self._in_pieces(clauses)

    def _views(self) -> Iterator[list[str]]:
        """What the model sees in the place of each span, at each attempt."""
        spans = self.sentence.spans
        yield self._numbered(13, lambda span: span.text if self._is_prose(span) else span.sample)
        if any(span.kind == Kind.TERM for span in spans):
            yield self._numbered(13, lambda s: s.output if self._is_prose(s) else s.sample)
        if self.names.knows("{"):
            yield [f"{{{index}}}" for index in range(len(spans))]
        yield self._numbered(13, lambda span: span.text)
        yield self._numbered(2, lambda _: "")

    def _is_prose(self, span: Span) -> bool:
        """Whether the model can copy it, and the words around it may agree with it."""
        if span.kind == Kind.NAME:
            word = span.text.partition("+")[0] if SHORTCUT.fullmatch(span.text) else span.text
            return word.isalpha() and self.names.is_word(word)
        return span.kind == Kind.TERM or bool(_SMALL_NUMBER.fullmatch(span.text))

    def _numbered(self, first: int, show: Callable[[Span], str]) -> list[str]:
        """A number stands in for each span that is not shown, as models copy numbers well."""
        texts = [" ".join(show(span).split()) for span in self.sentence.spans]
        free = (str(number) for number in count(first) if str(number) not in texts)
        return [text if text and all(map(self.names.knows, text)) else next(free) for text in texts]

    def _showing(self, shown: Sequence[str]) -> str:
        line, *rest = HOLE.split(self.sentence.text)
        for text, after in zip(shown, rest, strict=True):
            for part in (text, after):
                line += " " * (line[-1:].isalnum() and part[:1].isalnum()) + part
        return line

    def _whole(self, shown: Sequence[str], hypotheses: int, fallback: str = "") -> Attempt:
        source = self._showing(shown)

        def finish(proposals: list[list[Hypothesis]]) -> Translation | None:
            for rank, (text, _, signals) in enumerate(proposals[0]):
                output = tidy(text)
                if line := restore(self.sentence, shown, output, self.languages, self._cased):
                    how = fallback or ("other hypothesis" if rank else "")
                    found = Translation(self._punctuated(line), fallback=how, signals=signals)
                    if not is_garbled(source, output, self.languages):
                        return found
                    self.garbled = self.garbled or found
            return None

        return Attempt([source], hypotheses, finish)

    def _in_pieces(self, clauses: list[str]) -> Attempt:
        """The prose between the spans, a clause at a time."""

        def finish(proposals: list[list[Hypothesis]]) -> Translation:
            outputs = map(self._best_clause, clauses, proposals)
            text = _CLAUSE.sub(lambda _: next(outputs), self.sentence.text)
            line = self._around(HOLE.split(text))
            source = self.sentence.untranslated
            if self.garbled and is_garbled(source, line, self.languages):
                return self.garbled
            if is_faithful(source, line, self.languages):
                return Translation(line, fallback="pieces", signals=proposals[0][0].signals)
            return self.garbled or Translation(self._copied(), fallback="copied")

        return Attempt(clauses, HYPOTHESES, finish)

    def _best_clause(self, clause: str, hypotheses: list[Hypothesis]) -> str:
        def faults(text: str) -> tuple[bool, bool]:
            return text != as_prose(text), is_garbled(clause, text, self.languages)

        best = min((tidy(hypothesis.text) for hypothesis in hypotheses), key=faults)
        words = _WORDS.search(as_prose(best))
        return words[0] if words else clause

    def _copied(self) -> str:
        return self._around(HOLE.split(self.sentence.text))

    def _around(self, prose: list[str]) -> str:
        """The spans, in the source's order, with this prose around them."""
        line = self._cased(prose[0])
        for span, after in zip(self.sentence.spans, prose[1:], strict=True):
            text = self._cased(span.output) if span.kind == Kind.TERM else span.output
            is_capital = not line and span.kind == Kind.TERM and span.text[0].isupper()
            line += (capitalised(text) if is_capital else text) + self._cased(after)
        return line

    def _punctuated(self, line: str) -> str:
        """Without its full stop, a sentence would run into the next."""
        stop = _FULL_STOP.search(self.sentence.text)
        return line + stop[0] if stop and _LACKS_FULL_STOP(line) else line

    def _cased(self, prose: str) -> str:
        return prose.upper() if self.is_shouted else prose

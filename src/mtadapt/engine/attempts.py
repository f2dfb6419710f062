"""Ways to get a faithful translation out of any model, from the best to the surest."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex

from mtadapt.engine.names import Names
from mtadapt.engine.restoring import as_prose, restore
from mtadapt.engine.views import Views
from mtadapt.models.interface import MAX_CHARACTERS, Hypothesis
from mtadapt.text.faults import is_faithful, is_garbled, is_lopsided
from mtadapt.text.languages import base_of
from mtadapt.text.marked import HOLE, Marked
from mtadapt.text.spans import Kind
from mtadapt.text.translation import Translation
from mtadapt.text.typography import capitalised, in_capitals, tidy

HYPOTHESES = 8

# From a letter to the last letter before a span or a pause.
_CLAUSE = regex.compile(r"\p{L}(?:(?:(?![,;:]\s)\P{Co})*[\p{L}\p{M}])?")
_FIRST_TO_LAST_LETTER = regex.compile(r"\p{L}(?:.*[\p{L}\p{M}])?")
# These two are matched backwards from the end.
_FULL_STOP = regex.compile(r"(?r)(?:\.\.\.|[.…:!?])$")
_LACKS_FULL_STOP = regex.compile(r"(?r)[\p{Latin}\p{Cyrillic}\p{Greek}\d})%>]$").search
_PAIRED = regex.compile(r'["(\[]')
_SPANISH_OPENINGS = {"?": "¿", "!": "¡"}


class Attempt(NamedTuple):
    texts: list[str]  # For the model.
    hypotheses: int  # How many to ask for, of each.
    finish: Callable[[list[list[Hypothesis]]], Translation | None]  # None if it has failed.


def _settled(translation: Translation | None) -> Attempt:
    """One that asks the model nothing."""
    return Attempt([], 1, lambda _: translation)


class Attempts:
    def __init__(self, sentence: Marked, is_shouted: bool, names: Names) -> None:
        self.sentence, self.is_shouted = sentence, is_shouted
        self.views, self.languages = Views(sentence, names), names.model.languages
        self.garbled: Translation | None = None  # The first that was faithful, but read badly.

    def __iter__(self) -> Iterator[Attempt]:
        """The last always succeeds."""
        if not _CLAUSE.search(self.sentence.text):
            yield _settled(Translation(self._copied()))
        if not (self.sentence.spans or _PAIRED.search(self.sentence.text)):
            yield self._whole([], 1)  # Plain prose seldom needs a choice, which takes longer.
        tried = list[list[str]]()
        for shown in self.views:
            if shown not in tried and len(self.views.text(shown)) <= MAX_CHARACTERS:
                yield self._whole(shown, HYPOTHESES, "retried" if tried else "")
                tried.append(shown)
        clauses = _CLAUSE.findall(self.sentence.text)
        if len(clauses) == 1:  # One piece would read no better.
            yield _settled(self.garbled)
        yield self._in_pieces(clauses)

    def _whole(self, shown: Sequence[str], hypotheses: int, fallback: str = "") -> Attempt:
        source = self.views.text(shown)

        def finish(proposals: list[list[Hypothesis]]) -> Translation | None:
            (found,) = proposals
            for hypothesis in sorted(found, key=lambda each: is_lopsided(source, each.text)):
                output = tidy(hypothesis.text)
                if line := restore(self.sentence, shown, output, self.languages, self._cased):
                    how = fallback or ("" if hypothesis is found[0] else "other hypothesis")
                    line = self._punctuated(line)
                    made = Translation(line, fallback=how, signals=hypothesis.signals)
                    if not is_garbled(source, output, self.languages):
                        return made
                    self.garbled = self.garbled or made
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
        words = _FIRST_TO_LAST_LETTER.search(as_prose(best))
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
        """Small models forget the full stop, and how Spanish opens a question."""
        if not (stop := _FULL_STOP.search(self.sentence.text)):
            return line
        if _LACKS_FULL_STOP(line):
            line += stop[0]
        if base_of(self.languages.target) == "es" and line.endswith(stop[0]):
            is_opened = any(mark in line for mark in _SPANISH_OPENINGS.values())
            return line if is_opened else _SPANISH_OPENINGS.get(stop[0], "") + line
        return line

    def _cased(self, prose: str) -> str:
        return in_capitals(prose, self.languages.target) if self.is_shouted else prose

"""What a model is shown in the place of each span, at one attempt after another."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import regex

from mtadapt.engine.names import Names
from mtadapt.text.keys import SHORTCUT
from mtadapt.text.marked import HOLE, MARKUP, Marked, Span
from mtadapt.text.numerals import spelled_out
from mtadapt.text.spans import Kind
from mtadapt.text.typography import needs_space

QUOTE = '"'

# Models copy numbers well. From 13 on, they are not tempted to spell them out.
_FIRST_STAND_IN, _FIRST_AT_LAST_RESORT = 13, 2
_SMALL_NUMBER = regex.compile(r"\d\d?(?:[A-Z]|st|nd|rd|th)?")  # 7, 42, 3D, 2nd
_ENTITIES = {"&amp;": "&", "&quot;": QUOTE}
# Words between two pieces of markup, as in `<b>your cart</b>` or `*Orders*`.
_ENCLOSED = regex.compile(rf"(?<![\w{MARKUP}])[{MARKUP}]\p{{L}}[^{MARKUP}]*+(?<! )[{MARKUP}]")


class Views:
    def __init__(self, sentence: Marked, names: Names) -> None:
        self.sentence, self.names = sentence, names

    def __iter__(self) -> Iterator[list[str]]:
        """From the one that reads best. Some may be the same."""
        spans = self.sentence.spans
        usual = self._numbered(lambda span: span.text if self._is_prose(span) else _sample(span))
        yield self._with_quotes(usual)
        yield usual
        if any(span.kind == Kind.TERM for span in spans):
            yield self._numbered(lambda s: s.output if self._is_prose(s) else _sample(s))
        if self.names.knows("{"):
            yield [f"{{{index}}}" for index in range(len(spans))]
        yield self._numbered(lambda span: span.text)
        yield self._numbered(lambda _: "", _FIRST_AT_LAST_RESORT)

    def text(self, shown: Sequence[str]) -> str:
        """The sentence for the model, in which no stand-in runs into a word."""
        line, *rest = HOLE.split(self.sentence.text)
        for text, after in zip(shown, rest, strict=True):
            for part in (text, after):
                line += " " + part if needs_space(line[-1:]) and needs_space(part) else part
        return line

    def _is_prose(self, span: Span) -> bool:
        """Whether the model can copy it, and the words around it may agree with it."""
        if span.kind == Kind.NAME:
            word = span.text.partition("+")[0] if SHORTCUT.fullmatch(span.text) else span.text
            return word.isalpha() and self.names.is_word(word)
        return span.kind == Kind.TERM or bool(_SMALL_NUMBER.fullmatch(span.text))

    def _numbered(self, show: Callable[[Span], str], first: int = _FIRST_STAND_IN) -> list[str]:
        """A number stands in for each span that is not shown, or that the model cannot read."""
        if not (texts := [" ".join(show(span).split()) for span in self.sentence.spans]):
            return []
        taken = {*texts, *spelled_out(self.sentence.text, self.names.model.languages.source)}
        free = (number for number in map(str, count(first)) if number not in taken)
        return [text if text and all(map(self.names.knows, text)) else next(free) for text in texts]

    def _with_quotes(self, shown: list[str]) -> list[str]:
        """Models keep words together between quotes, as they must stay between a pair of tags."""
        text = self.sentence.text
        if not shown or QUOTE in text or not self.names.knows(QUOTE):
            return shown
        edges = {
            at for words in _ENCLOSED.finditer(text) for at in (words.start(), words.end() - 1)
        }
        holes = (hole.start() for hole in HOLE.finditer(text))
        return [QUOTE if at in edges else usual for at, usual in zip(holes, shown, strict=True)]


def _sample(span: Span) -> str:
    return span.sample or _ENTITIES.get(span.text, "")

"""Text in which one character holds the place of each span, so that prose can be seen plainly."""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle, islice, pairwise
from typing import NamedTuple, Self

from mtadapt.text.spans import Found, Kind

HOLE = re.compile(f"[{''.join(Kind)}]")

MARKUP = Kind.TAG + Kind.SYMBOL


class Span(NamedTuple):
    kind: Kind
    text: str
    output: str  # What the translation must have in its place.
    sample: str = ""  # What a model had best be shown in its place, if that is known.


class Marked(NamedTuple):
    text: str
    spans: tuple[Span, ...] = ()

    @classmethod
    def of(cls, line: str, found: Iterable[Found]) -> Self:
        """`found` is in order, and without overlaps."""
        parts, spans, at = list[str](), [], 0
        for start, end, kind, output in found:
            parts += line[at:start], kind
            spans.append(Span(kind, line[start:end], output or line[start:end]))
            at = end
        return cls("".join(parts) + line[at:], tuple(spans))

    @property
    def source(self) -> str:
        return self.fill(span.text for span in self.spans) if self.spans else self.text

    @property
    def untranslated(self) -> str:
        """The source's prose around the translation's spans."""
        return self.fill(span.output for span in self.spans) if self.spans else self.text

    def fill(self, texts: Iterable[str]) -> str:
        each = iter(texts)
        return HOLE.sub(lambda _: next(each), self.text)

    def split(self, cuts: Iterable[int]) -> Iterator[Self]:
        spans = iter(self.spans)
        for start, end in pairwise([0, *cuts, len(self.text)]):
            text = self.text[start:end]
            yield type(self)(text, tuple(islice(spans, len(HOLE.findall(text)))))

    def marking(self, found: Iterable[tuple[int, int]], kind: Kind | None = None) -> Self:
        """Each stretch becomes one span, of this kind or else of the foremost that it swallows."""
        if not (cuts := [edge for stretch in found for edge in stretch]):
            return self
        texts, spans = [], list[Span]()
        for part, is_stretch in zip(self.split(cuts), cycle([False, True])):
            if is_stretch:
                span = Span(kind or min(s.kind for s in part.spans), part.source, part.untranslated)
                part = type(self)(span.kind, (span,))
            texts.append(part.text)
            spans += part.spans
        return type(self)("".join(texts), tuple(spans))

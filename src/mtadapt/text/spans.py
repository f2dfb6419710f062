"""The parts of a line that translation must carry over: placeholders, tags, codes and terms."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import regex

from mtadapt.base.lines import normalise
from mtadapt.text.words import UNSPACED

TAG = r"</?[\w:.-]+(?:\s+[\w:-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s<>]+)|\s+[\w:-]+)*+\s*/?>"

# A program reads these, so a translation may not gain one either.
SYNTAX = re.compile(
    rf"""{TAG}
    | (?<!\d)%(?:\([\w.]+\)|\d+\$)?[-+#0]*\d*(?:\.\d+)?l{{0,2}}[sdifrgxXuc@](?![a-z]{{2}})
    | %\w+% | %\d\b | %%
    | \{{\{{[^{{}}]*\}}\}} | \{{%[^{{}}]*%\}} | [$%]?\{{[\w.\[\]]*(?:[!:][^{{}}\s]*)?\}}
    | &(?:[a-z]+|\#x?\w+);""",
    re.VERBOSE,
)
_LITERAL = regex.compile(
    rf"""{SYNTAX.pattern}
    | \b(?:[a-z]{{2,8}}://|www\.)[!-;=?-~]*[A-Za-z0-9/=\#]
    | (?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+
    | (?<![A-Za-z0-9]-?)(?!\d+[A-Z]{{1,3}}\b(?!-))(?=[A-Za-z0-9-]*\d)(?=[a-z0-9-]*[A-Z])
      (?!\d+-[A-Za-z][a-z]|[A-Z][a-z]+-)[A-Za-z0-9]+(?:[-_./][A-Z0-9]+(?![a-z]))*
    | (?:(?=[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}]|[\d\#*]\ufe0f)\X)+""",
    regex.VERBOSE,
)
_SPACED_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"


class Span(NamedTuple):
    start: int
    end: int
    output: str  # What the translation must have in its place.


class SpanFinder:
    def __init__(self, glossary: Mapping[str, str], is_known: Callable[[str], bool]) -> None:
        """`is_known` says whether the model has seen a character."""
        self.glossary = {normalise(term).casefold(): normalise(to) for term, to in glossary.items()}
        self.glossary.pop("", None)
        edge = rf"(?:(?<!{_SPACED_LETTER})|(?!{_SPACED_LETTER}))"
        self.terms = regex.compile(rf"(?V1i){edge}\L<terms>{edge}", terms=list(self.glossary))
        self.is_known = is_known

    def find(self, line: str) -> list[Span]:
        """In order. Where spans overlap, the one that starts first, or else the longer, wins."""
        found = [Span(*match.span(), match[0]) for match in _LITERAL.finditer(line)]
        for match in self.terms.finditer(line) if self.glossary else ():
            output = self.glossary.get(match[0].casefold(), match[0])
            if match.start() == 0 and line[0].isupper() and output.islower():
                output = output[0].upper() + output[1:]
            found.insert(0, Span(*match.span(), output))
        if unseen := "".join(sorted(c for c in set(line) if not (c == " " or self.is_known(c)))):
            # The whole word, where the character is a letter of one.
            odd = f"[{regex.escape(unseen, special_only=False)}]"
            has_odd_letter = (
                rf"(?<!{_SPACED_LETTER})(?={_SPACED_LETTER}*?[{odd}&&{_SPACED_LETTER}])"
            )
            pattern = rf"(?V1){has_odd_letter}{_SPACED_LETTER}+|{odd}+"
            found += [Span(*match.span(), match[0]) for match in regex.finditer(pattern, line)]
        spans: list[Span] = []
        for span in sorted(found, key=lambda span: (span.start, -span.end)):
            if not spans or span.start >= spans[-1].end:
                spans.append(span)
        return spans

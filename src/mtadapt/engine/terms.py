"""A user's glossary, and the terms that are never translated."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from mtadapt.base.lines import normalise
from mtadapt.config.corpora import Languages
from mtadapt.text.inflection import is_form_of, plural_of
from mtadapt.text.spans import Found, Kind
from mtadapt.text.stems import stemmer
from mtadapt.text.typography import straight, tidy, visible
from mtadapt.text.words import UNSPACED

TOKEN = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+|\S")


class _Entry(NamedTuple):
    tokens: list[str]
    translation: str | None  # None to keep it.
    inflects: bool = False  # Whether any form matches, where the forms cannot be listed.
    is_plural: bool = False

    @property
    def minds_case(self) -> bool:
        """A term with capitals matches only those capitals."""
        return not "".join(self.tokens).islower()


class Terms:
    def __init__(
        self,
        glossary: Mapping[str, str],
        keep: Iterable[str],
        languages: Languages,
        is_word: Callable[[str], bool],
    ) -> None:
        self.language, self.is_word = languages.source, is_word
        self.entries = defaultdict[str, list[_Entry]](list)
        for term in keep:
            self._add(term, None, languages.target)
        for term, translation in glossary.items():
            if translation := tidy(translation):
                self._add(term, translation, languages.target)
        for entries in self.entries.values():
            entries.sort(key=lambda e: (-len(e.tokens), e.is_plural, not e.minds_case))

    def _add(self, term: str, translation: str | None, target: str) -> None:
        term = straight(normalise(visible(term)))
        if not (tokens := TOKEN.findall(term)):
            return
        plural = plural_of(term, self.language)
        entries = [_Entry(tokens, translation, inflects=bool(translation and not plural))]
        if plural:
            translation = translation and (plural_of(translation, target) or translation)
            entries.append(_Entry(TOKEN.findall(plural), translation, is_plural=True))
        if not translation and len(tokens) > 1:  # A brand is still one in PAY WITH ACME PAY.
            entries.append(_Entry(TOKEN.findall(term.upper()), None))
        for entry in entries:
            self.entries[self._key(entry.tokens[0])].append(entry)

    def _key(self, token: str) -> str:
        return stemmer(self.language)(token.casefold())

    def among(self, line: str, spans: Sequence[Found]) -> Sequence[Found]:
        """The line's terms and `spans`, in order. A term takes in whole spans, but cuts none."""
        if not self.entries:
            return spans
        inside = {at for span in spans for at in range(span.start + 1, span.end)}
        found = list[Found]()
        for span in sorted([*self._find(line, inside), *spans], key=lambda span: span.start):
            if not found or span.start >= found[-1].end:
                found.append(span)
        return found

    def _find(self, line: str, inside: set[int]) -> Iterator[Found]:
        """The longest term that starts at each token."""
        matches = list(TOKEN.finditer(straight(line)))
        tokens, is_shouted = [match[0] for match in matches], line.isupper()
        for at, first in enumerate(matches):
            if first.start() in inside:
                continue
            for entry in self.entries.get(self._key(first[0]), ()):
                written = tokens[at : at + len(entry.tokens)]
                end = matches[at + len(written) - 1].end()
                # In CONTACT US, the capitals are the line's and not the term's.
                is_in_doubt = is_shouted and len(tokens) > 1 and end - first.start() <= 2
                if end in inside or (is_in_doubt and self.is_word(first[0])):
                    continue
                if len(written) == len(entry.tokens) and self._is_match(written, entry):
                    output = entry.translation
                    if output and is_shouted and written == tokens and not entry.minds_case:
                        output = output.upper()  # No prose is left to show the line's capitals.
                    yield Found(first.start(), end, Kind.TERM if output else Kind.NAME, output)
                    break

    def _is_match(self, written: list[str], entry: _Entry) -> bool:
        for word, token in zip(written, entry.tokens, strict=True):
            if entry.inflects:
                is_same = is_form_of(word, token, self.language)
                has_its_case = word[0] == token[0] and word.startswith(token[:-1])
            else:
                is_same, has_its_case = word.casefold() == token.casefold(), word == token
            if not is_same or (entry.minds_case and not has_its_case):
                return False
        return True

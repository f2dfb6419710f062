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
from mtadapt.text.typography import straight, visible
from mtadapt.text.words import UNSPACED

TOKEN = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+|\S")


class _Entry(NamedTuple):
    tokens: list[str]
    translation: str | None  # None to keep it.
    inflects: bool = False  # Whether any form matches, where the forms cannot be listed.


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
        pairs = [(term, None) for term in keep] + [(t, to.strip()) for t, to in glossary.items()]
        terms = [(normalise(visible(term)), to) for term, to in pairs if to != ""]
        for term, translation in terms:
            self._add(term, translation, bool(translation) and not plural_of(term, self.language))
        for term, translation in terms:
            if term and (plural := plural_of(term, self.language)):
                self._add(
                    plural,
                    translation and (plural_of(translation, languages.target) or translation),
                )
        for entries in self.entries.values():
            entries.sort(key=lambda e: (-len(e.tokens), "".join(e.tokens).islower()))

    def _add(self, term: str, translation: str | None, inflects: bool = False) -> None:
        if tokens := TOKEN.findall(straight(term)):
            self.entries[self._key(tokens[0])].append(_Entry(tokens, translation, inflects))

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
            for entry in (
                () if first.start() in inside else self.entries.get(self._key(first[0]), ())
            ):
                written = tokens[at : at + len(entry.tokens)]
                end = matches[at + len(written) - 1].end()
                # In CONTACT US, the capitals are the line's and not the term's.
                is_in_doubt = is_shouted and len(tokens) > 1 and end - first.start() <= 2
                if end in inside or (is_in_doubt and self.is_word(first[0])):
                    continue
                if len(written) == len(entry.tokens) and self._is_match(written, entry):
                    kind = Kind.TERM if entry.translation else Kind.NAME
                    yield Found(first.start(), end, kind, entry.translation)
                    break

    def _is_match(self, written: list[str], entry: _Entry) -> bool:
        """A term with capitals matches only those capitals."""
        minds_case = not "".join(entry.tokens).islower()
        for word, token in zip(written, entry.tokens, strict=True):
            if (
                minds_case
                and word[: len(token) - entry.inflects] != token[: len(token) - entry.inflects]
            ):
                return False
            if word.casefold() != token.casefold() and not (
                entry.inflects and is_form_of(word, token, self.language)
            ):
                return False
        return True

"""Translating a document whole, as it has no keys to tell what a translation lacks."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from mtadapt.base.errors import InputError
from mtadapt.formats.document import (
    MARK,
    AlreadyTranslatedError,
    Document,
    Gap,
    Original,
    Unit,
    harmless,
    verdict_on,
)
from mtadapt.formats.inline import without_tags
from mtadapt.formats.splicing import Decoded, Edit, Passage, edited, has_words
from mtadapt.text.translation import Translation

# Passages, each with what it is: the name of its element, or its timing.
Finder = Callable[[str], Iterable[tuple[str, Passage]]]


class Prose(NamedTuple):
    """A format, by what sets it apart."""

    # Each runs on the result of the last, so it may find what lies within another's markup.
    finders: Sequence[Finder]
    comment: str | None  # With `{}` for lines of text.
    is_timed: bool = False
    finish: Callable[[str, Original], str] = lambda text, _: text  # For a translated document.

    def open(self, original: Original) -> Document:
        if original.existing:
            raise AlreadyTranslatedError(original.existing_file)
        file = Decoded.of(original.content, original.file.encoding, original.file)
        found = [_found(find, file.text, file.name) for find in self.finders]
        gaps = [Gap(passage.text, place) for place, _, passage in self._places(found)]

        def render(translations: Sequence[Translation]) -> bytes:
            text, left = file.text, iter(translations)
            for find, passages in zip(self.finders, found, strict=True):
                now = passages if text == file.text else _found(find, text, file.name)
                pairs = zip(now, islice(left, len(passages)), strict=True)
                text = edited(text, [e for (_, p), t in pairs for e in p.edit(t.text)])
            if text != file.text:
                text = self.finish(self._with_notes(text, translations), original)
            return file.encoded(text)

        return Document(gaps, render, carries_marks=bool(self.comment))

    def units(self, original: Original) -> list[Unit]:
        file = Decoded.of(original.content, original.file.encoding, original.file)
        places = self._places([_found(find, file.text, file.name) for find in self.finders])
        # Without timings, texts pair up only if both documents are built alike.
        outline = "" if self.is_timed else str(hash(tuple(kind for _, kind, _ in places)))
        is_ours = MARK in file.text
        return [Unit(place, p.plain or p.text, is_ours, outline) for place, _, p in places]

    def _places(self, found: list[list[tuple[str, Passage]]]) -> list[tuple[str, str, Passage]]:
        passages = enumerate((each for group in found for each in group), start=1)
        return [(kind if self.is_timed else f"{kind} {n}", kind, p) for n, (kind, p) in passages]

    def _with_notes(self, text: str, translations: Sequence[Translation]) -> str:
        """One comment at the end, where it cannot disturb the text."""
        lines = [
            harmless(f"{' '.join(without_tags(each.text).split()[:6])[:50]}: {verdict_on(each)}")
            for each in translations
            if each.origin != "person"
        ]
        if not (self.comment and lines):
            return text
        notes = self.comment.format("\n".join([MARK, *lines]))
        ending = "" if text.endswith(("\n", "\r")) else "\n"
        return edited(text, [Edit(len(text), len(text), f"{ending}\n{notes}\n")])


def _found(find: Finder, text: str, name: object) -> list[tuple[str, Passage]]:
    try:
        return [(kind, passage) for kind, passage in find(text) if has_words(passage.text)]
    except InputError as error:
        raise InputError(f"{name} {error}") from None

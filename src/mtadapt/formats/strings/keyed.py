"""Translating a file of strings that has one language, or adding to its translation."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mtadapt.base.errors import InputError
from mtadapt.config.parts import File
from mtadapt.formats.codes import OtherLanguageError, matches
from mtadapt.formats.document import MARK, Document, Gap, Original, Unit, note_on
from mtadapt.formats.splicing import (
    Decoded,
    Edit,
    Passage,
    edited,
    has_words,
    indent_before,
    space_before,
)
from mtadapt.formats.strings.tree import Node, Path, merging_edits, plural_edits, walk
from mtadapt.text.translation import Translation


def decode_text(content: bytes, file: File) -> Decoded:
    return Decoded.of(content, file.encoding, file)


class Keyed(NamedTuple):
    """A format, by what sets it apart."""

    parse: Callable[[Decoded, Original], Node]
    comment: str | None  # With `{}` for the text.
    decode: Callable[[bytes, File], Decoded] = decode_text
    # Where a file states its language, if it does.
    label: Callable[[str, Node], Passage | None] = lambda *_: None
    # From the source's text and the completed translation's: what else the new entries need.
    declare: Callable[[str, str], str] = lambda _, text: text

    def open(self, original: Original) -> Document:
        file, root = self._for_target(original)
        added: set[Path] = {()}
        if original.existing.strip():
            file, root, added = self._merged(file, root, original)
        missing = [
            (path, node, node.passage)
            for path, node in walk(root)
            if node.passage
            and has_words(node.passage.text)
            and any(path[:depth] in added for depth in range(len(path) + 1))
        ]

        def render(translations: Sequence[Translation]) -> bytes:
            edits, notes = [], defaultdict(list)
            for (_, node, passage), translation in zip(missing, translations, strict=True):
                edits += passage.edit(translation.text)
                notes[_note_place(node)].append(translation)
            if not (edits or original.existing):
                return file.encoded(file.text)
            for place, group in notes.items():
                if self.comment and (note := note_on(*group)):
                    edits.append(self._noting(file.text, place, note))
            return file.encoded(edited(file.text, edits))

        gaps = [Gap(passage.text, _place(path), node.limit) for path, node, passage in missing]
        return Document(gaps, render, carries_marks=bool(self.comment))

    def units(self, original: Original) -> list[Unit]:
        file = self.decode(original.content, original.file)
        sizes: dict[Path, str] = {}  # Items pair up only if their lists are as long.
        units = []
        for path, node in walk(self._parse(file, original)):
            is_list = node.children and node.tail is None
            sizes[path] = sizes.get(path[:-1], "") + (f"/{len(node.children)}" if is_list else "")
            if node.passage and has_words(node.passage.text):
                is_ours = _old_note(file.text, _note_place(node)) is not None
                text = node.passage.plain or node.passage.text
                units.append(Unit(_place(path), text, is_ours, sizes[path]))
        return units

    def _for_target(self, original: Original) -> tuple[Decoded, Node]:
        """The source, with the target's plural forms and its name for the language."""
        file = self.decode(original.content, original.file)
        root = self._parse(file, original)
        source, target = original.languages.codes
        edits = list(plural_edits(file.text, root, target))
        if label := self._checked_label(file, root, source):
            edits += [] if matches(target, label.text) else label.edit(target)
        return self._changed(file, root, edited(file.text, edits), original)

    def _merged(
        self, source_file: Decoded, source: Node, original: Original
    ) -> tuple[Decoded, Node, set[Path]]:
        """The existing translation with the source's entries that it lacked, and their paths."""
        file = self.decode(original.existing, original.existing_file)
        root = self._parse(file, original)
        if root.is_empty:
            return source_file, source, {()}
        self._checked_label(file, root, original.languages.target)
        added: set[Path] = set()
        edits = list(merging_edits(source_file.text, source, file.text, root, (), added))
        text = self.declare(source_file.text, edited(file.text, edits))
        file, merged = self._changed(file, root, text, original)
        # Any entry that went elsewhere would stay untranslated and unmarked.
        if not added | dict(walk(root)).keys() <= dict(walk(merged)).keys():
            raise InputError(
                f"{file.name} cannot take the entries of {source_file.name}; check its top key "
                "and its last line."
            )
        return file, merged, added

    def _checked_label(self, file: Decoded, root: Node, language: str) -> Passage | None:
        label = self.label(file.text, root)
        if label and not matches(language, label.text):
            raise OtherLanguageError(f"{file.name} is in `{label.text}`, not `{language}`.")
        return label

    def _parse(self, file: Decoded, original: Original) -> Node:
        try:
            return self.parse(file, original)
        except RecursionError:
            raise InputError(f"{file.name} is nested too deeply.") from None

    def _changed(
        self, file: Decoded, root: Node, text: str, original: Original
    ) -> tuple[Decoded, Node]:
        if text == file.text:
            return file, root
        file = file._replace(text=text)
        return file, self._parse(file, original)

    def _noting(self, text: str, place: int, note: str) -> Edit:
        assert self.comment
        line = f"{self.comment.format(note)}\n{indent_before(text, place) or ''}"
        old, opening = _old_note(text, place), self.comment.index("{}")
        return Edit(place if old is None else old - opening, place, line)


def _place(path: Path) -> str:
    return ".".join(filter(None, path))


def _note_place(node: Node) -> int:
    return node.start if node.note_at is None else node.note_at


def _old_note(text: str, place: int) -> int | None:
    """Where our note starts, if one ends the line above."""
    end = space_before(text, place)
    start = text.rfind(MARK, max(0, end - 500), end)
    is_above = start >= 0 and re.fullmatch(r"[^\r\n<=]*\s+", text[start:place])
    return start if is_above else None

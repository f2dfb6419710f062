"""Word documents. Only the runs of their paragraphs are written anew."""

import copy
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from mtadapt.base.errors import InputError
from mtadapt.formats.document import (
    MARK,
    AlreadyTranslatedError,
    Document,
    Gap,
    Original,
    Unit,
    note_on,
)
from mtadapt.formats.inline import lone_tag, paired_tags, split_at_tags, without_tags
from mtadapt.formats.markup import XML_SPACE, Element, name_of
from mtadapt.formats.prose.word_comments import Comments, W
from mtadapt.formats.splicing import has_words
from mtadapt.formats.zipped import Package, as_part
from mtadapt.text.translation import Translation

_TEXT_PARTS = re.compile(r"word/(document|header|footer|footnotes|endnotes)\d*\.xml")
_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "sdt", "sdtContent")
# Word leaves these between the letters of a word, and makes them again as it needs them.
_NOISE = ("proofErr", "lastRenderedPageBreak", "softHyphen")


class _Atom(NamedTuple):
    """A text, an object within a run, or an element between runs."""

    element: Element
    run: Element | None = None

    @property
    def look(self) -> bytes | None:
        """Of a text. Its language is left out, as it cannot be seen."""
        if name_of(self.element) != "t" or self.run is None:
            return None
        settings = self.run.iterfind(f"{W}rPr/*")
        return b"".join(
            etree.tostring(s) for s in settings if name_of(s) not in ("lang", "noProof")
        )


class _Tagged(NamedTuple):
    """What a tag stands for."""

    atoms: Sequence[_Atom] = ()  # If it is lone.
    run: Element | None = None  # Whose look the text within it has.
    container: Element | None = None


class _Paragraph:
    def __init__(self, element: Element) -> None:
        self.element = element
        self.tags: list[_Tagged] = []
        self.text, self.run = self._flatten(element)

    def _flatten(self, parent: Element) -> tuple[str, Element | None]:
        """The text, in which the commonest look needs no tags, and a run of that look."""
        groups = [
            (look, list(atoms)) for look, atoms in groupby(_atoms(parent), _container_or_look)
        ]
        sizes: Counter[bytes] = Counter()
        for look, atoms in groups:
            if isinstance(look, bytes):
                sizes[look] += sum(len(atom.element.text or "") for atom in atoms)
        usual = max(sizes, key=sizes.__getitem__, default=b"")
        text, run = "", None
        for look, atoms in groups:
            words, number = "".join(atom.element.text or "" for atom in atoms), len(self.tags)
            if look == usual:
                text, run = text + words, atoms[0].run
            elif look is None:
                self.tags.append(_Tagged(atoms))
                text += lone_tag(number)
            else:
                self.tags.append(_Tagged(run=atoms[0].run))
                if not isinstance(look, bytes):
                    words, inner_run = self._flatten(look)
                    self.tags[number] = _Tagged(run=inner_run, container=look)
                text += words.join(paired_tags(number))
        return text, run

    def write(self, translation: str) -> None:
        text, tags = split_at_tags(translation)
        opened = [(_emptied(self.element), self.run)]
        _add_text(*opened[-1], text)
        for closes, number, is_lone, text in tags:
            atoms, run, container = self.tags[number]
            parent, _ = opened[-1]
            if is_lone:
                parent.extend(a.element if a.run is None else _run(a.run, a.element) for a in atoms)
            elif closes:
                opened.pop()
            elif container is None:
                opened.append((parent, run))
            else:
                parent.append(_emptied(container))
                opened.append((container, run))
            _add_text(*opened[-1], text)


class Word:
    def open(self, original: Original) -> Document:
        if original.existing:
            raise AlreadyTranslatedError(original.existing_file)
        package = Package(original.content, original.file)
        trees, paragraphs = _read(package)

        def render(translations: Sequence[Translation]) -> bytes:
            pairs = list(zip(paragraphs, translations, strict=True))
            changed = {part for (part, paragraph), t in pairs if t.text != paragraph.text}
            if not changed:
                return original.content
            for (_, paragraph), translation in pairs:
                if translation.text != paragraph.text:
                    paragraph.write(translation.text)
            comments = Comments(package)
            main = next(part for part in trees if "document" in part)
            for (part, paragraph), translation in pairs:
                if note := note_on(translation):
                    where = "" if part == main else f" ({Path(part).stem})"
                    comments.add(_in_body(paragraph.element, trees[main]), note + where)
            parts = {part: as_part(trees[part]) for part in changed | {main}}
            return package.with_parts(parts | comments.parts())

        gaps = [Gap(p.text, f"paragraph {n}") for n, (_, p) in enumerate(paragraphs, start=1)]
        return Document(gaps, render)

    def units(self, original: Original) -> list[Unit]:
        package = Package(original.content, original.file)
        paragraphs = _read(package)[1]
        is_ours = MARK.encode() in package.parts.get(Comments.PART, b"")
        outline = str(hash(tuple((part, p.element.getparent().tag) for part, p in paragraphs)))
        texts = (without_tags(re.sub(r"<inline-\d+/>", " ", p.text)) for _, p in paragraphs)
        return [Unit(f"paragraph {n}", text, is_ours, outline) for n, text in enumerate(texts, 1)]


def _read(package: Package) -> tuple[dict[str, Any], list[tuple[str, _Paragraph]]]:
    trees = {p: package.tree(p) for p in sorted(package.parts) if _TEXT_PARTS.fullmatch(p)}
    if not any(tree.getroot().tag == f"{W}document" for tree in trees.values()):
        raise InputError(f"{package.name} is not an ordinary Word document; save it as .docx.")
    paragraphs = ((part, _Paragraph(p)) for part, tree in trees.items() for p in tree.iter(f"{W}p"))
    return trees, [(part, paragraph) for part, paragraph in paragraphs if has_words(paragraph.text)]


def _in_body(paragraph: Element, body: Any) -> Element:
    """Word allows no comments in text boxes or headers, so a paragraph of the body takes theirs."""
    if paragraph.getroottree().getroot() is not body.getroot():
        return next(body.iter(f"{W}p"))
    return [paragraph, *paragraph.iterancestors(f"{W}p")][-1]


def _atoms(parent: Element) -> Iterator[_Atom]:
    for child in parent:
        if child.tag == f"{W}r":
            yield from (_Atom(e, child) for e in child if name_of(e) not in ("rPr", *_NOISE))
        elif not name_of(child).endswith("Pr") and name_of(child) not in _NOISE:
            yield _Atom(child)


def _container_or_look(atom: _Atom) -> Element | bytes | None:
    return atom.element if name_of(atom.element) in _CONTAINERS else atom.look


def _emptied(element: Element) -> Element:
    element[:] = [child for child in element if name_of(child).endswith("Pr")]
    return element


def _run(model: Element | None, content: Element) -> Element:
    run = content.makeelement(f"{W}r")
    run.extend([*map(copy.deepcopy, () if model is None else model.findall(f"{W}rPr")), content])
    return run


def _add_text(parent: Element, model: Element | None, text: str) -> None:
    if text:
        element = parent.makeelement(f"{W}t", {XML_SPACE: "preserve"})
        element.text = text
        parent.append(_run(model, element))


WORD = Word()

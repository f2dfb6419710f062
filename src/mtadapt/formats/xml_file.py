"""An XML file that knows where each of its elements stands, so that the rest can stay as it is."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from mtadapt.config.parts import File
from mtadapt.formats.markup import Element, whole_document
from mtadapt.formats.splicing import Decoded, Edit, edited, wide_encoding

# lxml gives no positions, but once it has accepted a file, this finds the same tags.
TOKEN = re.compile(
    r"""<!--.*?--> | <!\[CDATA\[.*?\]\]> | <\?.*?\?> | <![^>\[]*[>\[]
    | (?P<tag><(?:"[^"]*"|'[^']*'|[^"'>]+)++>)""",
    re.DOTALL | re.VERBOSE,
)


class Extent(NamedTuple):
    start: int
    inner_start: int
    inner_end: int
    end: int

    @property
    def whole(self) -> slice:
        return slice(self.start, self.end)

    @property
    def start_tag(self) -> slice:
        return slice(self.start, self.inner_start)


class XmlFile:
    def __init__(self, content: bytes, file: File) -> None:
        self.decoded = decode_xml(content, file)
        self.root, self.extents = parse_xml(self.decoded)

    def saved(self, changed: Iterable[Element], relabelled: Iterable[Element]) -> bytes:
        """With the `changed` elements written anew, and the start tags of the `relabelled`."""
        text = etree.tostring(self.root, encoding="unicode")
        old, new = self.extents, extents_in(text, self.root)
        spans = [(old[element].whole, new[element].whole) for element in set(changed)]
        spans += [(old[element].start_tag, new[element].start_tag) for element in set(relabelled)]
        edits = [Edit(before.start, before.stop, text[after]) for before, after in spans]
        text = self.decoded.mark + edited(self.decoded.text, edits)
        return text.encode(self.decoded.encoding, "xmlcharrefreplace")


def decode_xml(content: bytes, file: File) -> Decoded:
    stated = re.match(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", content)
    return Decoded.of(
        content, wide_encoding(content) or (stated[1].decode() if stated else "utf-8"), file
    )


def parse_xml(file: Decoded) -> tuple[Element, dict[Element, Extent]]:
    root = whole_document(file.text.encode(), file.name, "utf-8").getroot()
    return root, extents_in(file.text, root)


def extents_in(text: str, root: Element) -> dict[Element, Extent]:
    elements, extents = root.iter(etree.Element), {}
    opened: list[tuple[Element, tuple[int, int]]] = []
    for token in TOKEN.finditer(text):
        if not (tag := token["tag"]):
            continue
        if tag.startswith("</"):
            element, opening = opened.pop()
            extents[element] = Extent(*opening, *token.span())
        elif tag.endswith("/>"):
            extents[next(elements)] = Extent(token.start(), token.end(), token.end(), token.end())
        else:
            opened.append((next(elements), token.span()))
    return extents

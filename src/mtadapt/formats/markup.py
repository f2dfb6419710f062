"""What TMX and XLIFF share: parsing that fetches nothing, and text with inline codes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from mtadapt.base.errors import InputError
from mtadapt.base.lines import normalise
from mtadapt.formats.streams import Stream

Element = Any  # lxml's classes are private.

# These hold the original document's own markup, and no text to translate.
CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec", "sm", "em"}
_SAFE: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}


def name_of(element: Element) -> str:
    """Without its namespace. Comments and the like have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def each_element(stream: Stream, *names: str) -> Iterator[Element]:
    """Each is dropped once the next is asked for, so memory stays flat."""
    with _parsing(stream):
        elements = etree.iterparse(stream.content, tag=[f"{{*}}{n}" for n in names], **_SAFE)
        for count, (_, element) in enumerate(elements):
            if not count:
                _refuse_entities(element.getroottree(), stream)
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def whole_document(stream: Stream) -> Any:
    with _parsing(stream):
        tree = etree.parse(stream.content, etree.XMLParser(strip_cdata=False, **_SAFE))
    _refuse_entities(tree, stream)
    return tree


def plain_text(element: Element) -> str:
    text: str = element.text or ""
    for child in element:
        name, tail = name_of(child), child.tail or ""
        if name in ("ph", "x"):  # Perhaps a line break or an image, which parts two words.
            text += " " * (text[-1:].isalnum() and tail[:1].isalnum())
        elif name and name not in CODES and child.get("mtype") != "x-sdl-deleted":
            text += plain_text(child)
        text += tail
    return text


@contextmanager
def _parsing(stream: Stream) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise InputError(f"{stream.file} is not well-formed XML: {normalise(error.msg)}.") from None


def _refuse_entities(tree: Any, stream: Stream) -> None:
    declarations = tree.docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError(f"{stream.file} declares XML entities, which are never expanded.")

"""What XML formats share: parsing that fetches nothing, and text with inline codes."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from mtadapt.base.errors import InputError
from mtadapt.base.lines import normalise
from mtadapt.formats.streams import Stream

Element = Any  # lxml's classes are private.

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# These hold the original document's own markup, and no text to translate.
CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec", "sm", "em"}
_SAFE: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}


# XML forbids these, but translation tools write them, often for a line break.
_CONTROLS = bytes(set(range(1, 32)) - set(b"\t\n\r"))
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_CONTROL_REFERENCE = re.compile(
    rb"&#(?i:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));"
)
_WIDE = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"<\0": "utf-16-le"}


class _WithoutControls:
    def __init__(self, content: io.BufferedReader) -> None:
        codec = _WIDE.get(content.peek()[:2])
        self.content, self.text = content, io.TextIOWrapper(content, codec) if codec else None

    def read(self, size: int) -> bytes:
        data = self._read(size)
        while re.search(rb"&#?\w*\Z", data[-12:]) and (more := self._read(1)):
            data += more
        return _CONTROL_REFERENCE.sub(b" ", data.translate(_AS_SPACES))

    def _read(self, size: int) -> bytes:
        return self.text.read(size).encode() if self.text else self.content.read(size)


def name_of(element: Element) -> str:
    """Without its namespace. Comments and the like have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def each_element(stream: Stream, *names: str) -> Iterator[Element]:
    """Each is dropped once the next is asked for, so memory stays flat."""
    with _parsing(stream.file):
        content, tags = _WithoutControls(stream.content), [f"{{*}}{name}" for name in names]
        encoding = "utf-8" if content.text else None
        elements = etree.iterparse(content, tag=tags, encoding=encoding, **_SAFE)
        for count, (_, element) in enumerate(elements):
            if not count:
                _refuse_entities(element.getroottree(), stream.file)
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def whole_document(content: bytes, name: object, encoding: str | None = None) -> Any:
    with _parsing(name):
        parser = etree.XMLParser(strip_cdata=False, encoding=encoding, **_SAFE)
        tree = etree.parse(io.BytesIO(content), parser)
    _refuse_entities(tree, name)
    return tree


def attribute(element: Element, name: str) -> str | None:
    """In any namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)


def is_deleted(element: Element) -> bool:
    """By a tracked change in Trados or memoQ."""
    kind = element.get("mtype")
    return bool(kind) and (kind == "x-sdl-deleted" or attribute(element, "tctype") == "del")


def plain_text(element: Element) -> str:
    text: str = element.text or ""
    for child in element:
        name, tail = name_of(child), child.tail or ""
        if name in ("ph", "x"):  # Perhaps a line break or an image, which parts two words.
            text += " " if text[-1:].isalnum() and tail[:1].isalnum() else ""
        elif name and name not in CODES and not is_deleted(child):
            text += plain_text(child)
        text += tail
    return text


@contextmanager
def _parsing(name: object) -> Iterator[None]:
    try:
        yield
    except (etree.XMLSyntaxError, UnicodeError) as error:
        reason = normalise(getattr(error, "msg", str(error)))
        raise InputError(f"{name} is not well-formed XML: {reason}.") from None


def _refuse_entities(tree: Any, name: object) -> None:
    declarations = tree.docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError(f"{name} declares XML entities, which are never expanded.")

"""Android's `strings.xml`."""

import html
import re
from collections.abc import Iterator
from functools import partial

from mtadapt.base.errors import InputError
from mtadapt.formats.document import Original
from mtadapt.formats.inline import Masked, Piece
from mtadapt.formats.markup import Element, name_of
from mtadapt.formats.splicing import Decoded, Passage, space_before
from mtadapt.formats.strings.escapes import ESCAPES, unescape
from mtadapt.formats.strings.keyed import Keyed
from mtadapt.formats.strings.tree import Node, Plural
from mtadapt.formats.xml_file import TOKEN, Extent, decode_xml, parse_xml

_LIMIT = re.compile(r"CHAR[ _]LIMIT\s*[=:]\s*(\d+)")
_SPECIAL = re.compile(r'(?:\\u[\da-fA-F]{4})+|\\.|"|[ \t\r\n]+', re.DOTALL)
# What stands in `<xliff:g>` is never translated, so it is all one token.
_MARKUP = re.compile(rf"<(\w+:g)\b[^>]*(?<!/)>(?P<shown>.*?)</\1>|{TOKEN.pattern}", TOKEN.flags)
_ESCAPES = ESCAPES | {ord(quote): f"\\{quote}" for quote in "'\""}


def _parse(file: Decoded, _: Original) -> Node:
    root, extents = parse_xml(file)
    if name_of(root) != "resources":
        raise InputError(f"{file.name} is not a file of Android resources.")

    def node_of(element: Element, key: str) -> Node:
        start, inner_start, inner_end, end = extent = extents[element]
        node, kind = Node(key, start, end), name_of(element)
        if element.get("translatable") == "false":
            node.is_wanted = False
        elif kind in ("string", "item") and element.get("type", "string") == "string":
            node.passage = _passage(file.text, extent)
            node.is_empty = not file.text[inner_start:inner_end].strip()
            node.is_wanted, node.limit = bool(node.passage), _limit(element)
            if category := element.get("quantity"):
                rename = partial(
                    re.sub, r"""(?<=["'])other(?=["'])""", string=file.text[start:end], count=1
                )
                node.plural = Plural("", category, rename)
        elif kind in ("resources", "plurals", "string-array"):
            children = enumerate(filter(name_of, element))
            node.children = [node_of(child, _key(child) or str(n)) for n, child in children]
            node.is_empty = inner_end == end or (not node.children and kind != "resources")
            node.tail = None if kind == "string-array" else space_before(file.text, inner_end)
            node.is_wanted = any(child.is_wanted for child in node.children)
        else:
            node.is_wanted = False
        return node

    return node_of(root, "")


def _key(element: Element) -> str:
    """Each kind of resource has names of its own."""
    kind = name_of(element) if name_of(element) not in ("string", "item") else None
    parts = kind, element.get("name"), element.get("product"), element.get("quantity")
    return "/".join(filter(None, parts))


def _limit(element: Element) -> int | None:
    above = element.getprevious()
    found = above is not None and not name_of(above) and _LIMIT.search(above.text or "")
    return int(found[1]) if found else None


def _passage(text: str, extent: Extent) -> Passage | None:
    raw = text[extent.inner_start : extent.inner_end]
    start = extent.inner_end - len(raw.lstrip(" \t\r\n"))
    raw = raw.strip(" \t\r\n")
    if not raw or raw.startswith(("@", "?")):  # It refers to another resource.
        return None
    masked = Masked(list(_unescaped(_pieces(raw))))
    is_cdata = raw.startswith("<![CDATA[") and not masked.raw

    def escape(part: str) -> str:
        part = part.translate(_ESCAPES)
        return part.replace("]]>", "]]]]><![CDATA[>") if is_cdata else html.escape(part, False)

    def write(translation: str) -> str:
        spaced = re.sub(r"^ | \Z|(?<= ) ", "\0", translation)
        written = re.sub("^[@?]", r"\\\g<0>", masked.restore(spaced, escape))
        written = written.replace("\0", "\\u0020")
        return f"<![CDATA[{written}]]>" if is_cdata else written

    return Passage(start, start + len(raw), masked.text, write, masked.plain)


def _pieces(raw: str) -> Iterator[Piece]:
    done = 0
    for token in _MARKUP.finditer(raw):
        yield Piece("text", "", html.unescape(raw[done : token.start()]))
        done = token.end()
        if token[0].startswith("<![CDATA["):
            yield Piece("text", "", token[0][9:-3])
        elif token["tag"] and not token[0].endswith("/>"):
            yield Piece("closes" if token[0][1] == "/" else "opens", token[0])
        else:
            yield Piece("lone", token[0], token["shown"] or "")
    yield Piece("text", "", html.unescape(raw[done:]))


def _unescaped(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Outside double quotes, any run of white space is one space."""
    is_quoted = False

    def meaning(match: re.Match[str]) -> str:
        nonlocal is_quoted
        if match[0] == '"':
            is_quoted = not is_quoted
            return ""
        if match[0][0] != "\\":
            return match[0] if is_quoted else " "
        return unescape(match[0])

    for piece in pieces:
        if piece.role == "text":
            piece = piece._replace(shown=_SPECIAL.sub(meaning, piece.shown))
        yield piece


def _declare(source: str, text: str) -> str:
    """The namespaces, such as `xliff`, that only the source declares."""
    for declaration, prefix in re.findall(r"""(\sxmlns:(\w+)\s*=\s*["'][^"']*["'])""", source):
        if re.search(rf"[<\s]{prefix}:\w", text) and f"xmlns:{prefix}" not in text:
            text = text.replace("<resources", f"<resources {declaration.strip()}", 1)
    return text


ANDROID = Keyed(_parse, "<!-- {} -->", decode_xml, declare=_declare)

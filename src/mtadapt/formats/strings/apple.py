"""Apple's `.strings`."""

import re

from mtadapt.base.errors import InputError
from mtadapt.config.parts import File
from mtadapt.formats.document import Original
from mtadapt.formats.splicing import Decoded, Passage, line_at, space_before, wide_encoding
from mtadapt.formats.strings.escapes import ESCAPES, unescape
from mtadapt.formats.strings.keyed import Keyed
from mtadapt.formats.strings.tree import Node

_GAP = r"(?:\s+|/\*.*?\*/|//[^\r\n]*)*+"
_STRING = r'"(?:[^"\\]|\\.)*+"|[\w.$:/-]+'
_ENTRY = re.compile(
    rf"{_GAP}(?:(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;|(?P<end>\Z))?",
    re.DOTALL,
)


def _decode(content: bytes, file: File) -> Decoded:
    if content.startswith(b"bplist"):
        raise InputError(f"{file} is compiled; translate the one in the project's sources.")
    return Decoded.of(content, wide_encoding(content) or file.encoding, file)


def _parse(file: Decoded, _: Original) -> Node:
    root = Node("", 0, len(file.text), tail=space_before(file.text, len(file.text)))
    for entry in _ENTRY.finditer(file.text):
        if entry["end"] is not None:
            break
        if not entry["key"]:
            line = line_at(file.text, entry.end())
            raise InputError(f'Line {line} of {file.name} is not of the form "key" = "text";')
        node = Node(_meaning(entry["key"]), entry.start("key"), entry.end())
        if entry["value"]:
            node.passage = Passage(*entry.span("value"), _meaning(entry["value"]), _written)
            node.is_empty = not node.passage.text
        root.children.append(node)
    return root


def _meaning(raw: str) -> str:
    return unescape(raw[1:-1] if raw.startswith('"') else raw)


def _written(text: str) -> str:
    return '"{}"'.format(text.translate(ESCAPES).replace('"', '\\"'))


STRINGS = Keyed(_parse, "/* {} */", _decode)

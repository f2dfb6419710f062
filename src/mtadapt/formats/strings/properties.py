"""Java's properties."""

import re
from functools import partial

from mtadapt.formats.document import Original
from mtadapt.formats.splicing import Decoded, Passage, space_before
from mtadapt.formats.strings.escapes import ESCAPES, escape_to_ascii, unescape
from mtadapt.formats.strings.keyed import Keyed
from mtadapt.formats.strings.tree import Node

_CONTINUATION = r"\\(?:\r\n?|\n)[ \t\f]*"
_LINE = re.compile(
    rf"""[\#!][^\r\n]*
    | (?=\S)(?P<key>(?:{_CONTINUATION}|\\.|[^\s=:\\])*+)
      [ \t\f]*+ [=:]? (?:[ \t\f]|{_CONTINUATION})*+
      (?P<value>(?:{_CONTINUATION}|\\.|[^\r\n\\])*+)""",
    re.VERBOSE | re.ASCII,
)
_ARGUMENT = re.compile(r"\{\d+[,}]")


def _parse(file: Decoded, _: Original) -> Node:
    # Escapes work in every version of Java, whatever encoding it expects.
    is_escaped = file.text.isascii() or "utf" not in file.encoding.lower()
    root = Node("", 0, len(file.text), tail=space_before(file.text, len(file.text), "\r\n"))
    for line in _LINE.finditer(file.text):
        if line["key"] is not None and line[0]:
            text = _meaning(line["value"])
            # MessageFormat reads a single apostrophe as a quote, which would hide the argument.
            is_format = bool(_ARGUMENT.search(text)) and "'" not in text.replace("''", "")
            text = text.replace("''", "'") if is_format else text
            passage = Passage(*line.span("value"), text, partial(_written, is_format, is_escaped))
            root.children.append(
                Node(_meaning(line["key"]), *line.span(), passage, is_empty=not text)
            )
    return root


def _meaning(raw: str) -> str:
    return unescape(re.sub(rf"(\\\\)|{_CONTINUATION}", r"\1", raw))


def _written(is_format: bool, is_escaped: bool, text: str) -> str:
    text = (text.replace("'", "''") if is_format else text).translate(ESCAPES)
    text = re.sub("^[ =:]", r"\\\g<0>", text)
    return escape_to_ascii(text) if is_escaped else text


PROPERTIES = Keyed(_parse, "# {}")

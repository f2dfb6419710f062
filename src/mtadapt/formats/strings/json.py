"""Nested JSON, as of i18next and browser extensions, and Flutter's ARB."""

import json
import re
from collections.abc import Iterator
from functools import partial

from mtadapt.base.errors import InputError
from mtadapt.formats.document import Original
from mtadapt.formats.splicing import Decoded, Passage
from mtadapt.formats.strings.data import interpret, label
from mtadapt.formats.strings.keyed import Keyed
from mtadapt.formats.strings.tree import Node

# The `json` module gives no positions, but once it has accepted a file, this finds its values.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]]+')


def json_tree(file: Decoded) -> Node:
    try:
        json.loads(file.text)
    except ValueError as error:
        raise InputError(f"{file.name} is not valid JSON: {error}.") from None
    tokens = _TOKEN.finditer(file.text)
    is_escaped = file.text.isascii() and "\\u" in file.text
    return _node("", first := next(tokens), first, tokens, is_escaped)


def _node(
    key: str,
    first: re.Match[str],
    token: re.Match[str],
    tokens: Iterator[re.Match[str]],
    is_escaped: bool,
) -> Node:
    node = Node(key, first.start(), token.end(), is_empty=token[0] in ('""', "null"))
    if token[0].startswith('"'):
        write = partial(json.dumps, ensure_ascii=is_escaped)
        node.passage = Passage(*token.span(), json.loads(token[0]), write)
    elif token[0] in "{[":
        while (item := next(tokens))[0] not in "]}":
            is_keyed = token[0] == "{"
            name = json.loads(item[0]) if is_keyed else str(len(node.children))
            value = next(tokens) if is_keyed else item
            node.children.append(_node(name, item, value, tokens, is_escaped))
        node.end, node.is_empty = item.end(), not node.children
        if token[0] == "{" and node.children:
            node.tail, node.separator, node.goes_by_indent = node.children[-1].end, ",", True
    return node


def _parse(file: Decoded, original: Original) -> Node:
    return interpret(json_tree(file), file, original)


JSON = Keyed(_parse, comment=None, label=label)

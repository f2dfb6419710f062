"""YAML, as of Rails and Symfony. Each text keeps its style of quoting where it can."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import yaml

from mtadapt.base.errors import InputError
from mtadapt.base.lines import normalise
from mtadapt.formats.document import Original
from mtadapt.formats.splicing import Decoded, Passage, space_before
from mtadapt.formats.strings.data import interpret, label
from mtadapt.formats.strings.keyed import Keyed
from mtadapt.formats.strings.tree import Node

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_RESOLVER = yaml.resolver.Resolver()
_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s+)*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


def _parse(file: Decoded, original: Original) -> Node:
    try:
        events = list(yaml.parse(file.text, _LOADER))
    except yaml.YAMLError as error:
        raise InputError(f"{file.name} is not valid YAML: {normalise(str(error))}.") from None
    starts = [n for n, event in enumerate(events) if isinstance(event, yaml.DocumentStartEvent)]
    anchors = {
        e.anchor for e in events if isinstance(e, yaml.ScalarEvent | yaml.CollectionStartEvent)
    }
    if len(starts) > 1:
        raise InputError(f"{file.name} holds several YAML documents; give each a file of its own.")
    for event in events:
        if isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
            raise InputError(f"{file.name} needs the anchor `&{event.anchor}`, but lacks it.")
    if not starts:  # It has only comments.
        return Node("", 0, 0, tail=space_before(file.text, len(file.text)))
    rest = iter(events[starts[0] + 1 :])
    return interpret(_node(file.text, "", 0, next(rest), rest, None), file, original)


def texts_at(text: str, keys: set[str]) -> list[tuple[str, Passage]]:
    """The texts under some of the top keys. There are none if it is not YAML."""
    try:
        events = iter(list(yaml.parse(text, _LOADER))[2:])
        root = _node(text, "", 0, next(events), events, None)
    except (yaml.YAMLError, StopIteration, RecursionError):
        return []
    return [(node.key, node.passage) for node in root.children if node.key in keys and node.passage]


def _node(
    text: str, key: str, start: int, event: Any, events: Iterator[Any], flow_note: int | None
) -> Node:
    """Within brackets, all notes go above the line that opens them, which is `flow_note`."""
    node = Node(key, start, max(start, space_before(text, event.end_mark.index)), note_at=flow_note)
    if flow_note is None:
        dashes = text[space_before(text, start, " \t-") : start].lstrip()
        node.note_at = start - len(dashes)
    if isinstance(event, yaml.ScalarEvent):
        node.is_empty = not event.value or (not event.style and event.value in ("~", "null"))
        node.passage = _passage(text, event, node.end, flow_note is not None)
    elif isinstance(event, yaml.CollectionStartEvent):
        is_keyed = isinstance(event, yaml.MappingStartEvent)
        note = node.note_at if event.flow_style else None
        while not isinstance(item := next(events), yaml.CollectionEndEvent):
            if is_keyed and isinstance(item, yaml.CollectionStartEvent):
                _node(text, "", 0, item, events, note)  # A key that is a list is of no interest.
            name = getattr(item, "value", "?") if is_keyed else str(len(node.children))
            value = next(events) if is_keyed else item
            node.children.append(_node(text, name, _start_of(item), value, events, note))
        node.is_empty = not node.children
        node.end = _start_of(item) + 1 if event.flow_style else node.children[-1].end
        if is_keyed and node.children:
            node.separator = "," if event.flow_style else ""
            node.goes_by_indent = True
            last = node.children[-1].end
            node.tail = last if event.flow_style else _REST_OF_LINE.match(text, last).end()  # type: ignore[union-attr]
    return node


def _start_of(event: Any) -> int:
    return int(event.start_mark.index)


def _passage(text: str, event: Any, end: int, is_in_flow: bool) -> Passage | None:
    is_string = event.style or _is_string(event.value)
    is_symbol = not event.style and re.fullmatch(r":\w+", event.value)  # Ruby's.
    if not event.value or not is_string or is_symbol or event.tag not in (None, "!"):
        return None
    start = _ANCHOR_AND_TAG.match(text, event.start_mark.index).end()  # type: ignore[union-attr]
    style = '"' if is_in_flow and not event.style else event.style or ""
    return Passage(start, end, event.value, partial(_written, text[start:end], style))


def _is_string(plain: str) -> bool:
    return str(_RESOLVER.resolve(yaml.ScalarNode, plain, (True, False))).endswith(":str")


def _written(raw: str, style: str, text: str) -> str:
    if block := re.match(r"([|>][-+]?(?![\d+-]).*?)\r?\n\s*?( +)\S", raw):
        lines = text.rstrip()
        if style == ">":
            lines = re.sub(r"(?m)^(\S.*\n)(?=\n*\S)", r"\1\n", lines)
        attempt = block[1] + "\n" + re.sub("(?m)^(?=.)", block[2], lines)
    else:
        attempt = "'{}'".format(text.replace("'", "''")) if style == "'" else text
    if style != '"':
        with suppress(yaml.YAMLError, ValueError):
            loaded = yaml.load(f"key: {attempt}\n", _LOADER)["key"]
            if loaded == text or (block and loaded.rstrip() == text.rstrip()):
                return attempt
    return json.dumps(text, ensure_ascii=False)  # JSON's strings are YAML's too.


YAML = Keyed(_parse, "# {}", label=label)

"""Mozilla's Fluent."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from fluent.syntax import FluentParser, ast

from mtadapt.base.errors import InputError
from mtadapt.formats.document import Original
from mtadapt.formats.inline import Masked, Piece
from mtadapt.formats.plurals import CATEGORIES
from mtadapt.formats.splicing import Decoded, Passage, line_at, space_before
from mtadapt.formats.strings.keyed import Keyed
from mtadapt.formats.strings.tree import Node, Plural

_NOT_TEXT = re.compile(r"(?i).*(?:access|command)-?key\w*|key(?:code)?|style|modifiers")


def _parse(file: Decoded, _: Original) -> Node:
    text = file.text
    if "\r" in text and "\n" not in text:
        raise InputError(f"{file.name} ends its lines with CR alone; save it with LF or CRLF.")
    root = Node("", 0, len(text), tail=space_before(text, len(text)))
    entries: list[Any] = FluentParser().parse(text).body
    for entry in entries:
        if isinstance(entry, ast.Junk):
            line, reason = line_at(text, entry.span.start), entry.annotations[0].message  # type: ignore[union-attr]
            raise InputError(f"Line {line} of {file.name} is not valid Fluent: {reason}.")
        if isinstance(entry, ast.Message | ast.Term):
            root.children.append(_entry(text, entry))
    return root


def _entry(text: str, entry: Any) -> Node:
    start, end = entry.id.span.start, space_before(text, entry.span.end)
    if isinstance(entry, ast.Term):  # A name, such as the product's.
        return Node(f"-{entry.id.name}", start - 1, end)
    node = Node(entry.id.name, start, end)
    if entry.value:
        node.children.append(Node("", start, end, is_wanted=False))
        node.children[0].children = list(_parts(text, entry.value, start))
    for attribute in entry.attributes:
        child = Node(
            attribute.id.name, attribute.span.start, space_before(text, attribute.span.end)
        )
        if not _NOT_TEXT.fullmatch(child.key):
            child.children = list(_parts(text, attribute.value, start))
        node.children.append(child)
    node.tail = end
    return node


def _parts(text: str, pattern: Any, note_at: int) -> Iterator[Node]:
    """Each choice among variants, and each stretch of text around those."""

    def is_choice(element: Any) -> bool:
        return isinstance(getattr(element, "expression", None), ast.SelectExpression)

    for index, (are_choices, group) in enumerate(groupby(pattern.elements, is_choice)):
        elements, key = list(group), str(index or "")
        if not are_choices:
            passage = _passage(text, elements)
            yield Node(key, passage.start, passage.end, passage, note_at=note_at)
            continue
        for number, element in enumerate(elements):
            variants = list(_variants(text, element.expression.variants, note_at))
            yield Node(key + "+" * number, element.span.start, element.span.end, children=variants)


def _variants(text: str, variants: list[Any], note_at: int) -> Iterator[Node]:
    names = [getattr(variant.key, "name", "") for variant in variants]
    is_plural = len(names) > 1 and set(names) <= {*CATEGORIES, ""}
    is_plural &= any(v.default and name == "other" for v, name in zip(variants, names, strict=True))
    for name, variant in zip(names, variants, strict=True):
        start, end = variant.span.start, space_before(text, variant.span.end)
        node = Node(name or variant.key.value, start, end)
        node.children = list(_parts(text, variant.value, note_at))
        if is_plural and name:
            node.plural = Plural("", name, partial(_renamed, text[start:end]))
        yield node


def _renamed(raw: str, category: str) -> str:
    return f"[{category}]{raw.partition(']')[2]}"


def _passage(text: str, elements: list[Any]) -> Passage:
    """A single line break only wraps the text, but an empty line parts its paragraphs."""
    start, end = elements[0].span.start, space_before(text, elements[-1].span.end)
    start = min(end, end - len(text[start:end].lstrip(" \r\n")))
    pieces, done = [], start
    edges = [(e.span.start, e.span.end) for e in elements if hasattr(e, "expression")]
    for opening, closing in [*edges, (end, end)]:
        for n, part in enumerate(re.split(r"( *(?:\r?\n *){2,})", text[done:opening])):
            shown = re.sub(r" *\r?\n\s*", " ", part)
            pieces.append(Piece("lone" if n % 2 else "text", part, shown))
        if raw := text[opening:closing]:
            pieces.append(Piece("lone", raw, raw))
        done = closing
    masked = Masked(pieces)

    def write(translation: str) -> str:
        escape = partial(re.sub, "[{}]", r'{ "\g<0>" }')
        written = masked.restore(translation.replace("\n", " "), escape)
        return re.sub(r"(?m)^( *)([\[*.])", r'\1{ "\2" }', written) or '{ "" }'

    return Passage(start, end, masked.text, write, masked.plain)


FLUENT = Keyed(_parse, "# {}")

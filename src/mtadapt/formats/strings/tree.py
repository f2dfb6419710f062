"""The keys and texts of a file of strings, with their places in it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from mtadapt.formats.plurals import categories, is_one_alone, serves_as_singular
from mtadapt.formats.splicing import Edit, Passage, indent_before, space_before


class Plural(NamedTuple):
    group: str  # What the forms of one message share.
    category: str
    as_category: Callable[[str], str]  # The node's text in the file, were it of another category.


@dataclass
class Node:
    key: str
    start: int
    end: int
    passage: Passage | None = None
    children: list["Node"] = field(default_factory=list)
    tail: int | None = None  # Where more children can go. Lists take none.
    separator: str = ""  # What parts the children, besides a line break.
    goes_by_indent: bool = False  # A child's later lines must move with its first.
    plural: Plural | None = None
    limit: int | None = None
    note_at: int | None = None  # Where a comment on it can go, if not at its start.
    is_empty: bool = False  # It has no value yet.
    is_wanted: bool = True  # A translation that lacks it should gain it.


Path = tuple[str, ...]


def walk(node: Node, path: Path = ()) -> Iterator[tuple[Path, Node]]:
    yield path, node
    for child in node.children:
        yield from walk(child, (*path, child.key))


def plural_edits(text: str, root: Node, language: str) -> Iterator[Edit]:
    """Gives each plural the language's forms. New ones start as copies of `other`."""
    wanted, parents = categories(language), [root]
    while parents:
        parent = parents.pop()
        groups: dict[str, dict[str, Node]] = defaultdict(dict)
        for child in parent.children:
            if child.plural:
                groups[child.plural.group][child.plural.category] = child
            else:
                parents.append(child)
        following = {a.start: b.start for a, b in pairwise(parent.children)}
        keys = {child.key for child in parent.children}
        for forms in groups.values():
            if not ((other := forms.get("other")) and other.plural):
                continue
            joint = parent.separator + _line_break(text, parent, other)
            # Fluent can name the number 1 itself.
            has_one = is_one_alone(language) and "1" in keys
            lacking = (n for n in wanted if n not in forms and not (n == "one" and has_one))
            new = (other.plural.as_category(name) + joint for name in lacking)
            yield Edit(other.start, other.start, "".join(new))
            if not (one := forms.get("one")):
                continue
            if "one" not in wanted and one.start in following:
                yield Edit(one.start, following[one.start], "")
            elif not serves_as_singular(
                text[one.start : one.end], text[other.start : other.end], is_one_alone(language)
            ):
                yield Edit(one.start, one.end, other.plural.as_category("one"))


def merging_edits(
    source_text: str, source: Node, text: str, target: Node, path: Path, added: set[Path]
) -> Iterator[Edit]:
    """Copies into `target` what it lacks of `source`, and adds their paths to `added`."""
    present = {child.key: child for child in target.children}
    if target.tail is None and len(source.children) != len(target.children):
        return  # The items of a list can only be told by their places.
    new = ""
    for child in source.children:
        own = present.get(child.key)
        if own and not own.is_empty:
            yield from merging_edits(source_text, child, text, own, (*path, child.key), added)
            continue
        if not child.is_wanted or child.is_empty or (own is None and target.tail is None):
            continue
        added.add((*path, child.key))
        neighbour = own or (target.children[-1] if target.children else None)
        source_break = _line_break(source_text, source, child)
        target_break = (
            _line_break(text, target, neighbour)
            if neighbour and target.goes_by_indent
            else source_break
        )
        copy = source_text[child.start : child.end]
        if target.goes_by_indent and "\n" in source_break and "\n" in target_break:
            copy = copy.replace(source_break, target_break)
        if own:
            yield Edit(own.start, own.end, copy)
        else:
            new += (target.separator if new or target.children else "") + target_break + copy
    if new and target.tail is not None:
        yield Edit(target.tail, target.tail, new)


def _line_break(text: str, parent: Node, child: Node) -> str:
    """What puts a new child below this one, or beside it if commas part them on one line."""
    start = space_before(text, child.start, " \t-")  # In YAML, a list's dash counts as indent.
    if indent_before(text, start) is None:
        return " " if parent.separator else "\n"
    return "\n" + text[start : child.start].replace("-", " ")

"""The conventions that JSON and YAML files of strings share."""

import re
from collections.abc import Iterator
from functools import partial

from mtadapt.base.errors import InputError
from mtadapt.formats.codes import matches
from mtadapt.formats.document import Original
from mtadapt.formats.plurals import CATEGORIES
from mtadapt.formats.splicing import Decoded, Edit
from mtadapt.formats.strings.tree import Node, Plural, walk

_FORM = re.compile(rf"(.*(?<!_ordinal)_|)({'|'.join(CATEGORIES)})")
# In the layouts of browser extensions and FormatJS, these stand beside a message and explain it.
_REMARKS = {"description", "placeholders", "meaning", "id"}


def interpret(root: Node, file: Decoded, original: Original) -> Node:
    """Finds the plurals, what is not text, and a top key that is only the language."""
    if not (root.children or root.is_empty or root.tail is not None):
        raise InputError(f"{file.name} holds no keys with texts.")
    named = [
        child
        for child in root.children
        if not child.passage and any(matches(code, child.key) for code in original.languages.codes)
    ]
    if len(named) == len(root.children) == 1:
        named[0].key = ""
    elif len(named) > 1:
        raise InputError(f"{file.name} holds several languages; give each a file of its own.")
    is_extension = original.file.name.endswith("messages.json")
    for _, parent in walk(root):
        keys = {child.key for child in parent.children}
        has_remarks = "defaultMessage" in keys or (
            is_extension and parent is not root and "message" in keys
        )
        for child in parent.children:
            is_metadata = child.key.startswith("@") or child.key == "$schema"
            if is_metadata or (has_remarks and child.key in _REMARKS):
                child.passage, child.children, child.is_wanted = None, [], False
            elif child.passage and (form := _FORM.fullmatch(child.key)):
                # `type_other` alone, or `one` among other words, is no plural.
                is_plural = {f"{form[1]}one", f"{form[1]}other"} <= keys
                if is_plural and (form[1] or keys <= set(CATEGORIES)):
                    raw = file.text[child.start : child.end]
                    child.plural = Plural(form[1], form[2], partial(_renamed, raw))
    return root


def relabel(text: str, root: Node, original: Original) -> Iterator[Edit]:
    """Rails's top key, and ARB's `@@locale`."""
    target = original.languages.target
    for child in root.children:
        pattern, code = r"""["']?([\w-]+)""", target.replace("_", "-")
        if child.key == "@@locale":
            pattern, code = r'"@@locale"\s*:\s*"([\w-]+)', target.replace("-", "_")
        elif child.key or len(root.children) > 1:
            continue
        if (old := re.compile(pattern).match(text, child.start)) and not matches(target, old[1]):
            is_boolean = code == "no" and old.start(1) == child.start  # To YAML.
            yield Edit(*old.span(1), '"no"' if is_boolean else code)


def _renamed(raw: str, category: str) -> str:
    return re.sub(r"""other(?=["']?\s*:)""", category, raw, count=1)

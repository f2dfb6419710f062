"""The conventions that JSON and YAML files of strings share."""

import re
from functools import partial

from mtadapt.base.errors import InputError
from mtadapt.formats.codes import matches
from mtadapt.formats.document import Original
from mtadapt.formats.plurals import CATEGORIES
from mtadapt.formats.splicing import Decoded, Passage
from mtadapt.formats.strings.tree import Node, Plural, walk

_FORM = re.compile(rf"(.*(?<!_ordinal)_|)({'|'.join(CATEGORIES)})")
_LOCALE = re.compile(r'"@@locale"\s*:\s*"([\w-]+)')
_KEY = re.compile(r"""["']?([\w-]+)""")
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
            names_item = parent.key.isdecimal() and child.key in ("id", "key")  # Of a list.
            if is_metadata or names_item or (has_remarks and child.key in _REMARKS):
                child.passage, child.children, child.is_wanted = None, [], False
            elif child.passage and (form := _FORM.fullmatch(child.key)):
                # `type_other` alone, or `one` among other words, is no plural.
                is_plural = {f"{form[1]}one", f"{form[1]}other"} <= keys
                if is_plural and (form[1] or keys <= set(CATEGORIES)):
                    raw = file.text[child.start : child.end]
                    child.plural = Plural(form[1], form[2], partial(_renamed, raw))
    return root


def label(text: str, root: Node) -> Passage | None:
    """The language's code in Rails's top key, or in ARB's `@@locale`."""
    for child in root.children:
        if child.key == "@@locale" and (code := _LOCALE.match(text, child.start)):
            return Passage(*code.span(1), code[1], lambda new: new.replace("-", "_"))
        if not child.key and len(root.children) == 1 and (code := _KEY.match(text, child.start)):
            return Passage(*code.span(1), code[1], partial(_as_key, code.start(1) > child.start))
    return None


def _as_key(is_quoted: bool, language: str) -> str:
    is_boolean = language == "no" and not is_quoted  # To YAML.
    return '"no"' if is_boolean else language.replace("_", "-")


def _renamed(raw: str, category: str) -> str:
    return re.sub(r"""other(?=["']?\s*:)""", category, raw, count=1)

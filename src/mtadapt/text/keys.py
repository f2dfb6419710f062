"""Keyboard shortcuts, such as `Ctrl+S`, whose modifiers have other names on some keyboards."""

import re
from itertools import product

_MODIFIERS = {
    "Ctrl": ["Strg", "Control"],
    "Shift": ["Mayús", "Mayúsculas", "Umschalt", "Umschalttaste", "Maj", "Maiusc"],
    "Alt": [],
    "Cmd": [],
    "Super": [],
}
SHORTCUT = re.compile(rf"(?:{'|'.join(_MODIFIERS)})(?:\+[A-Za-z0-9]++){{1,3}}")


def spellings_of_shortcut(shortcut: str) -> list[str]:
    """Its own comes first."""
    keys = ([key, *_MODIFIERS.get(key, [])] for key in shortcut.split("+"))
    return [plus.join(names) for names in product(*keys) for plus in ("+", " + ")]

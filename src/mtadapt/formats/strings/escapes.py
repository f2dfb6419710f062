"""The backslash escapes that Java's, Android's and Apple's files have in common."""

import re

_ESCAPE = re.compile(r"\\[uU][\da-fA-F]{4}|\\.", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}
ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def unescape(text: str) -> str:
    def meaning(match: re.Match[str]) -> str:
        rest = match[0][1:]
        return chr(int(rest[1:], 16)) if rest[1:] else _LETTERS.get(rest, rest)

    if "\\" not in text:
        return text
    # An emoji is written as two escapes.
    units = _ESCAPE.sub(meaning, text).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")


def escape_to_ascii(text: str) -> str:
    def escapes(match: re.Match[str]) -> str:
        return "".join(f"\\u{unit}" for unit in match[0].encode("utf-16-be").hex(" ", 2).split())

    return re.sub(r"[^\0-\x7f]+", escapes, text)

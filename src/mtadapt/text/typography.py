"""Differences in how text is set that make no difference to what it says."""

import re
import unicodedata

import regex

from mtadapt.base.lines import normalise
from mtadapt.text.languages import base_of
from mtadapt.text.patterns import APOSTROPHE_ENTITY
from mtadapt.text.words import UNSPACED

# Soft hyphens, zero-width spaces, word joiners, marks of direction and order, lone surrogates.
_UNSEEN = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_APOSTROPHE_ENTITY = re.compile(APOSTROPHE_ENTITY)
_ESCAPED_APOSTROPHE = regex.compile(r"(?<=\p{L})(?:''|\\')(?=\p{L})")
_STRAIGHT = str.maketrans("‘’‚“”„\N{NON-BREAKING HYPHEN}", "'''\"\"\"-")
_SPACES = re.compile(r"[^\S\xa0\u202f]+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufeff]")
# Korean has spaces, but its particles are glued to numbers and names.
_SPACED = regex.compile(rf"(?![{UNSPACED}\p{{Hangul}}])[\p{{L}}\p{{M}}\p{{N}}]")
_CAPITALS = {"tr": str.maketrans("i", "İ"), "el": str.maketrans("άέήίόύώΆΈΉΊΌΎΏ", "αεηιουω" * 2)}


def visible(text: str) -> str:
    """In NFC, without the characters that only guide typesetting."""
    if text.isascii():
        return text
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def straight(text: str) -> str:
    """With a typewriter's quotes, and as long as before."""
    return text if text.isascii() else text.translate(_STRAIGHT)


def plain(prose: str) -> str:
    """As a model is shown it."""
    return normalise(straight(_APOSTROPHE_ENTITY.sub("'", prose)))


def apostrophe_escape(line: str) -> str:
    r"""How the line escapes them, if it does: Java wants `don''t`, and Android `don\'t`."""
    found = _ESCAPED_APOSTROPHE.search(line) if "'" in line else None
    return found[0] if found else ""


def between_letters(old: str, new: str, text: str) -> str:
    """Replaces `old` only inside words."""
    return regex.sub(rf"(?<=\p{{L}}){regex.escape(old)}(?=\p{{L}})", lambda _: new, text)


def tidy(output: str) -> str:
    """A model's output as one line, whose no-break spaces are kept."""
    if output.isprintable():
        return normalise(output)
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _CONTROL.sub("", output)).strip())


def needs_space(text: str) -> bool:
    """Whether it starts with a letter or digit that would run into the word before."""
    return bool(_SPACED.match(text))


def in_capitals(text: str, language: str) -> str:
    return text.translate(_CAPITALS.get(base_of(language), {})).upper()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]

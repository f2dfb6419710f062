"""The forms that a glossary's term takes in a sentence."""

import re
from itertools import takewhile

from mtadapt.text.languages import base_of
from mtadapt.text.stems import stemmer

# The common plurals, as an ending and what replaces it. The first that fits applies.
_PLURALS = {
    "en": [
        *[("(?<=child)", "ren"), ("(?<=^m)an|(?<=wom)an", "en"), ("(?<=^p)erson", "eople")],
        *[("(?<=[ae]l|ar|ea|oa)f|(?<=kni)fe", "ves"), ("(?<=[^aeiou])y", "ies")],
        *[("(?<=[sxz])|(?<=[cs]h)", "es"), ("", "s")],
    ],
    "es": [("ón", "ones"), ("én", "enes"), ("z", "ces"), ("(?<=[dlnrjy])", "es"), ("s?", "s")],
    "pt": [("ão", "ões"), ("m", "ns"), ("(?<=[au])l", "is"), ("(?<=[rz])", "es"), ("s?", "s")],
    "fr": [("al", "aux"), ("(?<=[ae]u)", "x"), ("(?<=[sxz])", ""), ("", "s")],
}
_PREPOSITIONS = {
    *("a", "à", "con", "d", "da", "de", "del", "des", "do", "du", "em", "en", "para", "por")
}


def plural_of(term: str, language: str) -> str | None:
    """None in a language whose plurals follow no simple rule."""
    if not (rules := _PLURALS.get(language := base_of(language))):
        return None

    def plural(word: str) -> str:
        if not word[-1:].islower():  # An abbreviation.
            return word + "s" if language == "en" else word
        endings = ((re.search(f"(?:{ending})$", word), new) for ending, new in rules)
        return next(word[: ending.start()] + new for ending, new in endings if ending)

    words = term.split(" ")
    if language == "en":
        return " ".join([*words[:-1], plural(words[-1])])
    # The noun comes first, and its adjectives agree with it.
    head = list(takewhile(lambda word: word.split("'")[0] not in _PREPOSITIONS, words))
    return " ".join([*map(plural, head), *words[len(head) :]])


def is_form_of(word: str, other: str, language: str) -> bool:
    """Whether `word` is `other` in any case, or with another ending that is no shorter."""
    word, other, stem = word.lower(), other.lower(), stemmer(language)
    return word == other or (
        len(word) >= len(other) and word.startswith(other[:-1]) and stem(word) == stem(other)
    )

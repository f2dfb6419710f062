"""Snowball stems, for the languages that have them."""

from collections.abc import Callable
from functools import cache

import Stemmer

from mtadapt.text.languages import base_of


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """In a language that Snowball lacks, this is `str`: each word is its own stem."""
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(base_of(language)).stemWord
    except KeyError:
        return str
    return stem

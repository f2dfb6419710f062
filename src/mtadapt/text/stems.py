"""Snowball stems, for the languages that have them."""

import re
from collections.abc import Callable
from functools import cache

import Stemmer


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """In a language that Snowball lacks, this is `str`: each word is its own stem."""
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(re.split("[_-]", language.lower())[0]).stemWord
    except KeyError:
        return str
    return stem

"""Word-by-word back-translation. It is crude, but it gets rare words right where a model cannot."""

import random

import regex

from mtadapt.adaptation.lexicon import Lexicon
from mtadapt.text.words import WORD

_SHORT_WORD = 3
_DROP_CHANCE = 0.3
_SHUFFLE_REACH = 2.5
_LONGEST_TITLE = 8
_TITLE_CHANCE = 0.4


def gloss(line: str, lexicon: Lexicon, rng: random.Random) -> str:
    """Look each word up, or else copy it. Then drop some short words and shuffle neighbours,
    so that the model must take grammar and word order from the target language."""

    def look_up(match: regex.Match[str]) -> str:
        word = match[0]
        translation = lexicon.get(word.lower())
        if translation is None:
            return word
        if word.isupper() and len(word) > 1:
            return translation.upper()
        return translation.capitalize() if word[0].isupper() else translation

    words = WORD.sub(look_up, line).split()
    words = [word for word in words if not _is_dropped(word, rng)] or words
    if words[0].istitle():
        words[0] = words[0].lower()
    # Words with digits or punctuation hold their place.
    places = [at + word.isalpha() * _SHUFFLE_REACH * rng.random() for at, word in enumerate(words)]
    glossed = " ".join(word for _, word in sorted(zip(places, words, strict=True)))
    return glossed[0].upper() + glossed[1:] if line[0].isupper() else glossed


def vary_case(line: str, rng: random.Random) -> str:
    """Put some short lines in title case. General text teaches that such words are names, to be
    copied; in headings and catalogues they are not."""
    if line.count(" ") < _LONGEST_TITLE and rng.random() < _TITLE_CHANCE:
        return WORD.sub(lambda word: word[0][0].upper() + word[0][1:], line)
    return line


def _is_dropped(word: str, rng: random.Random) -> bool:
    is_function_word = len(word) <= _SHORT_WORD and word.isalpha() and not word.isupper()
    return is_function_word and rng.random() < _DROP_CHANCE

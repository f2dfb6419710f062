"""Numbers that a line spells out, and that a translation may rightly put in digits."""

import re

from mtadapt.text.languages import base_of
from mtadapt.text.words import words_of

# A month's name in Chinese, Japanese and Korean, such as 3月 for March. It is not a figure.
MONTH = re.compile(r"(?<!\d)(?:1[0-2]|[1-9])(?=[月월])")

_HAN = "一 二 三 四 五 六 七 八 九 十"
# From 1 up.
_CARDINALS = {
    "en": "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    "de": "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "es": "uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "fr": "un deux trois quatre cinq six sept huit neuf dix onze douze",
    "it": "uno due tre quattro cinque sei sette otto nove dieci undici dodici",
    "pt": "um dois três quatro cinco seis sete oito nove dez onze doze",
    "ja": _HAN,
    "zh": _HAN,
}
_ENGLISH_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_ENGLISH_TENS = "ten twenty thirty forty fifty sixty seventy eighty ninety"


def _counting(words: str, step: int = 1) -> dict[str, int]:
    return {word: place * step for place, word in enumerate(words.split(), 1)}


_VALUES = {language: _counting(words) for language, words in _CARDINALS.items()}
_VALUES["en"] |= _counting(_ENGLISH_ORDINALS) | _counting(_ENGLISH_TENS, 10)
_VALUES["en"] |= {"zero": 0, "twice": 2}


def spelled_out(prose: str, language: str) -> list[str]:
    """The digits of each: `twenty-four` gives 24. Only small numbers of a few languages count."""
    values, found = _VALUES.get(base_of(language), {}), list[int]()
    tens = 0
    for value in map(values.get, words_of(prose)):
        if tens and value and value < 10:
            found[-1] += value
        elif value is not None:
            found.append(value)
        tens = value if value and value >= 20 else 0
    return [*map(str, found), *MONTH.findall(prose)]

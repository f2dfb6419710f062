"""Numbers, with their signs and units, and the other ways in which a language may write them."""

import re
from functools import cache

import regex

from mtadapt.config.corpora import Languages
from mtadapt.text.languages import base_of
from mtadapt.text.numerals import MONTH

_UNITS = r"""[kmµμn]?g|mcg|[mcdµμ]?[lL]|[kcmµμn]?m[²³]?|[kKMGTP]i?[Bb](?:/s|ps|it)?|[kMG]?Hz
    |[kMm]?(?:Wh?|VA?|Ah?|Ω|Pa)|[mµμn]?s|h|km/h|mph|(?:fl\ )?oz|lbs?|ft|yd|gal|qt|cc|hp|psi|Nm|lm
    |px|pt|[dp]pi|MP|fps|rpm|ppm|dB|kcal|kJ|mmol|mmHg|IU|[AP]M|(?<=:\d\d.)[ap]m|°[CF]?|[′″]|\p{Sc}"""
_CURRENCIES = "EUR|USD|GBP|CHF|JPY|CNY|CAD|AUD|MXN|BRL|INR|SEK|NOK|DKK|PLN|CZK|RUB|TRY|ARS|COP|CLP"
_SPACE = "[\\ \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"

# A price, a date, a range, a measure or a telephone number, whole. For `regex.VERBOSE`.
FIGURE = rf"""
    (?:(?<![\w)\]}}>-])[-+−±~≈≤≥\#&])?                    # A sign, but not a hyphen
    (?:(?:[A-Z]{{1,2}})?\p{{Sc}}(?:-|{_SPACE})?|(?:{_CURRENCIES}){_SPACE})?   # US$, EUR
    (?<!\d)(?!{MONTH.pattern})
    (?:(?<![\w.])\.)? \d++(?!\ufe0f)                      # 5 or .5, but not a keycap emoji
    (?:(?:[-–.,:/'’×x]|\ [×x]\ |{_SPACE}(?=\d{{3}}\b))\d++)*+   # 3-5, 10:30, 2 x 4, 1 000
    (?:{_SPACE}?[%‰](?![\w%({{@\#<.*]\S|\w)               # 15%, but not 100%s
      | {_SPACE}?(?:{_UNITS}|{_CURRENCIES})(?:/(?:{_UNITS}))?(?![\p{{Latin}}\d_'’$])   # 5 mg/kg
      | [A-Za-z][A-Za-z0-9]*+                             # 2nd
    )?"""

_NUMBER = re.compile(r"\d+(?:[.,\xa0\u202f]\d+)*")
_PERCENTAGE = re.compile(r"([\d.,]+)\s?%|%([\d.,]+)")
_MAY_BE_ORDINAL = re.compile(r"(\d\d?$|\d+(?=st|nd|rd|th))(?:st|nd|rd|th)?")  # May 3, the 100th
_ORDINAL_ENDINGS = "º", "ª", "er", "re", "e", "°", "st", "nd", "rd", "th", ""
# Where 5% may be written 5 %, and 5kg 5 kg.
_SPACE_BEFORE_SIGN = regex.compile(r"(?<=\d)\s?(?=[%‰°\p{Sc}]|\p{L}+$)")
_PERCENT_FIRST = {"tr", "eu", "ku"}


def puts_percent_first(language: str) -> bool:
    return base_of(language) in _PERCENT_FIRST


def spellings_of(figure: str, languages: Languages) -> list[str]:
    """The ways to write `figure` in the target language that have its value, the safest first."""
    if ordinal := _MAY_BE_ORDINAL.fullmatch(figure):
        return [figure, *(ordinal[1] + ending for ending in _ORDINAL_ENDINGS)]
    spellings = [figure]
    percentage = _PERCENTAGE.fullmatch(figure)
    if percentage and any(map(puts_percent_first, languages.codes)):
        pattern = "%{}" if puts_percent_first(languages.target) else "{}%"
        spellings.insert(0, pattern.format(percentage[1] or percentage[2]))
    spellings += [_NUMBER.sub(lambda n: localised(n[0], languages), text) for text in spellings]
    spellings += [_SPACE_BEFORE_SIGN.sub(gap, text) for text in spellings for gap in ("", " ")]
    return list(dict.fromkeys(spellings))


def localised(number: str, languages: Languages) -> str:
    """With the target's separators, if it is a well-formed number of the source language."""
    if number.isdigit():
        return number
    (group, decimal), (new_group, new_decimal) = map(_separators, languages.codes)
    whole, point, fraction = re.sub(r"\s", " ", number).partition(decimal)
    first, *groups = whole.split(group)
    is_grouped = len(first) <= 3 and all(len(digits) == 3 for digits in groups)
    if not (first + "".join(groups) + fraction).isdigit() or (groups and not is_grouped):
        return number
    return new_group.join([first, *groups]) + (new_decimal + fraction if point else "")


@cache
def _separators(language: str) -> tuple[str, str]:
    """Between thousands, and before decimals."""
    from babel import Locale, UnknownLocaleError, numbers

    try:
        locale = Locale.parse(language.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return ",", "."
    return re.sub(r"\s", " ", numbers.get_group_symbol(locale)), numbers.get_decimal_symbol(locale)

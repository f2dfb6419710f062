"""What is wrong with a translation, as far as its source line can tell."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from enum import StrEnum
from typing import NamedTuple

import regex

from mtadapt.config.corpora import Languages
from mtadapt.text.figures import localised, puts_percent_first
from mtadapt.text.languages import base_of
from mtadapt.text.marked import Marked
from mtadapt.text.numerals import MONTH, spelled_out
from mtadapt.text.selectors import find_selectors
from mtadapt.text.spans import Kind, find_spans
from mtadapt.text.words import WORD, is_repeating, words_of

DEEPEST_SELECTOR = 8

_SYNTAX = Kind.PLACEHOLDER, Kind.TAG, Kind.BREAK
_NUMBER = regex.compile(
    r"""(?<sign>(?<![^\s(])[-−])? (?<mark>[\p{Sc}%])?   # -5, $5, %5
    (?<number>\d++(?:(?:[.,]|\s(?=\d{3}\b))\d++)*+)     # 1,299.99 or 1 299,99
    (?:\s?(?<mark>[\p{Sc}%‰])(?!\d))?                   # 5 €, 5%""",
    regex.VERBOSE,
)
_TURKISH_PERCENTAGE = re.compile(r"%\d+")
# What surely parts two sentences, and the least that a translation may put there.
_SENTENCE_BREAK = regex.compile(r"(?<=\p{Ll}{3}|\d)[.!?]\s+[¿¡]?\p{Lu}|[。！？].")
_PAUSE = regex.compile(r"[\p{Terminal_Punctuation}…]+\W*\w")


class Fault(StrEnum):
    FIGURE_LOST = "figure lost"
    FIGURE_INVENTED = "figure invented"
    PLACEHOLDER_LOST = "placeholder lost"
    PLACEHOLDER_INVENTED = "placeholder invented"
    UNTRANSLATED = "untranslated"
    REPEATED = "repeated"
    OMITTED = "probably omitted"


class _Figure(NamedTuple):
    is_negative: bool
    number: str
    marks: str  # Of a currency or a percentage.


class _Contents(NamedTuple):
    """What a line is made of."""

    prose: str
    syntax: list[str]
    code: list[str]
    figures: list[_Figure]
    has_branches: bool

    def has_more(self, these: Sequence[Hashable], those: Sequence[Hashable]) -> bool:
        """A plural may have more branches in one language, so there only presence counts."""
        if these == those:
            return False
        return bool(
            set(these) - set(those) if self.has_branches else Counter(these) - Counter(those)
        )


def faults_of(source: str, translation: str, languages: Languages) -> list[Fault]:
    """Of any translation: ours, another system's or a person's. Placeholders include markup."""
    given, made = (_contents(line, languages) for line in (source, translation))
    words, made_words = words_of(given.prose), words_of(made.prose)
    doubts = {
        Fault.UNTRANSLATED: len(words) > 1 and words == made_words,
        Fault.REPEATED: not given.has_branches and _repeats(given.prose, made.prose),
        Fault.OMITTED: bool(words) and _omits(given.prose, made.prose, languages),
    }
    changes = _changes(given, made, translation, languages)
    return [fault for fault, is_found in (changes | doubts).items() if is_found]


def is_faithful(source: str, translation: str, languages: Languages) -> bool:
    """Whether no figure or placeholder is lost or invented."""
    if not (find_spans(source) or find_spans(translation)):
        return True
    given, made = (_contents(line, languages) for line in (source, translation))
    return not any(_changes(given, made, translation, languages).values())


def has_same_syntax(source: str, translation: str, languages: Languages) -> bool:
    """Whether a program could use either. A person may rightly change a figure or an address."""
    given, made = (_contents(line, languages) for line in (source, translation))
    return not (
        given.has_more(given.syntax, made.syntax) or given.has_more(made.syntax, given.syntax)
    )


def is_lopsided(source: str, translation: str) -> bool:
    """Whether brackets or quotes have lost their partners, or what was between them."""
    return _unpaired(translation) > _unpaired(source)


def _unpaired(line: str) -> int:
    brackets = sum(abs(line.count(pair[0]) - line.count(pair[1])) for pair in ("()", "[]", "«»"))
    return brackets + sum(map(line.count, '"“”„')) % 2 + line.count('""') + line.count("()")


def is_garbled(source: str, translation: str, languages: Languages) -> bool:
    """Whether prose is repeated, or probably omitted."""
    return _repeats(source, translation) or _omits(source, translation, languages)


def _changes(
    given: _Contents, made: _Contents, translation: str, languages: Languages
) -> dict[Fault, bool]:
    if (given.syntax, given.code, given.figures) == (made.syntax, made.code, made.figures):
        return {}
    written = set(made.figures)
    figures = [
        f if f in written else f._replace(number=localised(f.number, languages))
        for f in given.figures
    ]
    spelled = [_Figure(False, number, "") for number in spelled_out(given.prose, languages.source)]
    code = set(given.code) - set(made.code)
    return {
        Fault.FIGURE_LOST: given.has_more(figures, made.figures),
        Fault.FIGURE_INVENTED: given.has_more(made.figures, figures + spelled),
        Fault.PLACEHOLDER_LOST: given.has_more(given.syntax, made.syntax)
        or any(text not in translation for text in code),
        Fault.PLACEHOLDER_INVENTED: given.has_more(made.syntax, given.syntax),
    }


def _contents(line: str, languages: Languages) -> _Contents:
    flat, heads = _flattened(line)
    if not (found := find_spans(flat)):
        return _Contents(flat, heads, [], [], bool(heads))
    if any(map(puts_percent_first, languages.codes)):
        found = tuple(f for f in found if not _TURKISH_PERCENTAGE.fullmatch(flat, f.start, f.end))
    marked = Marked.of(flat, found)
    syntax = [span.text for span in marked.spans if span.kind in _SYNTAX]
    code = [span.text for span in marked.spans if span.kind == Kind.CODE]
    rest = marked.fill(" ; " if s.kind in (*_SYNTAX, Kind.CODE) else s.text for s in marked.spans)
    figures = [
        _Figure(bool(m["sign"]), re.sub(r"\s", " ", m["number"]), "".join(m.captures("mark")))
        for m in _NUMBER.finditer(MONTH.sub("", re.sub(r"&#\w+;", "", rest)))
    ]
    return _Contents(marked.text, heads + syntax, code, figures, bool(heads))


def _flattened(line: str, depth: int = 0) -> tuple[str, list[str]]:
    """The line with each selector's branches in a row, and what its selectors choose by."""
    texts, heads, at = [], [], 0
    for selector in find_selectors(line) if depth < DEEPEST_SELECTOR else ():
        texts.append(line[at : selector.start])
        name = re.split(",|->", selector.frame(line)[0])[0].strip("{ ")
        heads.append(f"{name} {selector.type}")
        for key, start, end in selector.branches:
            text, inner = _flattened(line[start:end], depth + 1)
            texts.append(text)
            heads += inner
            if key == "other" or selector.type == "select":
                heads.append(f"{name} {key}")
        at = selector.end
    return "\n".join([*texts, line[at:]]), heads


def _repeats(source: str, translation: str) -> bool:
    words = words_of(translation)
    if len(set(words)) == len(words):
        return False
    return is_repeating(translation, source) or _stutters(translation) > _stutters(source)


def _stutters(line: str) -> int:
    """How often one to three words follow themselves."""
    words = words_of(line)
    return sum(
        words[at] == words[at + size]
        and words[at : at + size] == words[at + size : at + 2 * size]
        and len("".join(words[at : at + size])) > 3
        for size in (1, 2, 3)
        for at in range(len(words) - size)
    )


def _omits(source: str, translation: str, languages: Languages) -> bool:
    """It is far too short, or it is short and lacks a sentence. Bytes make scripts comparable."""
    given, made = (len(line.encode(errors="ignore")) for line in (source, translation))
    if not source.isascii() or not translation.isascii():
        made = max(made, given * len(translation) // (len(source) or 1))
    least = 0.7 if base_of(languages.source) == "en" else 0.55  # English is terse.
    if not WORD.search(translation) or made < least * given - 5:
        return True
    return made < 0.9 * given and (
        len(_PAUSE.findall(translation)) < len(_SENTENCE_BREAK.findall(source))
    )

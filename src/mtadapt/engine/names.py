"""Words that a model would turn into other words, and that had better be copied."""

from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from mtadapt.models.interface import Hypothesis, Translator
from mtadapt.text.languages import base_of
from mtadapt.text.marked import HOLE, Marked
from mtadapt.text.spans import Kind
from mtadapt.text.stems import stemmer
from mtadapt.text.typography import capitalised, straight
from mtadapt.text.words import UNSPACED

Stretch = tuple[int, int]

_WORD_OR_CHARACTER = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\S")
_WORD_WITH_APOSTROPHES = regex.compile(r"[\p{L}\p{M}']+")
_CAPITALISED = r"(?<word>\p{Lu}[\p{L}\p{M}]++)(?!'t\b)"
_RUN = regex.compile(rf"(?<![\p{{L}}\p{{M}}]){_CAPITALISED}(?:[ -]{_CAPITALISED})*+")
# Matched backwards from a word, which starts the sentence or follows `Note: ` or ` - `.
_CLAUSE_START = regex.compile(r"(?r)(?:^|[!?:]|\s[-–—]\s)[^\p{L}\p{Co}]*")
_LOWER_CASE_WORD = regex.compile(r"(?<![\p{L}'’-])\p{Ll}{2,}")
_LONGEST_MINOR_WORD = 4  # Which even a title leaves in lower case, such as `with`.
_SURE_NAME = regex.compile(
    r"""\b(?:Mrs?|Ms|Dr|Prof)\.?\ \K(?:\p{Lu}\.\ ?)*+\p{Lu}\p{Ll}++   # Dr. J. R. Smith
    | (?<=\p{Ll}\ )[B-HJ-Z](?=[.,;:!?)]?$|[,;:]?\ \p{Ll})             # Size M, but not I or A""",
    regex.VERBOSE,
)
_CAPITALISES_NOUNS = {"de", "lb"}

# A network has learned a word of many subwords if it is this sure of its translation.
_SURE = -0.55
_COGNATE = 75  # The least likeness in spelling, out of 100.
_LONG_SUFFIX = 3


class _Verdict(Enum):
    """What a model makes of a word, or of a run of words, by itself."""

    ORDINARY = auto()
    UNCHANGED = auto()  # Known, and the same in the target language.
    NAME = auto()  # Known, and given a capital by the model.
    TRANSLATED_NAME = auto()  # Known, and given capitals in another form, as `Reino Unido` is.
    RARE = auto()  # Unknown by the model's own account, but it is sure of a translation.
    INFLECTED = auto()  # Unknown, but it has a suffix, as ordinary words do.
    COGNATE = auto()  # Unknown, but the model finds a word that is spelled much like it.
    UNKNOWN = auto()


_STRANGE = {_Verdict.NAME, _Verdict.INFLECTED, _Verdict.COGNATE, _Verdict.UNKNOWN}


class _Run(NamedTuple):
    """Capitalised words in a row."""

    words: list[str]
    places: list[Stretch]
    starts_clause: bool
    is_in_title: bool  # Where capitals say nothing about names.

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Names:
    def __init__(self, model: Translator) -> None:
        self.model = model
        self.knows = cache(model.knows)
        self.is_word = cache(model.knows_word)
        self._source_capitals_tell, self._target_capitals_tell = (
            base_of(code) not in _CAPITALISES_NOUNS for code in model.languages.codes
        )

    def is_shouted(self, sentence: Marked) -> bool:
        """All in capitals, and not only abbreviations."""
        words = _WORD_OR_CHARACTER.findall(sentence.text) if sentence.text.isupper() else ()
        return any(len(word) > 4 or (len(word) > 2 and self.is_word(word)) for word in words)

    def lowered(self, shouted: str) -> str:
        """As an ordinary sentence is typed, in which abbreviations keep their capitals."""

        def lower(word: regex.Match[str]) -> str:
            is_abbreviation = 1 < len(word[0]) <= 3 and not self.is_word(word[0])
            return word[0] if is_abbreviation else word[0].lower()

        return capitalised(_WORD_WITH_APOSTROPHES.sub(lower, shouted))

    def mark(self, sentences: Collection[Marked]) -> Iterator[Marked]:
        """The model is asked, in one batch, what it makes of each doubtful word by itself."""
        sentences = list(map(_with_sure_names, sentences))
        runs = [self._runs(sentence.text) for sentence in sentences]
        doubts = sorted({text for each in runs for run in each for text in self._doubtful(run)})
        probes = [text.lower() if self._is_known(text) else text for text in doubts]
        proposals = self.model.propose(probes, 2) if probes else []
        verdicts = dict(zip(doubts, map(self._verdict, doubts, proposals), strict=True))
        for sentence, each in zip(sentences, runs, strict=True):
            names = (name for run in each for name in _names_in(run, verdicts))
            named = sentence.marking(names, Kind.NAME)
            yield named.marking(self._unreadable(named.text), Kind.NAME)

    def _is_known(self, text: str) -> bool:
        return all(map(self.is_word, text.split()))

    def _runs(self, text: str) -> list[_Run]:
        runs = list(_RUN.finditer(text))
        is_title = not self._source_capitals_tell or _is_title(text, runs)
        return [
            _Run(
                run.captures("word"),
                run.spans("word"),
                bool(_CLAUSE_START.match(text, 0, run.start())),
                is_title,
            )
            for run in runs
        ]

    def _doubtful(self, run: _Run) -> Iterator[str]:
        yield from (word for word in run.words if not self.is_word(word))
        if len(run.words) > 1 and not run.is_in_title:
            yield from run.words[:-1]  # Each may lead a name, as in `Apple Pay`.
            if self._is_known(run.text):
                yield run.text

    def _verdict(self, text: str, hypotheses: list[Hypothesis]) -> _Verdict:
        best = hypotheses[0]
        is_unchanged = best.text.lower() == text.lower()
        if self._is_known(text):
            if self._target_capitals_tell and any(h.text == text for h in hypotheses):
                return _Verdict.NAME
            if " " in text and " " in best.text and best.text.istitle():
                return _Verdict.TRANSLATED_NAME
            return _Verdict.UNCHANGED if is_unchanged else _Verdict.ORDINARY
        if not is_unchanged and best.signals.get("mean_log_probability", _SURE) > _SURE:
            return _Verdict.RARE
        if is_unchanged or text.isupper():
            return _Verdict.UNKNOWN
        if self._has_suffix(text):
            return _Verdict.INFLECTED
        is_cognate = fuzz.ratio(best.text.lower(), text.lower()) >= _COGNATE
        return _Verdict.COGNATE if is_cognate else _Verdict.UNKNOWN

    def _has_suffix(self, word: str) -> bool:
        """A long one, or any on a word that the model knows, as in `Backpacks`."""
        stem = stemmer(self.model.languages.source)(word.lower())
        suffix = len(word) - len(stem)
        return suffix >= _LONG_SUFFIX or (suffix > 0 and self.is_word(stem))

    def _unreadable(self, text: str) -> list[Stretch]:
        """The words and marks with a character that the model never saw."""
        text, found = straight(text), list[Stretch]()
        unseen = {c for c in set(text) if not (self.knows(c) or c.isspace() or HOLE.match(c))}
        for match in _WORD_OR_CHARACTER.finditer(text) if unseen else ():
            if not all(self.knows(c.lower()[0]) for c in unseen.intersection(match[0])):
                start, end = match.span()
                follows_another = found and found[-1][1] == start
                found.append((found.pop()[0] if follows_another else start, end))
        return found


def _with_sure_names(sentence: Marked) -> Marked:
    return sentence.marking((name.span() for name in _SURE_NAME.finditer(sentence.text)), Kind.NAME)


def _is_title(text: str, runs: list[regex.Match[str]]) -> bool:
    """Such as `Amount Debited`, or `General Withdrawal from Your Account`."""
    if not (lower := list(_LOWER_CASE_WORD.finditer(text))):
        return True
    return (
        len(runs) > 1
        and len(runs[0].captures("word")) > 1
        and runs[0].start() < lower[0].start() <= lower[-1].start() < runs[-1].start()
        and all(len(word[0]) <= _LONGEST_MINOR_WORD for word in lower)
    )


def _names_in(run: _Run, known: Mapping[str, _Verdict]) -> list[Stretch]:
    """Where capitals tell, strange words make a name of the run. Elsewhere each word is alone."""
    if known.get(run.text) == _Verdict.TRANSLATED_NAME:
        return []
    verdicts = [known.get(word, _Verdict.ORDINARY) for word in run.words]
    leads_name = len(verdicts) > 1 and verdicts[0] in _STRANGE
    first = 1 if run.starts_clause and not leads_name else 0
    if not run.is_in_title and _is_one_name(run.words[first:], verdicts[first:]):
        return [(run.places[first][0], run.places[-1][1])]
    pairs = zip(run.places, verdicts, strict=True)
    return [place for place, verdict in pairs if verdict == _Verdict.UNKNOWN]


def _is_one_name(words: list[str], verdicts: list[_Verdict]) -> bool:
    """An abbreviation, as in `DIMM Memory`, says nothing about the words beside it."""
    found = {verdict for word, verdict in zip(words, verdicts, strict=True) if not word.isupper()}
    if found == {_Verdict.ORDINARY, _Verdict.INFLECTED}:
        return False
    return bool(found & _STRANGE) or found == {_Verdict.UNCHANGED, _Verdict.RARE}

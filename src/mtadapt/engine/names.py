"""Words that a model would turn into other words, and that had better be copied."""

from collections.abc import Collection, Iterator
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
from mtadapt.text.typography import straight
from mtadapt.text.words import UNSPACED

_WORD_OR_CHARACTER = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\S")
_CAPITALISED = r"(?<word>\p{Lu}[\p{L}\p{M}]++)(?!'t\b)"
_RUN = regex.compile(rf"(?<![\p{{L}}\p{{M}}]){_CAPITALISED}(?:[ -]{_CAPITALISED})*+")
_CLAUSE_START = regex.compile(r"(?r)(?:^|[!?:]|\s[-–—]\s)[^\p{L}\p{Co}]*")
_LOWER_CASE_WORD = regex.compile(r"(?<![\p{L}'’-])\p{Ll}{2,}")
_CAPITALISES_NOUNS = {"de", "lb"}

# A network has learned a word of many subwords if it is this sure of its translation.
_SURE = -0.55
_COGNATE = 75  # The least likeness in spelling, out of 100.


class _Word(Enum):
    """What a model makes of a word by itself."""

    ORDINARY = auto()
    UNCHANGED = auto()  # Known, and the same in the target language.
    NAME = auto()  # Known, and given a capital by the model.
    RARE = auto()  # Unknown by the model's own account, but it is sure of a translation.
    GUESSED = auto()  # Unknown, but it has a suffix or a cognate, as ordinary words do.
    UNKNOWN = auto()


_STRANGE = {_Word.NAME, _Word.GUESSED, _Word.UNKNOWN}


class _Run(NamedTuple):
    """Capitalised words in a row."""

    words: list[str]
    starts: list[int]
    end: int
    is_telling: bool  # Whether the first word's capital cannot be the sentence's or a title's.
    is_title: bool


class Names:
    def __init__(self, model: Translator) -> None:
        self.model = model
        self.knows = cache(model.knows)
        self.is_word = cache(model.knows_word)
        self._source_tells, self._target_tells = (
            base_of(code) not in _CAPITALISES_NOUNS for code in model.languages.codes
        )

    def is_shouted(self, sentence: Marked) -> bool:
        """All in capitals, and not only abbreviations."""
        words = _WORD_OR_CHARACTER.findall(sentence.text) if sentence.text.isupper() else ()
        return any(len(word) > 4 or (len(word) > 2 and self.is_word(word)) for word in words)

    def mark(self, sentences: Collection[Marked]) -> Iterator[Marked]:
        """The model is asked, in one batch, what it makes of each doubtful word by itself."""
        runs = [list(self._runs(sentence.text)) for sentence in sentences]
        words = sorted({word for each in runs for run in each for word in self._doubtful(run)})
        probes = [word.lower() if self.is_word(word) else word for word in words]
        proposals = self.model.propose(probes, 2) if probes else []
        kinds = dict(zip(words, map(self._kind, words, proposals), strict=True))
        for sentence, each in zip(sentences, runs, strict=True):
            names = (name for run in each for name in _names_in(run, kinds))
            named = sentence.marking(names, Kind.NAME)
            yield named.marking(self._unreadable(named.text), Kind.NAME)

    def _runs(self, text: str) -> Iterator[_Run]:
        is_title = not (self._source_tells and _LOWER_CASE_WORD.search(text))
        for run in _RUN.finditer(text):
            is_telling = not is_title and not _CLAUSE_START.match(text, 0, run.start())
            yield _Run(run.captures("word"), run.starts("word"), run.end(), is_telling, is_title)

    def _doubtful(self, run: _Run) -> Iterator[str]:
        for at, word in enumerate(run.words):
            may_lead_name = not run.is_title and at < len(run.words) - 1
            if may_lead_name or not self.is_word(word):
                yield word

    def _kind(self, word: str, hypotheses: list[Hypothesis]) -> _Word:
        best = hypotheses[0]
        lower, output = word.lower(), best.text.lower()
        if self.is_word(word):
            if self._target_tells and any(hypothesis.text == word for hypothesis in hypotheses):
                return _Word.NAME
            return _Word.UNCHANGED if output == lower else _Word.ORDINARY
        if output != lower and best.signals.get("mean_log_probability", _SURE) > _SURE:
            return _Word.RARE
        if output == lower or word.isupper():
            return _Word.UNKNOWN
        has_suffix = len(stemmer(self.model.languages.source)(lower)) <= len(lower) - 3
        is_guessed = has_suffix or fuzz.ratio(output, lower) >= _COGNATE
        return _Word.GUESSED if is_guessed else _Word.UNKNOWN

    def _unreadable(self, text: str) -> Iterator[tuple[int, int]]:
        """The words and marks with a character that the model never saw."""
        text = straight(text)
        unseen = {c for c in set(text) if not (self.knows(c) or c.isspace() or HOLE.match(c))}
        for match in _WORD_OR_CHARACTER.finditer(text) if unseen else ():
            if not all(self.knows(c.lower()[0]) for c in unseen.intersection(match[0])):
                yield match.span()


def _names_in(run: _Run, known: dict[str, _Word]) -> Iterator[tuple[int, int]]:
    """Where capitals tell, one strange word makes a name of the run. Elsewhere each is alone."""
    kinds = [known.get(word, _Word.ORDINARY) for word in run.words]
    first = 0 if run.is_telling or (len(kinds) > 1 and kinds[0] in _STRANGE) else 1
    found = set(kinds[first:])
    if not run.is_title and (found & _STRANGE or found == {_Word.UNCHANGED, _Word.RARE}):
        yield run.starts[first], run.end
        return
    for word, start, kind in zip(run.words, run.starts, kinds, strict=True):
        if kind == _Word.UNKNOWN:
            yield start, start + len(word)

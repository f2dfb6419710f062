"""Find scored sentences inside other lines, as scraped pages and whole paragraphs hold them.

A line leaks a scored one if it shares a long run of words with it, or holds the whole of it. A
short one must stand apart as a sentence, or else ordinary phrases would count. Case, punctuation
and spacing play no other part.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from numba import njit
from numpy.typing import NDArray

from mtadapt.corpus.fingerprints import Fingerprints, is_among
from mtadapt.text.words import MIXER, UNSPACED

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

# Sizes are in fifths of a word, as a character of a script without spaces counts as two.
_WORD_SIZE, _CHARACTER_SIZE = 5, 2
_LONG_RUN, _TELLING_ANYWHERE, _TELLING_AS_SENTENCE = (n * _WORD_SIZE for n in (10, 6, 3))

_GAP, _LETTER, _CHARACTER, _STOP, _NEWLINE = range(5)
_CLASSES = {
    _LETTER: r"[\p{L}\p{M}\p{N}]+",
    _CHARACTER: rf"(?V1)[[{UNSPACED}]&&\p{{L}}]+",
    _STOP: r"[\p{Sentence_Terminal}|•·<>]+",
    _NEWLINE: "\n",
}
_WORD = np.dtype(
    [
        ("key", np.uint64),  # Zero for the break that follows each line.
        ("size", np.int64),
        ("is_capital", np.bool_),
        ("follows_stop", np.bool_),
    ]
)
_FILTER_BITS = 24


class _Runs(NamedTuple):
    starts: Positions
    ends: Positions
    keys: Fingerprints


class _Words:
    """The words of some lines, in one array."""

    def __init__(self, lines: Sequence[str]) -> None:
        text = "".join([unicodedata.normalize("NFKC", line) + "\n" for line in lines])
        self.all = _scan(np.frombuffer(text.encode("utf-32-le"), np.uint32), *_tables())
        self.is_break = self.all["key"] == 0
        self.line = np.cumsum(self.is_break) - self.is_break
        self.offset = np.cumulative_sum(self.all["size"], include_initial=True)

    def size(self, runs: _Runs) -> Positions:
        return np.asarray(self.offset[runs.ends] - self.offset[runs.starts])

    def runs(self, starts: Positions, beginnings: Mask | None = None) -> Iterator[_Runs]:
        """The runs from `starts` of one word, two and so on, until they are long or the line ends.

        A run is given up if `beginnings` says that no wanted one begins so.
        """
        runs = _Runs(starts, starts, np.zeros(len(starts), np.uint64))
        while len(runs.starts):
            runs = _only(runs, ~self.is_break[runs.ends] & (self.size(runs) < _LONG_RUN))
            keys = (runs.keys + self.all["key"][runs.ends]) * MIXER
            runs = _Runs(runs.starts, runs.ends + 1, keys)
            if beginnings is not None:
                runs = _only(runs, beginnings[_slots(keys)])
            yield runs


class ScoredText:
    """Lines that must not be trained on."""

    def __init__(self, lines: Sequence[str]) -> None:
        words = _Words(lines)
        is_first = np.roll(words.is_break, 1)
        rest = words.offset[np.flatnonzero(words.is_break)][words.line] - words.offset[:-1]
        self.beginnings, wanted = np.zeros(1 << _FILTER_BITS, bool), []
        for runs in words.runs(np.flatnonzero(is_first | (rest >= _LONG_RUN))):
            self.beginnings[_slots(runs.keys)] = True
            wanted.append(_only(runs, words.is_break[runs.ends] | (words.size(runs) >= _LONG_RUN)))
        starts, _, self.keys = _joined(wanted)
        self.owners, self.count = words.line[starts], len(lines)
        self.cased_keys = self.keys + words.all["is_capital"][starts]

    def leaking(self, lines: Sequence[str]) -> Mask:
        """Which of `lines` leak some scored line."""
        words = _Words(lines)
        return np.bincount(words.line[self._leaks(words).starts], minlength=len(lines)) > 0

    def leaked_by(self, lines: Sequence[str]) -> Mask:
        """Which scored lines are leaked by any of `lines`."""
        is_found = is_among(self.keys, self._leaks(_Words(lines)).keys)
        return np.bincount(self.owners[is_found], minlength=self.count) > 0

    def _leaks(self, words: _Words) -> _Runs:
        found = _joined(list(words.runs(np.arange(len(words.all)), self.beginnings)))
        found = _only(found, is_among(found.keys, self.keys))
        size = words.size(found)
        is_edge = words.all["follows_stop"] | words.all["is_capital"] | words.is_break
        is_sentence = is_edge[found.starts] & is_edge[found.ends] & (size >= _TELLING_AS_SENTENCE)
        return _only(found, (size >= _TELLING_ANYWHERE) | is_sentence | self._tile(words, found))

    def _tile(self, words: _Words, found: _Runs) -> Mask:
        """The runs of those lines that are nothing but scored lines, however short, in a row."""
        is_tile = is_among(found.keys + words.all["is_capital"][found.starts], self.cased_keys)
        opened, closed = (np.bincount(at[is_tile], minlength=len(words.all)) for at in found[:2])
        is_bare = (np.cumsum(opened - closed) == 0) & ~words.is_break
        is_tiled = np.bincount(words.line, is_bare) == 0
        return np.asarray(is_tile & is_tiled[words.line[found.starts]])


def _only(runs: _Runs, mask: Mask) -> _Runs:
    return _Runs(runs.starts[mask], runs.ends[mask], runs.keys[mask])


def _joined(parts: list[_Runs]) -> _Runs:
    nothing = _Runs(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.uint64))
    return _Runs(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def _slots(keys: Fingerprints) -> Fingerprints:
    return keys >> np.uint64(64 - _FILTER_BITS)


@cache
def _tables() -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """The class and the lower case of each code point of the planes that hold scripts."""
    characters = "".join(map(chr, range(0x32400)))
    classes = np.full(len(characters), _GAP, np.uint8)
    for kind, pattern in _CLASSES.items():
        for match in regex.finditer(pattern, characters):
            classes[slice(*match.span())] = kind
    return classes, np.array([ord(c.casefold()[0]) for c in characters], np.uint32)


@njit(cache=True, nogil=True)
def _scan(
    codes: NDArray[np.uint32], classes: NDArray[np.uint8], lower: NDArray[np.uint32]
) -> NDArray[np.void]:
    words, count = np.zeros(len(codes), _WORD), 0
    previous, follows_stop = _GAP, True
    for code in codes:
        kind = classes[code] if code < len(classes) else _GAP
        if kind == _NEWLINE:
            count, follows_stop = count + 1, True
        elif kind == _STOP:
            follows_stop = True
        elif kind != _GAP:
            if kind == _CHARACTER or previous != _LETTER:
                new = words[count]
                new["size"] = _WORD_SIZE if kind == _LETTER else _CHARACTER_SIZE
                new["is_capital"] = lower[code] != code
                new["follows_stop"] = follows_stop
                count, follows_stop = count + 1, False
            key = (words[count - 1]["key"] ^ np.uint64(lower[code])) * MIXER
            words[count - 1]["key"] = key ^ (key >> np.uint64(29))
        previous = kind
    return words[:count]

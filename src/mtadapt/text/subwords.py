"""Byte-pair encoding that gives back exactly the text it was given.

A line is cut into words (letters, marks and digits) and the separators between them. A single
space between two words is left out, so a word has the same subwords wherever it stands.
subword-nmt learns the merges, and they apply as in its own command. Characters that it never
saw are spelled as bytes.
"""

import io
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, pairwise, repeat
from typing import Any, Self

from subword_nmt import learn_bpe

from mtadapt.config.stages import SubwordSettings
from mtadapt.text.words import WORD_CHARACTER, split_units

PAD, START, END, CAPITAL, UPPER, WORD_END, FIRST_BYTE = range(7)
FIRST_PIECE = FIRST_BYTE + 256

_FINAL = "</w>"  # subword-nmt's mark on the last piece of a unit.
_SPACE = "\N{LOWER ONE EIGHTH BLOCK}"  # Its files cannot hold a space, so this stands in.
_LONGEST_UNIT = 100  # Merging takes quadratic time, so longer units are merged in slices.
_CACHED_UNITS = 500_000

# Bytes that UTF-8 never uses carry the structure of a line while it is decoded.
_UNIT_END, _CAPITAL_MARK, _UPPER_MARK = b"\xff", b"\xfe", b"\xfd"


class _Cache(dict[str, str]):
    """Unlike with `functools.cache`, a hit costs no more than a dictionary's lookup."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def __missing__(self, key: str) -> str:
        if len(self) >= _CACHED_UNITS:
            self.clear()
        return self.setdefault(key, self.function(key))


class Subwords:
    def __init__(self, merges: list[tuple[str, str]], pieces: list[str], fold_case: bool) -> None:
        self.merges = merges
        self.pieces = pieces
        self.fold_case = fold_case
        self._ranks = {pair: rank for rank, pair in reversed(list(enumerate(merges)))}
        self._ids = {piece: FIRST_PIECE + index for index, piece in enumerate(pieces)}
        self._cache = _Cache(self._encode_unit)
        self._spellings = [b"", b"", b"", _CAPITAL_MARK, _UPPER_MARK, _UNIT_END]
        self._spellings += [bytes([byte]) for byte in range(256)]
        self._spellings += [_spell(piece) for piece in pieces]

    def __len__(self) -> int:
        return FIRST_PIECE + len(self.pieces)

    @classmethod
    def learn(cls, lines: Iterable[str], settings: SubwordSettings) -> Self:
        counts: Counter[str] = Counter()
        for unit, count in Counter(chain.from_iterable(map(split_units, lines))).items():
            unit = _fold(unit)[1] if settings.fold_case else unit
            if len(unit) <= _LONGEST_UNIT and _is_mergeable(unit):
                counts[unit.replace(" ", _SPACE)] += count
        merges = _learn_merges(counts, settings.merges)
        characters = {character for unit in counts for character in unit[:-1]}
        characters |= {unit[-1] + _FINAL for unit in counts}
        pieces = dict.fromkeys([*sorted(characters), *(left + right for left, right in merges)])
        return cls(merges, list(pieces), settings.fold_case)

    def stored(self) -> dict[str, Any]:
        return {"fold_case": self.fold_case, "merges": self.merges, "pieces": self.pieces}

    def knows(self, character: str) -> bool:
        forms = (character, character.lower()) if self.fold_case else (character,)
        return any(form in self._ids or form + _FINAL in self._ids for form in forms)

    def encode(self, line: str) -> list[int]:
        return list(map(ord, self.encode_packed(line)))

    def encode_packed(self, line: str) -> str:
        return "".join(map(self._cache.__getitem__, split_units(line)))

    def decode(self, ids: Iterable[int]) -> str:
        line = ""
        for spelling in b"".join([self._spellings[id_] for id_ in ids]).split(_UNIT_END):
            unit = spelling.decode(errors="ignore")
            if spelling.startswith(_CAPITAL_MARK):
                unit = unit.capitalize()
            elif spelling.startswith(_UPPER_MARK):
                unit = unit.upper()
            both_words = WORD_CHARACTER.match(line[-1:]) and WORD_CHARACTER.match(unit)
            line += f" {unit}" if both_words else unit
        return line

    def segment(self, unit: str) -> list[str]:
        """The pieces into which subword-nmt cuts a unit."""
        unit = unit.replace(" ", _SPACE)
        if len(unit) > _LONGEST_UNIT:
            starts = range(0, len(unit), _LONGEST_UNIT)
            return [piece for at in starts for piece in self.segment(unit[at : at + _LONGEST_UNIT])]
        pieces, rank_of, never = [*unit[:-1], unit[-1] + _FINAL], self._ranks.get, len(self.merges)
        ranks = [*map(rank_of, pairwise(pieces), repeat(never)), never]  # Of each with the next.
        while (best := min(ranks)) < never:
            while best in ranks:
                at = ranks.index(best)
                merged = pieces[at] = pieces[at] + pieces.pop(at + 1)
                del ranks[at]
                if at:
                    ranks[at - 1] = rank_of((pieces[at - 1], merged), never)
                if at + 1 < len(pieces):
                    ranks[at] = rank_of((merged, pieces[at + 1]), never)
        pieces[-1] = pieces[-1].removesuffix(_FINAL)
        return pieces

    def _encode_unit(self, unit: str) -> str:
        ids, folded = _fold(unit) if self.fold_case else ([], unit)
        if _SPACE in folded:
            ids += [*byte_ids(folded), WORD_END]
        else:
            *inner, last = self.segment(folded)
            for piece in inner:
                ids += self._inner_ids(piece)
            final = self._ids.get(last + _FINAL)
            ids += [final] if final else [*self._inner_ids(last), WORD_END]
        return "".join(map(chr, ids))

    def _inner_ids(self, piece: str) -> list[int]:
        return [self._ids[piece]] if piece in self._ids else byte_ids(piece.replace(_SPACE, " "))


def _fold(unit: str) -> tuple[list[int], str]:
    """A case mark and the lower-case unit, where the mark restores the unit exactly."""
    lower = unit.lower()
    if lower != unit:
        if lower.capitalize() == unit:
            return [CAPITAL], lower
        if lower.upper() == unit:
            return [UPPER], lower
    return [], unit


def _is_mergeable(unit: str) -> bool:
    # subword-nmt finds pairs with a pattern that takes any white space for a boundary.
    return not any(c == _SPACE or (c.isspace() and c != " ") for c in unit)


def _learn_merges(counts: Counter[str], limit: int) -> list[tuple[str, str]]:
    if all(len(unit) == 1 for unit in counts):
        return []
    codes = io.StringIO()
    dictionary = (f"{unit} {count}" for unit, count in counts.items())
    learn_bpe.learn_bpe(dictionary, codes, limit, is_dict=True)
    pairs = (line.split(" ") for line in codes.getvalue().split("\n")[1:-1])
    return [(left, right) for left, right in pairs]


def byte_ids(text: str) -> list[int]:
    return [FIRST_BYTE + byte for byte in text.encode()]


def _spell(piece: str) -> bytes:
    text = piece.removesuffix(_FINAL).replace(_SPACE, " ").encode()
    return text + _UNIT_END if piece.endswith(_FINAL) else text

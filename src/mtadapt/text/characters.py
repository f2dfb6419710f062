"""Text as single characters, the space among them. Rare ones are spelled as bytes."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any, Self

from mtadapt.text.subwords import FIRST_BYTE, FIRST_PIECE, byte_ids

_MOST_CHARACTERS = 300


class Characters:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._ids = {c: chr(FIRST_PIECE + index) for index, c in enumerate(characters)}
        self._spellings = [b""] * FIRST_BYTE + [bytes([byte]) for byte in range(256)]
        self._spellings += map(str.encode, characters)

    def __len__(self) -> int:
        return len(self._spellings)

    @classmethod
    def learn(cls, lines: Iterable[str]) -> Self:
        common = Counter(chain.from_iterable(lines)).most_common(_MOST_CHARACTERS)
        return cls("".join(character for character, _ in common))

    def stored(self) -> dict[str, Any]:
        return {"characters": self.characters}

    def knows(self, character: str) -> bool:
        return character in self._ids

    def encode_packed(self, line: str) -> str:
        return "".join([self._ids.get(c) or "".join(map(chr, byte_ids(c))) for c in line])

    def decode(self, ids: Iterable[int]) -> str:
        return b"".join([self._spellings[id_] for id_ in ids]).decode(errors="ignore")

"""How a network reads its source and writes its target."""

import json
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from mtadapt.base.lines import Bitext, create, read_lines
from mtadapt.config.stages import SubwordSettings
from mtadapt.text.characters import Characters
from mtadapt.text.subwords import Subwords

Codec = Subwords | Characters


class Vocabulary(NamedTuple):
    """A joint vocabulary has the same object on both sides."""

    source: Codec
    target: Codec

    @classmethod
    def learn(cls, corpus: Bitext, settings: SubwordSettings) -> Self:
        source, target = map(read_lines, corpus)
        if settings.target == "joint":
            joint = Subwords.learn(chain(source, target), settings)
            return cls(joint, joint)
        if settings.target == "characters":
            return cls(Subwords.learn(source, settings), Characters.learn(target))
        return cls(Subwords.learn(source, settings), Subwords.learn(target, settings))

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_bytes())
        if "target" in stored:
            return cls(_restore(stored["source"]), _restore(stored["target"]))
        joint = _restore(stored)
        return cls(joint, joint)

    @property
    def sizes(self) -> tuple[int, ...]:
        """That of the target, then that of the source if it has its own."""
        return (len(self.target),) + (() if self.source is self.target else (len(self.source),))

    def stored(self) -> dict[str, Any]:
        if self.source is self.target:
            return self.source.stored()
        return {"source": self.source.stored(), "target": self.target.stored()}

    def save(self, path: Path) -> None:
        with create(path) as file:
            json.dump(self.stored(), file, ensure_ascii=False)


def learn_vocabulary(corpus: Bitext, settings: SubwordSettings, subwords: Path) -> None:
    Vocabulary.learn(corpus, settings).save(subwords)


def _restore(stored: dict[str, Any]) -> Codec:
    if "characters" in stored:
        return Characters(stored["characters"])
    return Subwords(list(map(tuple, stored["merges"])), stored["pieces"], stored["fold_case"])

"""Translate text with stored models."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch

from mtadapt.config.stages import SearchSettings
from mtadapt.corpus.lines import count_lines, create, normalise, read_lines
from mtadapt.errors import InputError
from mtadapt.neural.batches import group_by_length
from mtadapt.neural.hardware import Hardware
from mtadapt.neural.model import Model
from mtadapt.neural.search import beam_search
from mtadapt.progress import Progress
from mtadapt.text.tokens import Sentences
from mtadapt.translation import translate_in_blocks

log = logging.getLogger(__name__)

# Longer lines are translated in parts, as attention costs the square of the length.
MAX_CHARACTERS = 600
_BREAKS = [re.compile(pattern) for pattern in (r".*(?:[.!?] |[。！？])", r".* ", r".*")]

_SOURCE_TOKENS_PER_BATCH = {"cpu": 1500, "cuda": 30_000}
_MOST_SENTENCES = {"cpu": 96, "cuda": 1024}


class NeuralTranslator:
    """One model, or an ensemble. It takes over the models' networks."""

    def __init__(
        self,
        models: Sequence[Model],
        search: SearchSettings | None = None,
        hardware: Hardware | None = None,
    ) -> None:
        self.subwords = models[0].subwords
        if any(model.subwords.pieces != self.subwords.pieces for model in models):
            raise InputError("The models of an ensemble must share their subwords.")
        self.search = search or models[0].search
        self.hardware = hardware or Hardware.best()
        self.networks = [
            model.network.eval().to(self.hardware.device, self.hardware.dtype) for model in models
        ]

    @classmethod
    def load(cls, *folders: Path | str, search: SearchSettings | None = None) -> Self:
        return cls([Model.load(Path(folder)) for folder in folders], search)

    def translate(self, lines: Sequence[str]) -> list[str]:
        parts = [split_long_line(normalise(line)) for line in lines]
        translations = self._translate_distinct(list(dict.fromkeys(p for ps in parts for p in ps)))
        return [normalise(" ".join(translations[part] for part in line)) for line in parts]

    def _translate_distinct(self, lines: list[str]) -> dict[str, str]:
        device = self.hardware.device
        sentences = Sentences.encode(lines, self.subwords)
        budget = _SOURCE_TOKENS_PER_BATCH[device.type]
        costs = sentences.lengths.clip(min=budget // _MOST_SENTENCES[device.type])
        translations = {}
        for rows in group_by_length(costs, budget):
            source = torch.from_numpy(sentences.padded(rows)).to(device)
            outputs = beam_search(self.networks, source, self.search)
            for row, ids in zip(rows, outputs, strict=True):
                translations[lines[row]] = self.subwords.decode(ids)
        return translations


def split_long_line(line: str) -> list[str]:
    """Parts of at most MAX_CHARACTERS, cut after a sentence if possible, or else after a word."""
    parts = []
    start = 0
    while len(line) - start > MAX_CHARACTERS:
        matches = (pattern.match(line, start, start + MAX_CHARACTERS) for pattern in _BREAKS)
        part = next(match[0] for match in matches if match)
        parts.append(part.strip())
        start += len(part)
    return list(filter(None, [*parts, line[start:].strip()]))


def translate_file(
    *, models: list[Path], source: Path, search: SearchSettings, translation: Path
) -> None:
    translator = NeuralTranslator.load(*models, search=search)
    log.info("Translating on %s", translator.hardware)
    progress = Progress("lines", count_lines(source))
    with create(translation) as file:
        for block in translate_in_blocks(translator, read_lines(source)):
            file.writelines(f"{line}\n" for line in block)
            progress.advance(len(block))

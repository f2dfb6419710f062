"""Translate text with stored models."""

import copy
import logging
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from mtadapt.config.stages import SearchSettings
from mtadapt.corpus.lines import count_lines, create, normalise, read_lines
from mtadapt.errors import InputError
from mtadapt.neural.batches import group_by_length
from mtadapt.neural.hardware import Hardware
from mtadapt.neural.int8 import quantise
from mtadapt.neural.model import Model
from mtadapt.neural.network import Network
from mtadapt.neural.search import beam_search
from mtadapt.progress import Progress
from mtadapt.text.tokens import Sentences
from mtadapt.translation import translate_in_blocks

log = logging.getLogger(__name__)

# Longer lines are translated in parts, as attention costs the square of the length.
MAX_CHARACTERS = 600
_BREAKS = [re.compile(pattern) for pattern in (r".*(?:[.!?] |[。！？])", r".* ", r".*")]

# A batch's limits.
_SOURCE_TOKENS = {"cpu": 1500, "cuda": 30_000}
_LOGITS = {"cpu": 12_000_000, "cuda": 200_000_000}
_MOST_WORKERS = 8  # They take turns at the interpreter between operations.


class NeuralTranslator:
    """One model, or an ensemble."""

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
        self.networks = [self._prepare(model.network) for model in models]

    @classmethod
    def load(cls, *folders: Path | str, search: SearchSettings | None = None) -> Self:
        return cls([Model.load(Path(folder)) for folder in folders], search)

    def translate(self, lines: Sequence[str]) -> list[str]:
        parts = [split_long_line(normalise(line)) for line in lines]
        translations = self._translate_distinct(list(dict.fromkeys(p for ps in parts for p in ps)))
        return [normalise(" ".join(translations[part] for part in line)) for line in parts]

    def _prepare(self, network: Network) -> Network:
        network = copy.deepcopy(network).eval().requires_grad_(False)
        is_int8 = self.hardware.int8_search
        network.to(self.hardware.device, torch.float32 if is_int8 else self.hardware.dtype)
        network.tabulate()
        if is_int8:
            quantise(network)
        return network

    def _translate_distinct(self, lines: list[str]) -> dict[str, str]:
        sentences = Sentences.encode(lines, self.subwords)
        device = self.hardware.device.type
        budget = _SOURCE_TOKENS[device]
        least_cost = budget * self.search.beam_size * len(self.subwords) // _LOGITS[device]
        groups = group_by_length(sentences.lengths.clip(min=least_cost), budget)
        batches = self.search_batches([sentences.padded(rows) for rows in groups])
        return {
            lines[row]: self.subwords.decode(ids)
            for rows, outputs in zip(groups, batches, strict=True)
            for row, ids in zip(rows, outputs, strict=True)
        }

    def search_batches(self, batches: Sequence[NDArray[np.int64]]) -> list[list[list[int]]]:
        """The output ids for each padded batch of source ids."""

        def search(batch: NDArray[np.int64]) -> list[list[int]]:
            source = torch.from_numpy(batch).to(self.hardware.device)
            return beam_search(self.networks, source, self.search)

        threads = torch.get_num_threads()
        workers = min(threads, len(batches), _MOST_WORKERS)
        if workers <= 1 or self.hardware.device.type != "cpu":
            return [search(batch) for batch in batches]
        # A step's operations are too small to split well, so cores take a batch each.
        pool = ThreadPoolExecutor(workers, "search", torch.set_num_threads, (threads // workers,))
        try:
            return list(pool.map(search, batches))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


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

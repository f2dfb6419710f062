"""Translate text with stored models."""

import copy
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray

from mtadapt.base.errors import InputError
from mtadapt.config.stages import SearchSettings
from mtadapt.models.interface import Hypothesis, Translator, distinct
from mtadapt.models.neural.batches import group_by_length
from mtadapt.models.neural.hardware import Hardware, is_out_of_memory
from mtadapt.models.neural.int8 import quantise
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.network import Network
from mtadapt.models.neural.search import Ended, beam_search
from mtadapt.text.characters import Characters
from mtadapt.text.tokens import Sentences

log = logging.getLogger(__name__)

# A batch's limits.
_SOURCE_TOKENS = {"cpu": 1500, "cuda": 30_000}
_LOGITS = {"cpu": 12_000_000, "cuda": 200_000_000}
_LETTERS_PER_KNOWN_PIECE = 5
_MOST_WORKERS = 8  # They take turns at the interpreter between operations.


class NeuralTranslator(Translator):
    """One model, or an ensemble."""

    def __init__(
        self,
        models: Sequence[NeuralModel],
        search: SearchSettings | None = None,
        hardware: Hardware | None = None,
    ) -> None:
        self.vocabulary, self.languages = models[0].vocabulary, models[0].languages
        if any(model.vocabulary.stored() != self.vocabulary.stored() for model in models):
            raise InputError("The models of an ensemble must share their subwords.")
        self.search = search or models[0].search
        self.hardware = hardware or Hardware.best()
        self.networks = [self._prepare(model.network) for model in models]
        log.info("Translating on %s", self.hardware)

    def _prepare(self, network: Network) -> Network:
        network = copy.deepcopy(network).eval().requires_grad_(False)
        is_int8 = self.hardware.int8_search
        network.to(self.hardware.device, torch.float32 if is_int8 else self.hardware.dtype)
        network.tabulate()
        if is_int8:
            quantise(network)
        return network

    def knows(self, character: str) -> bool:
        return self.vocabulary.source.knows(character)

    def knows_word(self, word: str) -> bool:
        """A word that was rare in training is spelled in many short pieces."""
        pieces = len(self.vocabulary.source.encode_packed(word.lower()))
        return pieces <= 1 + len(word) // _LETTERS_PER_KNOWN_PIECE

    def propose(self, sentences: Sequence[str], count: int) -> list[list[Hypothesis]]:
        source, target = self.vocabulary
        encoded = Sentences.encode(list(sentences), source)
        device = self.hardware.device.type
        budget = _SOURCE_TOKENS[device]
        least_cost = budget * self.search.beam_size * len(target) // _LOGITS[device]
        groups = group_by_length(encoded.lengths.clip(min=least_cost), budget)
        in_characters = isinstance(target, Characters)
        lengths = np.array(list(map(len, sentences))) if in_characters else encoded.lengths - 1
        batches = [(encoded.padded(rows), lengths[rows]) for rows in groups]
        found = dict(zip(chain(*groups), chain(*self.search_batches(batches)), strict=True))
        return [
            distinct(list(map(self._spell, found[row][:count])), count)
            for row in range(len(sentences))
        ]

    def _spell(self, ended: Ended) -> Hypothesis:
        fluency = ended.log_probability / (len(ended.ids) + 1)
        text = self.vocabulary.target.decode(ended.ids)
        return Hypothesis(text, ended.score, {"mean_log_probability": fluency})

    def search_batches(
        self, batches: Sequence[Sequence[NDArray[np.int64]]]
    ) -> list[list[list[Ended]]]:
        """What ended for each batch: padded source ids, and the lengths that limit output."""

        def search(batch: Sequence[NDArray[np.int64]]) -> list[list[Ended]]:
            source, lengths = (torch.from_numpy(a).to(self.hardware.device) for a in batch)
            try:
                return beam_search(self.networks, source, self.search, lengths)
            except RuntimeError as error:
                if not is_out_of_memory(error) or len(source) == 1:
                    raise
            half = len(source) // 2
            return search([a[:half] for a in batch]) + search([a[half:] for a in batch])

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

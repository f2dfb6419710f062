"""Translate text with stored models."""

import copy
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mtadapt.base.errors import InputError
from mtadapt.config.stages import SearchSettings
from mtadapt.models.interface import Hypothesis, Translator, distinct
from mtadapt.models.neural.batches import group_by_length
from mtadapt.models.neural.hardware import Hardware, is_out_of_memory
from mtadapt.models.neural.int8 import quantise
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.network import Network
from mtadapt.models.neural.scoring import log_probabilities
from mtadapt.models.neural.search import Ended, beam_search
from mtadapt.text.characters import Characters
from mtadapt.text.subwords import END
from mtadapt.text.tokens import Sentences

log = logging.getLogger(__name__)

T = TypeVar("T")
_Batch = Sequence[NDArray[np.int64]]

# A batch's limits.
_SOURCE_TOKENS = {"cpu": 1500, "cuda": 30_000}
_LOGITS = {"cpu": 12_000_000, "cuda": 200_000_000}
_LISTED_PER_PREFIX = 2  # About so many translations to be scored share each prefix.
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
        groups = self._group(encoded, self.search.beam_size)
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

    def score(self, sentences: Sequence[str], translations: Sequence[str]) -> list[float]:
        source, target = self.vocabulary
        packed = list(map(target.encode_packed, translations))
        wanted: dict[str, set[str]] = defaultdict(set)
        for sentence, ids in zip(sentences, packed, strict=True):
            wanted[sentence].add(ids)
        lines, lists = list(wanted), list(map(sorted, wanted.values()))
        encoded = Sentences.encode(lines, source)
        groups = self._group(encoded, max(map(len, lists), default=0) // _LISTED_PER_PREFIX + 1)
        batches = [(encoded.padded(rows), _padded([lists[row] for row in rows])) for rows in groups]
        totals = self._run(
            lambda *batch: log_probabilities(self.networks, *batch).tolist(), batches
        )
        found = {
            (lines[row], ids): total
            for row, row_totals in zip(chain(*groups), chain(*totals), strict=True)
            for ids, total in zip(lists[row], row_totals, strict=False)
        }
        return [found[pair] for pair in zip(sentences, packed, strict=True)]

    def search_batches(self, batches: Sequence[_Batch]) -> list[list[list[Ended]]]:
        """What ended for each batch: padded source ids, and the lengths that limit output."""
        return self._run(
            lambda source, lengths: beam_search(self.networks, source, self.search, lengths),
            batches,
        )

    def _group(self, encoded: Sentences, width: int) -> list[NDArray[np.intp]]:
        """Batches for `width` hypotheses a sentence."""
        device = self.hardware.device.type
        budget = _SOURCE_TOKENS[device]
        least_cost = budget * width * len(self.vocabulary.target) // _LOGITS[device]
        return group_by_length(encoded.lengths.clip(min=least_cost), budget)

    def _run(
        self, work: Callable[[Tensor, Tensor], list[T]], batches: Sequence[_Batch]
    ) -> list[list[T]]:
        """`work` gives a result for each row. A batch that does not fit in memory is halved."""

        def run(batch: _Batch) -> list[T]:
            try:
                return work(*(torch.from_numpy(a).to(self.hardware.device) for a in batch))
            except RuntimeError as error:
                if not is_out_of_memory(error) or len(batch[0]) == 1:
                    raise
            half = len(batch[0]) // 2
            return run([a[:half] for a in batch]) + run([a[half:] for a in batch])

        threads = torch.get_num_threads()
        workers = min(threads, len(batches), _MOST_WORKERS)
        if workers <= 1 or self.hardware.device.type != "cpu":
            return list(map(run, batches))
        # A step's operations are too small to split well, so cores take a batch each.
        pool = ThreadPoolExecutor(workers, "search", torch.set_num_threads, (threads // workers,))
        try:
            return list(pool.map(run, batches))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


def _padded(lists: list[list[str]]) -> NDArray[np.int64]:
    """Packed translations as [sentence, translation, position], each closed by END and PAD."""
    width, length = max(map(len, lists)), max(map(len, chain(*lists))) + 2
    rows = [[ids + chr(END) for ids in each] + [""] * (width - len(each)) for each in lists]
    # NumPy pads strings with zeros, which is PAD.
    return np.array(rows, f"U{length}")[..., None].view(np.int32).astype(np.int64)

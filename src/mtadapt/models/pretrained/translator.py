"""Translate with a pretrained model, on CTranslate2."""

import logging
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import torch

from mtadapt.base.parallel import job_cores
from mtadapt.config.stages import SearchSettings
from mtadapt.models.folder import reading_model
from mtadapt.models.interface import Hypothesis, Translator, distinct
from mtadapt.models.neural.batches import group_by_length
from mtadapt.models.neural.search import output_limits
from mtadapt.models.pretrained.model import CTRANSLATE2, TRANSFORMERS, Settings
from mtadapt.models.pretrained.tokeniser import Tokenisers

log = logging.getLogger(__name__)

_SOURCE_TOKENS = {"cpu": 600, "cuda": 8000}  # In a batch.
_MOST_TOKENS = 512  # Marian has no positions beyond these.
_MOST_WORKERS = 8


class PretrainedTranslator(Translator):
    def __init__(self, folder: Path, search: SearchSettings | None = None) -> None:
        settings = Settings.load(folder)
        self.languages, self.search = settings.languages, search or settings.search
        device = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
        # A step's operations are too small to split well, so cores take a batch each.
        workers = min(job_cores(), _MOST_WORKERS) if device == "cpu" else 1
        with reading_model(folder):
            self.vocabulary = Tokenisers.load(folder / TRANSFORMERS, settings.prefix)
            self.engine = ctranslate2.Translator(
                str(folder / CTRANSLATE2),
                device,
                inter_threads=workers,
                intra_threads=job_cores() // workers,
            )
        log.info("Translating on %s with CTranslate2, CPU threads: %d", device, job_cores())

    def knows(self, character: str) -> bool:
        return self.vocabulary.source.knows(character)

    def propose(self, sentences: Sequence[str], count: int) -> list[list[Hypothesis]]:
        sources = list(map(self.vocabulary.source.tokens, sentences))
        lengths = np.array(list(map(len, sources)), np.intp)
        limits = output_limits(torch.from_numpy(lengths - 1), self.search).clamp_max(_MOST_TOKENS)
        groups = group_by_length(lengths, _SOURCE_TOKENS[self.engine.device])
        batches = [
            self.engine.translate_batch(
                [sources[row] for row in rows],
                beam_size=self.search.beam_size,
                length_penalty=self.search.length_penalty,
                max_input_length=0,
                max_decoding_length=int(limits[rows].max()),
                num_hypotheses=min(count, self.search.beam_size),
                return_scores=True,
                disable_unk=True,
                asynchronous=True,
            )
            for rows in groups
        ]
        found = dict(zip(chain(*groups), chain(*batches), strict=True))
        return [
            distinct(self._spell(found[row].result(), limit), count)
            for row, limit in enumerate(limits.tolist())
        ]

    def score(self, sentences: Sequence[str], translations: Sequence[str]) -> list[float]:
        source, target = self.vocabulary
        results = self.engine.score_batch(
            list(map(source.tokens, sentences)),
            [target.tokens(line)[:-1] for line in translations],  # It adds the closing token.
            max_batch_size=_SOURCE_TOKENS[self.engine.device],
            batch_type="tokens",
            max_input_length=_MOST_TOKENS,
        )
        return [sum(result.log_probs) for result in results]

    def _spell(self, result: Any, limit: int) -> list[Hypothesis]:
        hypotheses = []
        for tokens, score in zip(result.hypotheses, result.scores, strict=True):
            mean = score * (len(tokens) + 1) ** (self.search.length_penalty - 1)
            text = self.vocabulary.target.decode(tokens[:limit])
            hypotheses.append(Hypothesis(text, score, {"mean_log_probability": mean}))
        return hypotheses

"""Translate with a pretrained model, on CTranslate2."""

import logging
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import ctranslate2
import numpy as np
import torch

from mtadapt.config.stages import SearchSettings
from mtadapt.corpus.parallel import job_cores
from mtadapt.neural.batches import group_by_length
from mtadapt.neural.search import output_limits
from mtadapt.pretrained.model import CTRANSLATE2, TRANSFORMERS, Settings
from mtadapt.pretrained.tokeniser import Tokenisers
from mtadapt.storage import reading_model
from mtadapt.translation import translate_in_parts

log = logging.getLogger(__name__)

_SOURCE_TOKENS = {"cpu": 600, "cuda": 8000}  # In a batch.
_MOST_TOKENS = 512  # Marian has no positions beyond these.
_MOST_WORKERS = 8


class PretrainedTranslator:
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

    def translate(self, lines: Sequence[str]) -> list[str]:
        return translate_in_parts(lines, self._search)

    def _search(self, lines: list[str]) -> list[str]:
        source, target = self.vocabulary
        sentences = list(map(source.tokens, lines))
        lengths = np.array(list(map(len, sentences)), np.intp)
        limits = output_limits(torch.from_numpy(lengths - 1), self.search).clamp_max(_MOST_TOKENS)
        groups = group_by_length(lengths, _SOURCE_TOKENS[self.engine.device])
        batches = [
            self.engine.translate_batch(
                [sentences[row] for row in rows],
                beam_size=self.search.beam_size,
                length_penalty=self.search.length_penalty,
                max_input_length=0,
                max_decoding_length=int(limits[rows].max()),
                disable_unk=True,
                asynchronous=True,
            )
            for rows in groups
        ]
        found = dict(zip(chain(*groups), chain(*batches), strict=True))
        return [
            target.decode(found[row].result().hypotheses[0][:limit])
            for row, limit in enumerate(limits.tolist())
        ]

"""Translate with a pretrained model, on CTranslate2."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import ctranslate2

from mtadapt.base.parallel import job_cores
from mtadapt.base.progress import Progress
from mtadapt.config.stages import SearchSettings
from mtadapt.models.folder import reading_model
from mtadapt.models.interface import Hypothesis, Translator, distinct
from mtadapt.models.pretrained.settings import CTRANSLATE2, Settings
from mtadapt.models.pretrained.tokeniser import Tokenisers

log = logging.getLogger(__name__)

_BATCH_TOKENS = {"cpu": 600, "cuda": 8000}
_MOST_WORKERS = 8
_FLUENCY = "mean_log_probability"


class PretrainedTranslator(Translator):
    def __init__(self, folder: Path, search: SearchSettings | None = None) -> None:
        settings = Settings.load(folder)
        self.languages, self.search = settings.languages, search or settings.search
        with reading_model(folder):
            self.source, self.target = Tokenisers.load(folder, settings)
            self.engine = _on_gpu(folder / CTRANSLATE2) or _on_cpu(folder / CTRANSLATE2)
        device = self.engine.device
        self._batching = {"max_batch_size": _BATCH_TOKENS[device], "batch_type": "tokens"}
        log.info("Translating on %s with CTranslate2, CPU threads: %d", device, job_cores())

    def knows(self, character: str) -> bool:
        return self.source.knows(character)

    def propose(self, sentences: Sequence[str], count: int) -> list[list[Hypothesis]]:
        sources = list(map(self.source.tokens, sentences))
        searches = self._start_searches(sources, count)
        proposals, progress = {}, Progress("sentences", len(sentences))
        for row, search in searches.items():
            proposals[row] = distinct(self._spell(search.result(), sources[row]), count)
            progress.advance()
        return [proposals.get(row) or [self._in_halves(s)] for row, s in enumerate(sentences)]

    def score(self, sentences: Sequence[str], translations: Sequence[str]) -> list[float]:
        results = self.engine.score_batch(
            list(map(self.source.tokens, sentences)),
            [self.target.tokens(line)[:-1] for line in translations],  # It adds the closing token.
            max_input_length=self.source.positions,
            **self._batching,
        )
        return [sum(result.log_probs[len(self.target.opening) :]) for result in results]

    def _start_searches(self, sources: list[list[str]], count: int) -> dict[int, Any]:
        """By row, for those that the model has positions for."""
        groups = defaultdict(list)  # A call has one length limit, so it takes like lengths.
        for row, tokens in enumerate(sources):
            if len(tokens) <= self.source.positions:
                groups[len(tokens).bit_length()].append(row)
        searches: dict[int, Any] = {}
        for _, rows in sorted(groups.items(), reverse=True):
            started = self.engine.translate_batch(
                [sources[row] for row in rows],
                [self.target.opening] * len(rows) if self.target.opening else None,
                beam_size=self.search.beam_size,
                length_penalty=self.search.length_penalty,
                num_hypotheses=min(count, self.search.beam_size),
                min_decoding_length=len(self.target.opening) + 1,
                max_decoding_length=max(self._limit(sources[row]) for row in rows),
                disable_unk=True,
                return_scores=True,
                return_end_token=True,
                asynchronous=True,
                **self._batching,
            )
            searches.update(zip(rows, started, strict=True))
        return searches

    def _limit(self, source: list[str]) -> int:
        limit = math.ceil((len(source) - 1) * self.search.length_limit) + self.search.length_slack
        return min(limit, self.target.positions)

    def _spell(self, result: Any, source: list[str]) -> list[Hypothesis]:
        hypotheses, given = [], len(self.target.opening)
        for tokens, score in zip(result.hypotheses, result.scores, strict=True):
            log_probability = score * len(tokens) ** self.search.length_penalty
            text = self.target.decode(tokens[given : self._limit(source)])
            signals = {_FLUENCY: log_probability / (len(tokens) - given)}
            hypotheses.append(Hypothesis(text, score, signals))
        return hypotheses

    def _in_halves(self, sentence: str) -> Hypothesis:
        middle = len(sentence) // 2
        cut = sentence.rfind(" ", middle // 2, middle) + 1 or middle
        halves = [best for (best,) in self.propose([sentence[:cut], sentence[cut:]], 1)]
        return Hypothesis(
            " ".join(half.text for half in halves),
            fmean(half.score for half in halves),
            {_FLUENCY: fmean(half.signals[_FLUENCY] for half in halves)},
        )


def _on_gpu(folder: Path) -> Any:
    """None without a GPU that works. CTranslate2 looks for cuBLAS only when it first translates,
    and may want another version of CUDA than PyTorch brought."""
    if not ctranslate2.get_cuda_device_count():
        return None
    try:
        engine = ctranslate2.Translator(str(folder), "cuda")
        engine.translate_batch([["</s>"]], max_decoding_length=1)
    except RuntimeError as error:
        log.warning("Translating on the CPU, as CTranslate2 cannot use the GPU: %s", error)
        return None
    return engine


def _on_cpu(folder: Path) -> Any:
    # A step's operations are too small to split well, so cores take a batch each.
    workers = min(job_cores(), _MOST_WORKERS)
    return ctranslate2.Translator(
        str(folder), "cpu", inter_threads=workers, intra_threads=job_cores() // workers
    )

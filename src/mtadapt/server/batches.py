"""Requests that arrive together are translated together, in a thread of their own."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from mtadapt.base.lines import in_blocks
from mtadapt.text.translation import Translation

# A long request goes in blocks, so that a short one need not wait for all of it.
_BLOCK_TEXTS, _BATCH_TEXTS = 50, 200
# Clients who were just answered tend to ask again, and a fuller batch repays a short wait.
_PATIENCE, _MOST_SECONDS_WAITED = 0.25, 0.02


class _Job(NamedTuple):
    texts: list[str]
    result: Future[list[Translation]]


class Batcher:
    def __init__(self, translate: Callable[[list[str]], list[Translation]]) -> None:
        self._translate = translate
        self._jobs = SimpleQueue[_Job]()
        Thread(target=self._work, name="batches", daemon=True).start()

    async def translate(self, texts: Sequence[str]) -> list[Translation]:
        translations = []
        for block in in_blocks(texts, _BLOCK_TEXTS):
            self._jobs.put(job := _Job(block, Future()))
            translations += await asyncio.wrap_future(job.result)
        return translations

    def _work(self) -> None:
        clients, deadline = 0, 0.0
        while True:
            batch = self._gather(clients, deadline)
            started = time.monotonic()
            outcomes = self._outcomes(batch)
            clients, now = len(batch) + self._jobs.qsize(), time.monotonic()
            deadline = now + min(_PATIENCE * (now - started), _MOST_SECONDS_WAITED)
            for job, outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, Exception):
                    job.result.set_exception(outcome)
                else:
                    job.result.set_result(outcome)

    def _gather(self, clients: int, deadline: float) -> list[_Job]:
        """The jobs that are waiting, and any that come by `deadline` to make up `clients`."""
        batch = [self._jobs.get()]
        with suppress(Empty):
            while sum(len(job.texts) for job in batch) < _BATCH_TEXTS:
                left = deadline - time.monotonic() if len(batch) < clients else 0
                batch.append(self._jobs.get(timeout=max(0, left)))
        return [job for job in batch if job.result.set_running_or_notify_cancel()]

    def _outcomes(self, batch: list[_Job]) -> list[list[Translation] | Exception]:
        """One request's failure is not another's."""
        try:
            done = iter(self._translate([text for job in batch for text in job.texts]))
        except Exception as error:
            return [error] if len(batch) == 1 else [self._outcomes([job])[0] for job in batch]
        return [[next(done) for _ in job.texts] for job in batch]

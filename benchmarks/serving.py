"""Measure `mtadapt serve`: python -m benchmarks.serving MODEL SOURCE_LINES TRANSLATIONS

It teaches a copy of the model, so the model itself is left as it is.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import local

import psutil

from benchmarks.measurement import Measurement, seconds, timed
from mtadapt.base.files import copy
from mtadapt.base.lines import Pair, in_blocks
from mtadapt.formats.files import read_text
from mtadapt.loading import load_translator
from mtadapt.text.faults import has_same_syntax

CLIENTS = 16
SAMPLES = 200
REQUESTS_PER_CORRECTION = 100


class Client:
    """Each thread keeps a connection open. It is plain, as it shares the server's cores."""

    def __init__(self, port: int, languages: dict[str, str]) -> None:
        self.port, self.languages, self._own = port, languages, local()

    def post(self, path: str, **fields: str) -> bool:
        """Whether it succeeded."""
        if not hasattr(self._own, "connection"):
            self._own.connection = HTTPConnection("127.0.0.1", self.port)
        body = json.dumps(self.languages | fields).encode()
        self._own.connection.request("POST", path, body, {"Content-Type": "application/json"})
        with self._own.connection.getresponse() as reply:
            return bool(reply.read()) and reply.status == 200

    def translate(self, line: str) -> bool:
        return self.post("/translate", q=line)

    def learn(self, pair: Pair) -> bool:
        return self.post("/suggest", q=pair[0], s=pair[1])


@contextmanager
def serving(model: Path) -> Iterator[tuple[int, psutil.Process]]:
    """Gives the port and the process."""
    with TemporaryDirectory(dir=".") as scratch:  # /tmp may be in memory, where syncing is free.
        copy(model, folder := Path(scratch, "model"))
        command = [sys.executable, "-c", "from mtadapt.cli import main; main()", "serve", folder]
        with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE) as server:
            try:
                (port,) = re.findall(rb":(\d+)/", server.stdout.readline())
                yield int(port), psutil.Process(server.pid)
            finally:
                server.terminate()


def serving_figures(model: Path, pairs: Sequence[Pair], requests: int = 0) -> Iterator[Measurement]:
    """Lines that the memory answers are left out, as they would flatter the times."""
    engine = load_translator(model)
    pairs = [
        (source, target)
        for source, target in dict(pairs).items()
        if target and not engine.memory.exact(source)
        if source and has_same_syntax(source, target, engine.languages)
    ]
    lines = [source for source, _ in pairs]
    engine.translate(lines)  # Both it and the server are timed with their caches warm.
    bulk = len(lines) / seconds(partial(engine.translate, lines))
    yield Measurement("bulk, lines/s", bulk)
    with serving(model) as (port, server), ThreadPoolExecutor(CLIENTS) as pool:
        client = Client(port, engine.languages.model_dump())
        yield from _latencies("sentence", client.translate, lines[:SAMPLES])
        assert all(pool.map(client.translate, lines))
        succeeded, taken = timed(lambda: all(pool.map(client.translate, lines)))
        assert succeeded
        yield Measurement(f"{CLIENTS} clients, lines/s", len(lines) / taken)
        yield Measurement(f"{CLIENTS} clients, % of bulk", 100 * len(lines) / taken / bulk)

        # A model may put off some of its learning until it next translates.
        def learn_and_go_on(row: int) -> bool:
            return client.learn(pairs[row]) and client.translate(lines[half + row])

        half = min(SAMPLES // 2, len(pairs) // 3)
        yield from _latencies("learning a pair", client.learn, pairs[:half])
        yield from _latencies("learning and translating", learn_and_go_on, range(half, 2 * half))
        if requests:
            yield from _endurance(client, pairs, requests, pool, server)


def _latencies(name: str, ask: Callable[..., bool], items: Sequence[object]) -> list[Measurement]:
    successes, times = zip(*(timed(ask, item) for item in items), strict=True)
    assert all(successes)
    return [
        Measurement(f"{name}, median ms", 1000 * median(times)),
        Measurement(f"{name}, 95th percentile ms", 1000 * quantiles(times, n=20)[-1]),
    ]


def _endurance(
    client: Client,
    pairs: Sequence[Pair],
    requests: int,
    pool: ThreadPoolExecutor,
    server: psutil.Process,
) -> Iterator[Measurement]:
    """Every text has a new word, so that any cache without a bound shows in the memory."""

    def ask(number: int) -> bool:
        draw = random.Random(number)
        word = "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=8))
        source, target = (f"{word} {side}" for side in draw.choice(pairs))
        if number % REQUESTS_PER_CORRECTION:
            return client.translate(source)
        return client.learn((source, target))

    errors = 0
    for block in in_blocks(range(requests), max(1, requests // 10)):
        errors += list(pool.map(ask, block)).count(False)
        yield Measurement(f"after {block[-1] + 1:,} requests, MB", server.memory_info().rss / 1e6)
    yield Measurement("errors", errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("sides", type=Path, nargs=2, help="source lines, and their translations")
    parser.add_argument("--lines", type=int, default=1000, help="the most to use")
    parser.add_argument("--requests", type=int, default=0, help="of a long run, such as 100000")
    arguments = parser.parse_args()
    pairs = list(islice(zip(*map(read_text, arguments.sides), strict=True), arguments.lines))
    for name, value, _ in serving_figures(arguments.model, pairs, arguments.requests):
        print(f"{name}\t{value:.1f}", flush=True)


if __name__ == "__main__":
    main()

"""A finished domain's systems as users call them: python -m benchmarks.systems results/ecom"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.measurement import least_seconds, timed
from mtadapt.base.lines import Bitext, Pair, read_pairs
from mtadapt.loading import load_translator
from mtadapt.metrics.catalogue import bleu_scores
from mtadapt.models.memory.memory import Memory

MEMORY_PAIRS, SINGLY = 1_000_000, 100
SYSTEMS = ("adapted", "phrase+domain", "combined")

Figures = Iterator[tuple[str, float]]


def speed(domain: Path, test: list[Pair]) -> Figures:
    """Text in and text out, on lines that the process has not seen."""
    lines = [source for source, _ in test]
    for system in SYSTEMS:
        translate = load_translator(folder := domain / "models" / system).translate
        translate(["Warm up."])
        singly = [timed(translate, [line])[1] for line in lines[:SINGLY]]
        words = sum(len(line.split()) for line in lines[SINGLY:])
        yield f"{system}, words/s", words / timed(translate, lines[SINGLY:])[1]
        yield f"{system}, one line, ms", 1000 * median(singly)
        command = [Path(sys.executable).with_name("mtadapt"), "translate", folder]
        first = partial(subprocess.check_output, command, input=b"Add it to the list.\n")
        yield f"{system}, first answer, s", least_seconds(first)


def lookup(domain: Path, test: list[Pair]) -> Figures:
    """In a memory of the general pairs, repeated with a number added to each."""
    general = domain.parent / "general/train"
    pairs = islice(
        cycle(read_pairs(Bitext(general / "source.txt", general / "target.txt"))), MEMORY_PAIRS
    )
    memory = Memory.of((f"{source} {n}", target) for n, (source, target) in enumerate(pairs))
    times = [timed(memory.exact, line)[1] + timed(memory.closest, line)[1] for line, _ in test]
    yield "lookup, median ms", 1000 * median(times)
    yield "lookup, slowest ms", 1000 * max(times)


def learning(domain: Path, test: list[Pair]) -> Figures:
    """Each line is translated and then learned, in order. Exact matches are not scored."""
    fixed, learner = (load_translator(domain / "models/combined+memory") for _ in range(2))
    new = []
    for source, reference in test:
        if not learner.memory.exact(source):
            new.append((source, reference, *learner.translate([source])))
        learner.memory.add(source, reference)
    sources, references, learned = zip(*new, strict=True)
    scores = bleu_scores([fixed.translate(sources), learned], references, fixed.languages.target)
    yield "lines scored", len(new)
    yield from zip(("BLEU without learning", "BLEU with learning"), scores, strict=True)


def main() -> None:
    groups = {group.__name__: group for group in (speed, lookup, learning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", type=Path)
    parser.add_argument("--only", nargs="+", choices=groups, default=["speed", "lookup"])
    arguments = parser.parse_args()
    folder = arguments.domain / "test"
    test = list(read_pairs(Bitext(folder / "source.txt", folder / "reference.txt")))
    for group in arguments.only:
        for name, value in groups[group](arguments.domain, test):
            print(f"{name}\t{value:.1f}", flush=True)


if __name__ == "__main__":
    main()

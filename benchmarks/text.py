"""The rates of preparation and selection, in lines a second."""

import subprocess
import sys
from itertools import chain, islice
from pathlib import Path

from benchmarks.measurement import seconds
from mtadapt.adaptation.selection import SCORERS
from mtadapt.base.lines import Bitext, count_lines, read_lines, write_lines
from mtadapt.base.parallel import map_blocks
from mtadapt.config.stages import AdaptationSettings, CleaningSettings
from mtadapt.corpus.sieve import Sieve
from mtadapt.models.neural.batches import Pairs
from mtadapt.text.vocabulary import Vocabulary
from mtadapt.text.words import split_units


def prepare(corpus: Bitext, subwords: Path, folder: Path) -> float:
    clean = Bitext(folder / "text.source", folder / "text.target")

    def run() -> None:
        sieve = Sieve.of("benchmark", corpus)
        sieve.clean(CleaningSettings())
        sieve.write(clean)
        Pairs.encode_files(clean, Vocabulary.load(subwords), folder)

    return 2 * count_lines(corpus.source) / seconds(run)


def apply_bpe_command(corpus: Bitext, subwords: Path, folder: Path) -> float:
    """subword-nmt's command with our merges, on text that is already cut into our units."""
    codec = Vocabulary.load(subwords).source
    lines = [split_units(line) for line in chain.from_iterable(map(read_lines, corpus))]
    write_lines(folder / "units", (" ".join(u.replace(" ", "▁") for u in line) for line in lines))
    write_lines(folder / "codes", ["#version: 0.2", *map(" ".join, codec.merges)])
    command = [Path(sys.executable).with_name("subword-nmt"), "apply-bpe", "--codes", "codes"]
    command += ["--input", "units", "--output", "pieces"]
    taken = seconds(lambda: subprocess.run(command, cwd=folder, check=True))

    for units, theirs in islice(
        zip(lines, read_lines(folder / "pieces"), strict=True), 0, None, 20
    ):
        if " ".join("@@ ".join(codec.segment(unit)) for unit in units) != theirs:
            raise RuntimeError(f"subword-nmt segments this line otherwise: {theirs}")
    return len(lines) / taken


def select(pool: Path) -> float:
    lines = list(islice(read_lines(pool), 20_000))
    scorer = SCORERS[AdaptationSettings().method](lines[:500], lines[500:])
    return count_lines(pool) / seconds(lambda: list(map_blocks(scorer, [pool])))

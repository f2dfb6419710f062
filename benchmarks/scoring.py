"""Scoring with intervals and paired tests, beside sacreBLEU's own command."""

import io
import random
import re
import subprocess
import sys
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measurement import Measurement, timed
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.base.parallel import job_cores

SYSTEMS, SENTENCES = 8, 3000


def compare(texts: list[Path], folder: Path) -> tuple[Measurement, Measurement]:
    """Milliseconds for each command. Ours adds METEOR; theirs gets a job for each core."""
    reference = list(islice(chain.from_iterable(map(read_lines, texts)), SENTENCES))
    write_lines(folder / "reference", reference)
    names = [f"system{number}" for number in range(SYSTEMS)]
    for name in names:
        write_lines(folder / name, _garble(reference, random.Random(name)))

    def run(program: str, *arguments: str) -> tuple[float, str]:
        command = [Path(sys.executable).with_name(program), *arguments]
        output, taken = timed(subprocess.check_output, command, cwd=folder, text=True)
        return 1000 * taken, output

    our_time, table = run(
        "mtadapt", "score", "--language", "es", "--reference", "reference", *names
    )
    options = f"-m bleu chrf ter --paired-bs --paired-jobs {job_cores()} --format text -w 2 --quiet"
    their_time, listing = run("sacrebleu", "reference", "-i", *names, *options.split())

    ours = pd.read_csv(io.StringIO(table), sep="\t")[["bleu", "chrf", "ter"]]
    theirs = np.array(re.findall(r"([\d.]+) \([\d.]+ ± ", listing), float).reshape(SYSTEMS, 3)
    if abs(ours.to_numpy() - theirs).max() > 0.0051:
        raise RuntimeError(f"The scores differ:\n{ours}\n{theirs}")
    return Measurement("ours", our_time), Measurement("sacreBLEU --paired-bs", their_time)


def _garble(lines: list[str], rng: random.Random) -> list[str]:
    """Replace, drop and move words, for about the BLEU of a real system."""
    vocabulary = " ".join(lines).split()
    garbled = []
    for line in lines:
        words = [w if rng.random() < 0.7 else rng.choice(vocabulary) for w in line.split()]
        order = sorted(range(len(words)), key=lambda at: at + 6 * (rng.random() < 0.08))
        garbled.append(" ".join(words[at] for at in order if rng.random() < 0.96))
    return garbled

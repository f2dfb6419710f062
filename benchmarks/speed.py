"""Measure each task beside its baseline, and write the table."""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks import (
    characters,
    convergence,
    filling,
    ours,
    plain,
    pretrained,
    readers,
    scoring,
    text,
)
from benchmarks.eole_peer import Eole
from benchmarks.measurement import Measurement, isolated, seconds
from benchmarks.workloads import SIZES, Workload, learn_once
from mtadapt.base.lines import Bitext, read_lines, read_pairs
from mtadapt.models.neural.batches import Pairs
from mtadapt.models.neural.hardware import Hardware
from mtadapt.text.tokens import Sentences
from mtadapt.text.vocabulary import Vocabulary

OUTPUT = Path("results/benchmarks")
DEVICE = Hardware.best().device.type

Row = dict[str, object]


def row(
    task: str,
    unit: str,
    mine: Measurement,
    baseline: Measurement | None = None,
    device: str = "cpu",
) -> Row:
    cells: Row = {"task": task, "device": device, "ours": round(mine.value, 1)}
    cells |= {"baseline": "", "baseline_name": "", "ratio": ""}
    if baseline:
        ratio = mine.value / baseline.value
        cells |= {"baseline": round(baseline.value, 1), "baseline_name": baseline.name}
        cells["ratio"] = round(1 / ratio if unit == "ms" else ratio, 2)
    return cells | {"unit": unit, "peak_mb": mine.peak_mb or ""}


def neural(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    for name, size in SIZES[DEVICE].items():
        workload = Workload.cut(arguments.corpus, size, OUTPUT)
        training, decoding = (
            isolated("ours", task, workload) for task in (ours.train, ours.decode)
        )
        if arguments.eole:
            eole = Eole(arguments.eole, workload, scratch / name)
            their_training, their_decoding = eole.train(), eole.decode()
        else:
            their_training = isolated(plain.NAME, plain.train, workload)
            their_decoding = isolated(plain.NAME, plain.decode, workload)
        yield row(f"train_{name}", "tokens/s", training, their_training, DEVICE)
        yield row(f"decode_{name}", "tokens/s", decoding, their_decoding, DEVICE)
        if DEVICE == "cuda":
            graphed = isolated("ours", ours.train, workload, True)
            yield row(f"train_{name}_graphs", "tokens/s", graphed, their_training, DEVICE)
        elif arguments.eole:
            yield row(f"patched_peer_decode_{name}", "tokens/s", decoding, eole.decode(int8=True))
            latency = isolated("ours", ours.latency, workload)
            yield row(f"latency_{name}", "ms", latency, eole.latency())


def learning(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    size = SIZES[DEVICE]["quick"]
    train = Workload.cut(arguments.corpus, replace(size, train_batches=convergence.UPDATES), OUTPUT)
    subwords = Vocabulary.load(learn_once(arguments.corpus, size.merges, OUTPUT)).source
    sides = (arguments.results / f"general/dev/{side}.txt" for side in ("source", "reference"))
    dev = Pairs(*(Sentences.encode(list(read_lines(side))[:100], subwords) for side in sides))
    yield row("time_to_loss", "ms", *convergence.compare(train, dev), DEVICE)


def by_character(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    inputs = arguments.corpus, learn_once(arguments.corpus, SIZES["cpu"]["paper"].merges, OUTPUT)
    for task, batch_size in (("characters_singly", 1), ("characters_batched", 8)):
        rates = (
            isolated(name, characters.words_a_second, *inputs, name == "ours", batch_size)
            for name in ("ours", "our subword decoder; the paper's ratio is 0.86")
        )
        yield row(task, "words/s", *rates, DEVICE)


def published(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    pretrained.fetch(folder := scratch / "published")
    lines = list(islice(read_lines(arguments.results / "general/dev/source.txt"), pretrained.LINES))
    for task, beam_size in (("pretrained_greedy", 1), ("pretrained_beam", 4)):
        mine = isolated("ours", pretrained.ours, folder, lines, beam_size)
        theirs = isolated("Transformers generate", pretrained.generate, folder, lines, beam_size)
        yield row(task, "words/s", mine, theirs, DEVICE)
        bare = isolated("plain CTranslate2", pretrained.ctranslate2_alone, folder, lines, beam_size)
        yield row(f"translate_{task}", "words/s", mine, bare, DEVICE)


def reading(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    pairs, plain_text = list(islice(read_pairs(arguments.corpus), readers.PAIRS)), None
    for suffix in readers.SUFFIXES:
        paths = readers.write(pairs, scratch / "pairs", suffix)
        rate = isolated("our reader of plain text", readers.pairs_a_second, paths)
        plain_text = plain_text or rate
        yield row(f"read_{suffix}", "pairs/s", rate, plain_text)


def filling_in(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    lines = list(islice(read_lines(arguments.corpus.source), 10 * filling.TEXTS))
    for name in filling.NAMES:
        usual, large = (filling.texts_a_second(name, lines[:n]) for n in (filling.TEXTS, None))
        baseline = Measurement("the same, on a tenth of the texts", usual)
        yield row(f"fill_{name[2:]}", "texts/s", Measurement("ours", large), baseline)


def preparation(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    subwords = learn_once(arguments.corpus, SIZES["cpu"]["paper"].merges, OUTPUT)
    inputs = (arguments.corpus, subwords, scratch)
    baseline = isolated("subword-nmt apply-bpe", text.apply_bpe_command, *inputs)
    yield row("prepare", "lines/s", isolated("ours", text.prepare, *inputs), baseline)


def selection(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    mine = isolated("ours", text.select, arguments.results / "pool/source.txt")
    yield row("select", "lines/s", mine)


def evaluation(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    dev = arguments.results / "general/dev/reference.txt"
    yield row("score", "ms", *scoring.compare([dev, arguments.corpus.target], scratch))


def startup(_: argparse.Namespace, __: Path) -> Iterator[Row]:
    command = [Path(sys.executable).with_name("mtadapt"), "--help"]
    taken = median(seconds(lambda: subprocess.check_output(command)) for _ in range(5))
    yield row("help", "ms", Measurement("ours", 1000 * taken))


_OF_MODELS = neural, learning, by_character, published
GROUPS = {
    group.__name__: group
    for group in (*_OF_MODELS, reading, filling_in, preparation, selection, evaluation, startup)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="an experiment's folder, with its text prepared")
    parser.add_argument(
        "--eole", type=Path, help="Eole's Python; else plain PyTorch is the baseline"
    )
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    arguments = parser.parse_args()
    train = arguments.results / "general/train"
    arguments.corpus = Bitext(train / "source.txt", train / "target.txt")

    OUTPUT.mkdir(parents=True, exist_ok=True)
    table = OUTPUT / "speed.tsv"
    is_partial = table.exists() and len(arguments.only) < len(GROUPS)
    kept = pd.read_csv(table, sep="\t", dtype=str).to_dict("records") if is_partial else []
    rows = {old["task"]: old for old in kept}
    with TemporaryDirectory() as scratch:
        for group in arguments.only:
            for measured in GROUPS[group](arguments, Path(scratch)):
                print(*measured.values(), sep="\t", flush=True)
                rows[measured["task"]] = measured
                pd.DataFrame(rows.values()).to_csv(table, sep="\t", index=False)


if __name__ == "__main__":
    main()

"""Time and memory at the paper's sizes and at a tenth of them, and on a 500 MB TMX file."""

import argparse
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import readers
from benchmarks.measurement import isolated, seconds
from mtadapt.adaptation.selection import select
from mtadapt.base.lines import Bitext, read_lines, read_pairs, write_lines
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.splits import mix_pool, split_general
from mtadapt.models.neural.batches import Pairs
from mtadapt.text.vocabulary import Vocabulary

PAIRS, POOL_LINES = 1_500_000, 30_000_000


def varied(path: Path, size: int) -> Iterator[str]:
    """Each pass over the file ends its lines in another number, so that none is a duplicate."""
    return islice((f"{line} {copy}" for copy in count() for line in read_lines(path)), size)


def prepare_pairs(folder: Path, results: Path) -> float:
    corpus, train, dev, test = (
        Bitext(folder / f"{name}.source", folder / f"{name}.target")
        for name in ("corpus", "train", "dev", "test")
    )
    sets = {"train": train, "dev": dev, "test": test, "dev_from": 1000, "test_from": 1000}

    def run() -> None:
        split_general(corpus=corpus, cleaning=CleaningSettings(), counts=folder / "counts", **sets)
        Pairs.encode_files(train, Vocabulary.load(results / "general/subwords.json"), folder)

    return seconds(run)


def prepare_pool(folder: Path, _: Path) -> float:
    files = {"parts": [folder / "raw"], "pool": folder / "pool", "counts": folder / "counts"}
    return seconds(lambda: mix_pool(name="pool", cleaning=CleaningSettings(), **files))


def select_from_pool(folder: Path, results: Path) -> float:
    files = {name: folder / name for name in ("pool", "selection", "counts")}
    files |= {"guide": results / "it/sample/source.txt", "held_out": [folder / "test.source"]}
    return seconds(lambda: select(name="pool", method="classifier", max_lines=300_000, **files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the open benchmark's; 10 GB are written there")
    results = parser.parse_args().results
    general = Bitext(*(results / f"general/train/{side}.txt" for side in Bitext._fields))
    print("task", "share", "seconds", "peak_mb", sep="\t")
    for share in (0.1, 1):
        with TemporaryDirectory(dir=results) as scratch:
            folder = Path(scratch)
            for side, path in general._asdict().items():
                write_lines(folder / f"corpus.{side}", varied(path, int(share * PAIRS)))
            write_lines(
                folder / "raw", varied(results / "pool/source.txt", int(share * POOL_LINES))
            )
            for task in (prepare_pairs, prepare_pool, select_from_pool):
                name, taken, peak = isolated(task.__name__, task, folder, results)
                print(name, share, f"{taken:.1f}", peak, sep="\t", flush=True)

            pairs = list(read_pairs(general))
            pairs = pairs[:: round(1 / share)]
            (path,) = readers.write(pairs, folder / "memory", "tmx", copies=12)
            _, rate, peak = isolated("tmx", readers.pairs_a_second, [path])
            task = f"read {path.stat().st_size / 1e6:.0f} MB of TMX"
            print(task, share, f"{12 * len(pairs) / rate:.1f}", peak, sep="\t", flush=True)


if __name__ == "__main__":
    main()

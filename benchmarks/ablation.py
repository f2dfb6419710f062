"""What each part of the `adapted` recipe gives, on a finished domain's dev set."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from mtadapt.adaptation.mixture import mix_synthetic
from mtadapt.adaptation.replay import random_pairs
from mtadapt.adaptation.selection import SCORERS, select
from mtadapt.base.lines import Bitext, read_lines, write_pairs
from mtadapt.config.stages import AdaptationSettings, CleaningSettings, DecodingSettings
from mtadapt.loading import load_translator
from mtadapt.metrics.catalogue import bleu_scores
from mtadapt.models.neural.training import fine_tune_model
from mtadapt.models.phrase.model import PhraseModel
from mtadapt.models.phrase.training import add_domain

RECIPE = AdaptationSettings()
NEWS_STRIDE = 6

Variants = Iterator[tuple[str, Path]]


def text(folder: Path) -> Bitext:
    target = "reference" if folder.name in ("dev", "test") else "target"
    return Bitext(folder / "source.txt", folder / f"{target}.txt")


def stored(domain: Path, _: Path) -> Variants:
    yield "nmt+limit", domain.parent / "general/models/1"
    yield "adapted", domain / "models/adapted"
    yield "phrase", domain.parent / "general/models/phrase"


def selectors(domain: Path, folder: Path) -> Variants:
    """The general phrase-based system, with a language model of each selection."""
    for method in SCORERS:
        select(
            name=method,
            pool=domain.parent / "pool/target.txt",
            guide=domain / "selected/guide.txt",
            held_out=[*text(domain / "dev"), *text(domain / "test")],
            method=method,
            max_lines=RECIPE.max_lines,
            selection=folder / "selection",
            counts=folder / "counts",
            is_guide_translated=True,
        )
        model = PhraseModel.load(domain.parent / "general/models/phrase")
        add_domain(model, read_lines(folder / "selection"))
        model.save(folder / "model")
        yield f"phrase, with text selected by {method}", folder / "model"


def control(domain: Path, folder: Path) -> Variants:
    size = (domain / "adapted/target.txt").stat().st_size
    write_pairs(text(folder), random_pairs(text(domain.parent / "general/train"), size))
    yield "as many updates on general pairs", _fine_tune(domain, folder)


def directions(domain: Path, folder: Path) -> Variants:
    for name, pairs in {
        "translations only": Bitext(domain / "selected/source.txt", domain / "rounds/2.txt"),
        "back-translations only": Bitext(domain / "rounds/1.txt", domain / "selected/target.txt"),
    }.items():
        mix_synthetic(
            translated=pairs,
            general=text(domain.parent / "general/train"),
            held_out=list(text(domain / "dev")),
            cleaning=CleaningSettings(),
            pairs=text(folder),
            counts=folder / "counts",
        )
        yield name, _fine_tune(domain, folder)


def _fine_tune(domain: Path, folder: Path) -> Path:
    fine_tune_model(
        parent=domain.parent / "general/models/1",
        train=text(folder),
        dev=text(domain / "dev"),
        settings=RECIPE.training,
        seed=1,
        model=folder / "model",
        curve=folder / "curve",
    )
    return folder / "model"


def main() -> None:
    groups = {group.__name__: group for group in (stored, selectors, control, directions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", type=Path, help="such as results/open/ecom")
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    arguments = parser.parse_args()
    dev = [list(read_lines(side)) for side in text(arguments.domain / "dev")]
    news = [
        list(read_lines(s))[::NEWS_STRIDE] for s in text(arguments.domain.parent / "general/dev")
    ]
    print("variant", "dev_bleu", "news_bleu", sep="\t")
    for group in arguments.only:
        with TemporaryDirectory() as scratch:
            for name, model in groups[group](arguments.domain, Path(scratch)):
                translate = load_translator(model, search=DecodingSettings()).translate
                scores = (bleu_scores([translate(s)], r, "es")[0] for s, r in (dev, news))
                print(name, *(f"{score:.1f}" for score in scores), sep="\t", flush=True)


if __name__ == "__main__":
    main()

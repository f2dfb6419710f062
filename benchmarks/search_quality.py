"""What the fast search's lower precision costs a trained model, against fp32."""

import argparse
from pathlib import Path

import torch

from benchmarks.measurement import timed
from mtadapt.base.lines import read_lines
from mtadapt.metrics.catalogue import bleu_scores
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.translator import NeuralTranslator


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="an experiment's folder, with a trained model")
    general = parser.parse_args().results / "general"
    model = NeuralModel.load(general / "models/1")
    source, reference = (
        list(read_lines(general / f"dev/{n}.txt")) for n in ("source", "reference")
    )
    best = Hardware.best()
    for name, hardware in {"default": best, "fp32": Hardware(best.device, torch.float32)}.items():
        lines, taken = timed(NeuralTranslator([model], hardware=hardware).translate, source)
        (bleu,) = bleu_scores([lines], reference, model.languages.target)
        print(f"{name}\t{bleu:.2f} BLEU\t{len(source) / taken:.0f} lines/s")


if __name__ == "__main__":
    main()

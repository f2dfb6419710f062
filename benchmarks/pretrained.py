"""Bulk translation by a pretrained model, beside Transformers' `generate`."""

from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.measurement import timed
from mtadapt.base.lines import in_blocks
from mtadapt.config.corpora import Languages, Published
from mtadapt.loading import load_translator
from mtadapt.models.pretrained.importing import import_model
from mtadapt.models.pretrained.settings import TRANSFORMERS, Settings

NAME = "google-t5/t5-small"
LINES, BATCH_LINES = 128, 32


def fetch(folder: Path) -> None:
    languages = Languages(source="en", target="de")
    import_model(published=Published(name=NAME), languages=languages, model=folder)


def ours(folder: Path, lines: list[str], beam_size: int) -> float:
    """Source words a second."""
    return _words(lines) / timed(load_translator(folder, beam_size=beam_size).translate, lines)[1]


def generate(folder: Path, lines: list[str], beam_size: int) -> float:
    """The same, in batches of like length."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = AutoModelForSeq2SeqLM.from_pretrained(folder / TRANSFORMERS).to(device)
    tokeniser, prefix = (
        AutoTokenizer.from_pretrained(folder / TRANSFORMERS),
        Settings.load(folder).prefix,
    )

    def translate() -> None:
        for batch in in_blocks(sorted(lines, key=len), BATCH_LINES):
            inputs = tokeniser([prefix + line for line in batch], padding=True, return_tensors="pt")
            limit = 3 * inputs["input_ids"].shape[1] + 10
            outputs = model.generate(**inputs.to(device), num_beams=beam_size, max_new_tokens=limit)
            tokeniser.batch_decode(outputs, skip_special_tokens=True)

    return _words(lines) / timed(translate)[1]


def _words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)

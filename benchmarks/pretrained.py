"""Bulk translation by a pretrained model, beside Transformers' `generate` and plain CTranslate2."""

from pathlib import Path

import ctranslate2
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.measurement import timed
from mtadapt.base.lines import in_blocks
from mtadapt.base.parallel import job_cores
from mtadapt.config.corpora import Languages, Published
from mtadapt.loading import load_translator
from mtadapt.models.pretrained.importing import import_model
from mtadapt.models.pretrained.settings import CTRANSLATE2, TRANSFORMERS, Settings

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


def ctranslate2_alone(folder: Path, lines: list[str], beam_size: int) -> float:
    """The same int8 model with a worker on each core, and nothing protected or checked."""
    engine = ctranslate2.Translator(
        str(folder / CTRANSLATE2), "auto", inter_threads=job_cores(), intra_threads=1
    )
    tokeniser = AutoTokenizer.from_pretrained(folder / TRANSFORMERS)
    prefix = Settings.load(folder).prefix

    def translate() -> None:
        encoded = tokeniser([prefix + line for line in lines])["input_ids"]
        sources = list(map(tokeniser.convert_ids_to_tokens, encoded))
        for result in engine.translate_batch(sources, beam_size=beam_size, max_batch_size=16):
            tokeniser.convert_tokens_to_string(result.hypotheses[0])

    return _words(lines) / timed(translate)[1]


def _words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)

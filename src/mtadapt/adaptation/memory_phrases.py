"""The phrase-based system that learns from a translation memory, and keeps it for its matches."""

from itertools import chain
from pathlib import Path

from mtadapt.adaptation.mixture import clean_memory
from mtadapt.adaptation.teacher import TUNING_ROUNDS, general_pairs_for
from mtadapt.base.errors import InputError
from mtadapt.base.lines import Bitext, read_lines, read_pairs
from mtadapt.config.corpora import Languages
from mtadapt.config.stages import CleaningSettings
from mtadapt.models.memory.memory import Memory
from mtadapt.models.phrase.training import add_domain, build_model, tune, tuning_pairs
from mtadapt.models.phrase.translator import PhraseTranslator


def train_memory_phrases(
    *,
    memory: Bitext,
    held_out: list[Path],
    cleaning: CleaningSettings,
    languages: Languages,
    model: Path,
    general: Bitext | None = None,
    target_text: Path | None = None,
    synthetic: Bitext | None = None,
    dev: Bitext | None = None,
) -> None:
    """The optional files are those of a teacher."""
    if not (real := clean_memory(memory, cleaning, held_out)):
        raise InputError("No pair of the memory is fit to train on.")
    taught = list(filter(all, read_pairs(synthetic))) if synthetic else []
    sources, targets = zip(*real, strict=True)
    domain_sources = chain(sources, (source for source, _ in taught))
    built = build_model(
        general_pairs_for(general, domain_sources) if general else [], languages, taught, real
    )
    add_domain(built, chain(targets, read_lines(target_text) if target_text else ()))
    matches = Memory.of(filter(all, read_pairs(memory)))
    if dev:
        tune(PhraseTranslator(built, memory=matches), tuning_pairs(read_pairs(dev)), TUNING_ROUNDS)
    built.save(model)
    matches.save(model)

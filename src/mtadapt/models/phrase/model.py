"""A phrase-based system as it is stored: plain arrays, which are mapped and not read."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.corpora import Languages
from mtadapt.models.folder import SETTINGS, read_settings, reading_model, write_settings
from mtadapt.models.phrase.features import NAMES, STARTING_WEIGHTS, in_order
from mtadapt.models.phrase.language_model import NO_MODEL, LanguageModel
from mtadapt.models.phrase.table import ROW, Table

KIND, FORMAT_VERSION = "phrase", 2

_TABLE, _GENERAL, _DOMAIN, _WORDS = "table.npy", "general.npy", "domain.npy", "words.json"
_NOT_IN_FORMAT_1 = {
    "seen once",
    "seen in the memory",
    "seen only in synthetic text",
    "induced",
    "log chance of an induced word",
    "corrected",
    "drops a capital",
    "adds a capital",
    "changes a word in capitals",
    "likeness to close matches",
    "likeness to hints",
}


@dataclass
class PhraseModel:
    table: Table
    general_model: LanguageModel
    domain_model: LanguageModel
    source_words: list[str]
    target_words: list[str]
    domain_words: list[str]  # From which to guess at missing translations.
    weights: NDArray[np.float64]
    languages: Languages
    figures_are_alike: bool = True  # Whether it learned from text with one word for them all.
    # Translations of words that were found in monolingual text, with their probabilities.
    induced: dict[str, dict[str, float]] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.save(folder / _TABLE, self.table)
        np.save(folder / _GENERAL, self.general_model)
        np.save(folder / _DOMAIN, self.domain_model)
        words = self.source_words, self.target_words, self.domain_words, self.induced
        (folder / _WORDS).write_text(json.dumps(words))
        settings = {
            "languages": self.languages.model_dump(),
            "weights": dict(zip(NAMES, self.weights.tolist(), strict=True)),
            "figures_are_alike": self.figures_are_alike,
        }
        write_settings(folder, KIND, FORMAT_VERSION, settings)

    @classmethod
    def load(cls, folder: Path) -> Self:
        def mapped(name: str) -> NDArray[np.void]:
            return np.asarray(np.load(folder / name, mmap_mode="c"))

        with reading_model(folder, SETTINGS, _WORDS, _TABLE, _GENERAL):
            settings, table = read_settings(folder, FORMAT_VERSION), mapped(_TABLE)
            has_domain = True
            if settings["format_version"] == 1:
                has_domain = len(settings["weights"]) + len(_NOT_IN_FORMAT_1) == len(NAMES)
                settings, table = _from_format_1(settings, table)
            sources, targets, guessable, *induced = json.loads((folder / _WORDS).read_bytes())
            return cls(
                table,
                mapped(_GENERAL),
                mapped(_DOMAIN) if has_domain else NO_MODEL,
                sources,
                targets,
                guessable,
                in_order(settings["weights"]),
                Languages(**settings["languages"]),
                settings["figures_are_alike"],
                *induced,  # Format 1 had none.
            )


def _from_format_1(settings: dict[str, Any], old: Table) -> tuple[dict[str, Any], Table]:
    """It had fewer scores, which stay at zero, and its weights had no names."""
    table = np.zeros(len(old), ROW)
    for column in ("source", "words", "orientations"):
        table[column] = old[column]
    table["scores"][:, : old["scores"].shape[1]] = old["scores"]
    names = (name for name in NAMES if name not in _NOT_IN_FORMAT_1)
    weights = STARTING_WEIGHTS | dict(zip(names, settings["weights"], strict=False))
    return settings | {"weights": weights, "figures_are_alike": False}, table

"""A phrase-based system as it is stored: plain arrays, which are mapped and not read."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.corpora import Languages
from mtadapt.models.folder import SETTINGS, read_settings, reading_model, write_settings
from mtadapt.models.phrase.decoder import FIRST_MODEL
from mtadapt.models.phrase.language_model import LanguageModel
from mtadapt.models.phrase.table import Table

KIND, FORMAT_VERSION = "phrase", 1

_ARRAYS, _WORDS = ("table.npy", "general.npy", "domain.npy"), "words.json"


@dataclass
class PhraseModel:
    table: Table
    source_words: list[str]
    target_words: list[str]
    domain_words: list[str]  # From which to guess at missing translations.
    language_models: tuple[LanguageModel, ...]  # The general one, then any of a domain.
    weights: NDArray[np.float64]
    languages: Languages

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, array in zip(_ARRAYS, (self.table, *self.language_models), strict=False):
            np.save(folder / name, array)
        words = self.source_words, self.target_words, self.domain_words
        (folder / _WORDS).write_text(json.dumps(words))
        settings = {"languages": self.languages.model_dump(), "weights": self.weights.tolist()}
        write_settings(folder, KIND, FORMAT_VERSION, settings)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, SETTINGS, _WORDS, *_ARRAYS[:2]):
            settings = read_settings(folder, FORMAT_VERSION)
            weights, languages = np.array(settings["weights"]), Languages(**settings["languages"])
            table, *models = (
                np.asarray(np.load(folder / name, mmap_mode="c"))
                for name in _ARRAYS[: 1 + len(weights) - FIRST_MODEL]
            )
            sources, targets, guessable = json.loads((folder / _WORDS).read_bytes())
            return cls(table, sources, targets, guessable, tuple(models), weights, languages)

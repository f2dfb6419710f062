"""A combined system as it is stored: its weights, beside the folders of its two parts."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from mtadapt.config.corpora import Languages
from mtadapt.models.folder import SETTINGS, read_settings, reading_model, write_settings

KIND, FORMAT_VERSION = "combined", 1

PHRASE, NETWORK = "phrase", "network"


class Settings(BaseModel):
    languages: Languages
    weights: dict[str, float]

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, SETTINGS, PHRASE, NETWORK):
            return cls(**read_settings(folder, FORMAT_VERSION))

    def save(self, folder: Path) -> None:
        write_settings(folder, KIND, FORMAT_VERSION, self.model_dump())

"""What a pretrained model's folder says of itself."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from mtadapt.config.corpora import Languages
from mtadapt.config.stages import SearchSettings
from mtadapt.models.folder import SETTINGS, read_settings, reading_model

KIND, FORMAT_VERSION = "pretrained", 2

TRANSFORMERS, CTRANSLATE2 = "transformers", "ctranslate2"


class Cues(BaseModel):
    """How a model is told which languages to translate between."""

    prefix: str = ""  # Text that goes before each source line.
    source_token: str | None = None  # The first token of each side.
    target_token: str | None = None


class Settings(Cues):
    """`name` and `revision` are those of the published model that this one comes from."""

    name: str
    revision: str
    languages: Languages
    search: SearchSettings = SearchSettings()

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, SETTINGS, TRANSFORMERS, CTRANSLATE2):
            return cls(**read_settings(folder, FORMAT_VERSION))

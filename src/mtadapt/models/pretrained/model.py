"""A pretrained model as users store it: our settings, beside two standard folders."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
import transformers
from ctranslate2.converters import TransformersConverter
from pydantic import BaseModel

from mtadapt.config.corpora import Languages
from mtadapt.config.stages import SearchSettings
from mtadapt.models.folder import SETTINGS, read_settings, reading_model, write_settings
from mtadapt.models.pretrained.network import PretrainedNetwork
from mtadapt.models.pretrained.tokeniser import Tokenisers

KIND, FORMAT_VERSION = "pretrained", 1

TRANSFORMERS, CTRANSLATE2 = "transformers", "ctranslate2"


class Settings(BaseModel):
    """`name` and `revision` are those of the published model that this one comes from."""

    name: str
    revision: str
    prefix: str
    languages: Languages
    search: SearchSettings = SearchSettings()

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, SETTINGS, TRANSFORMERS, CTRANSLATE2):
            return cls(**read_settings(folder, FORMAT_VERSION))


@dataclass
class PretrainedModel:
    network: PretrainedNetwork
    vocabulary: Tokenisers
    settings: Settings

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = Settings.load(folder)
        with reading_model(folder):
            return cls.read(folder / TRANSFORMERS, settings)

    @classmethod
    def read(cls, location: Path | str, settings: Settings, revision: str | None = None) -> Self:
        """From a Transformers folder, or a name on the Hub."""
        inner, loading = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            location,
            revision=revision,
            dtype=torch.float32,
            trust_remote_code=False,
            attn_implementation="sdpa",  # Or else its config could name a kernel to download.
            output_loading_info=True,
        )
        if missing := loading["missing_keys"]:  # Transformers would make them up.
            raise ValueError(f"its weights lack {min(missing)}.")
        vocabulary = Tokenisers.load(location, settings.prefix, revision)
        return cls(PretrainedNetwork(inner), vocabulary, settings)

    def save(self, folder: Path) -> None:
        self.network.inner.save_pretrained(folder / TRANSFORMERS)
        self.vocabulary.source.inner.save_pretrained(folder / TRANSFORMERS)
        converter = TransformersConverter(str(folder / TRANSFORMERS))
        converter.convert(str(folder / CTRANSLATE2), quantization="int8", force=True)
        write_settings(folder, KIND, FORMAT_VERSION, self.settings.model_dump())
        for file in (folder / TRANSFORMERS).iterdir():  # safetensors lets only the owner read.
            shutil.copymode(folder / SETTINGS, file)

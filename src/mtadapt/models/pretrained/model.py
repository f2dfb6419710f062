"""A pretrained model as users store it: our settings, beside two standard folders."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
import transformers
from ctranslate2.converters import TransformersConverter

from mtadapt.models.folder import SETTINGS, reading_model, write_settings
from mtadapt.models.pretrained.network import PretrainedNetwork
from mtadapt.models.pretrained.settings import (
    CTRANSLATE2,
    FORMAT_VERSION,
    KIND,
    TRANSFORMERS,
    Settings,
)
from mtadapt.models.pretrained.tokeniser import Tokenisers

transformers.utils.logging.disable_progress_bar()


class TransformersModel(NamedTuple):
    """A model as Transformers holds it."""

    network: Any
    tokeniser: Any

    @classmethod
    def read(cls, location: Path | str, revision: str | None = None) -> Self:
        """From a Transformers folder, or a name on the Hub."""
        network, loading = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            location,
            revision=revision,
            dtype=torch.float32,
            trust_remote_code=False,
            attn_implementation="sdpa",  # Or else its config could name a kernel to download.
            output_loading_info=True,
        )
        if missing := loading["missing_keys"]:  # Transformers would make them up.
            raise ValueError(f"its weights lack {min(missing)}.")
        tokeniser = transformers.AutoTokenizer.from_pretrained(
            location, revision=revision, trust_remote_code=False
        )
        return cls(network, tokeniser)

    def save(self, folder: Path, settings: Settings) -> None:
        for part in self:
            part.save_pretrained(folder / TRANSFORMERS)
        converter = _Converter(self, folder / TRANSFORMERS)
        converter.convert(str(folder / CTRANSLATE2), quantization="int8", force=True)
        write_settings(folder, KIND, FORMAT_VERSION, settings.model_dump())
        for file in (folder / TRANSFORMERS).iterdir():  # safetensors lets only the owner read.
            shutil.copymode(folder / SETTINGS, file)


class _Converter(TransformersConverter):  # type: ignore[misc]
    """Converts the model that is in memory, instead of reading a second copy."""

    def __init__(self, model: TransformersModel, stored: Path) -> None:
        super().__init__(str(stored))
        self.model = model

    def load_model(self, *_: Any, **__: Any) -> Any:
        network, tokeniser = self.model
        if network.config.model_type == "mbart":  # The converter reads what Transformers drops.
            network.config.tokenizer_class = type(tokeniser).__name__
            network.config.normalize_before = True
            tokeniser.bos_token = tokeniser.cls_token
        return network.cpu()

    def load_tokenizer(self, *_: Any, **__: Any) -> Any:
        return self.model.tokeniser


@dataclass
class PretrainedModel:
    """The same, opened for training."""

    standard: TransformersModel
    network: PretrainedNetwork
    vocabulary: Tokenisers
    settings: Settings

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = Settings.load(folder)
        with reading_model(folder):
            standard = TransformersModel.read(folder / TRANSFORMERS)
            vocabulary = Tokenisers.load(folder, settings)
        return cls(standard, PretrainedNetwork(standard.network), vocabulary, settings)

    def save(self, folder: Path) -> None:
        self.standard.save(folder, self.settings)

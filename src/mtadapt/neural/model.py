"""A model as users store it: a folder that is complete in itself, and holds no code."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import safetensors.torch

from mtadapt.config.corpora import Languages
from mtadapt.config.stages import NetworkSettings, SearchSettings
from mtadapt.errors import InputError
from mtadapt.neural.network import Network
from mtadapt.text.subwords import Subwords

FORMAT_VERSION = 1

_SETTINGS, _SUBWORDS, _WEIGHTS = "settings.json", "subwords.json", "weights.safetensors"


@dataclass
class Model:
    network: Network
    subwords: Subwords
    languages: Languages
    search: SearchSettings = field(default_factory=SearchSettings)

    def save(self, folder: Path) -> None:
        self.subwords.save(folder / _SUBWORDS)
        # Copies, as cuDNN keeps an LSTM's weights in one buffer, which safetensors refuses.
        weights = {name: tensor.cpu().clone() for name, tensor in self.network.state_dict().items()}
        (folder / _WEIGHTS).write_bytes(safetensors.torch.save(weights))
        settings = {
            "format_version": FORMAT_VERSION,
            "languages": self.languages.model_dump(),
            "network": self.network.settings.model_dump(),
            "search": self.search.model_dump(),
        }
        (folder / _SETTINGS).write_text(json.dumps(settings, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        for name in (_SETTINGS, _SUBWORDS, _WEIGHTS):
            if not (folder / name).is_file():
                raise InputError(f"{folder} is not a model folder: it has no {name}.")
        try:
            return cls._read(folder)
        except (KeyError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
            reason = " ".join(str(error).split())
            raise InputError(f"The model in {folder} is damaged: {reason}") from None

    @classmethod
    def _read(cls, folder: Path) -> Self:
        settings = json.loads((folder / _SETTINGS).read_bytes())
        if settings["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"{folder} has model format {settings['format_version']}, but this release of "
                f"mtadapt reads format {FORMAT_VERSION}; upgrade it."
            )
        subwords = Subwords.load(folder / _SUBWORDS)
        network = Network(NetworkSettings(**settings["network"]), len(subwords))
        network.load_state_dict(safetensors.torch.load_file(folder / _WEIGHTS))
        languages, search = Languages(**settings["languages"]), SearchSettings(**settings["search"])
        return cls(network.eval(), subwords, languages, search)

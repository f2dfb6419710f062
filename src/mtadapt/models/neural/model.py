"""A model as users store it: a folder that is complete in itself, and holds no code."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import safetensors.torch

from mtadapt.config.corpora import Languages
from mtadapt.config.stages import NetworkSettings, SearchSettings
from mtadapt.models.folder import SETTINGS, read_settings, reading_model, write_settings
from mtadapt.models.neural.network import Network
from mtadapt.text.vocabulary import Vocabulary

KIND, FORMAT_VERSION = "neural", 2

_SUBWORDS, _WEIGHTS = "subwords.json", "weights.safetensors"


@dataclass
class NeuralModel:
    network: Network
    vocabulary: Vocabulary
    languages: Languages
    search: SearchSettings = field(default_factory=SearchSettings)

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder / _SUBWORDS)
        # Copies, as cuDNN keeps an LSTM's weights in one buffer, which safetensors refuses.
        weights = {name: tensor.cpu().clone() for name, tensor in self.network.state_dict().items()}
        (folder / _WEIGHTS).write_bytes(safetensors.torch.save(weights))
        settings = {
            "languages": self.languages.model_dump(),
            "network": self.network.settings.model_dump(),
            "search": self.search.model_dump(),
        }
        write_settings(folder, KIND, FORMAT_VERSION, settings)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, SETTINGS, _SUBWORDS, _WEIGHTS):
            settings = read_settings(folder, FORMAT_VERSION)
            vocabulary = Vocabulary.load(folder / _SUBWORDS)
            weights = safetensors.torch.load_file(folder / _WEIGHTS)
            if settings["format_version"] == 1:
                weights["cells.0.gates.weight"] = weights.pop("recurrent_gates.weight")
            network = Network(NetworkSettings(**settings["network"]), *vocabulary.sizes)
            shapes = [{n: t.shape for n, t in w.items()} for w in (weights, network.state_dict())]
            if shapes[0] != shapes[1]:
                raise ValueError("its weights do not fit its settings.")
            network.load_state_dict(weights)
            languages = Languages(**settings["languages"])
            return cls(network.eval(), vocabulary, languages, SearchSettings(**settings["search"]))

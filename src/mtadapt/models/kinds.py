"""The kinds of model, by the name that a folder's settings give.

Each imports its libraries only when a model of its kind is opened, as some take seconds.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mtadapt.base.errors import InputError
from mtadapt.config.stages import SearchSettings
from mtadapt.models.folder import settings_of
from mtadapt.models.interface import Translator
from mtadapt.models.memory.memory import Memory

if TYPE_CHECKING:
    from mtadapt.models.neural.model import NeuralModel
    from mtadapt.models.phrase.translator import PhraseTranslator
    from mtadapt.models.pretrained.model import PretrainedModel


class Opening(NamedTuple):
    """What to open, and how the search differs from the one that is stored with it."""

    folders: Sequence[Path]
    search: SearchSettings | None = None
    beam_size: int | None = None
    memory: Memory | None = None  # Kinds that can use close matches look them up here.

    def search_or(self, stored: SearchSettings) -> SearchSettings:
        search = self.search or stored
        return search.model_copy(update={"beam_size": self.beam_size or search.beam_size})


def _neural(opening: Opening) -> Translator:
    from mtadapt.models.neural.model import NeuralModel
    from mtadapt.models.neural.translator import NeuralTranslator

    models = list(map(NeuralModel.load, opening.folders))
    return NeuralTranslator(models, opening.search_or(models[0].search))


def _phrase(opening: Opening) -> "PhraseTranslator":
    from mtadapt.models.phrase.model import PhraseModel
    from mtadapt.models.phrase.translator import BEAM_SIZE, PhraseTranslator

    return PhraseTranslator(
        PhraseModel.load(opening.folders[0]), opening.beam_size or BEAM_SIZE, opening.memory
    )


def _pretrained(opening: Opening) -> Translator:
    from mtadapt.models.pretrained.settings import Settings
    from mtadapt.models.pretrained.translator import PretrainedTranslator

    (folder,) = opening.folders
    return PretrainedTranslator(folder, opening.search_or(Settings.load(folder).search))


def _combined(opening: Opening) -> Translator:
    from mtadapt.models.combined.model import NETWORK, PHRASE, Settings
    from mtadapt.models.combined.translator import CombinedTranslator

    (folder,) = opening.folders
    weights = Settings.load(folder).weights
    phrase = _phrase(Opening([folder / PHRASE], memory=opening.memory))
    network = open_translator(opening._replace(folders=[folder / NETWORK]))
    return CombinedTranslator(phrase, network, weights)


KINDS: dict[str, Callable[[Opening], Translator]] = {
    "neural": _neural,
    "phrase": _phrase,
    "pretrained": _pretrained,
    "combined": _combined,
}


def open_translator(opening: Opening) -> Translator:
    """Several folders make an ensemble."""
    kinds = [settings_of(folder)["kind"] for folder in opening.folders]
    if len(kinds) > 1 and set(kinds) != {"neural"}:
        listed = ", ".join(kinds)
        raise InputError(f"Only `neural` models make an ensemble, but these are: {listed}.")
    if kinds[0] not in KINDS:
        raise InputError(
            f"{opening.folders[0]} is a `{kinds[0]}` model, which this release of mtadapt does "
            "not know; upgrade it."
        )
    return KINDS[kinds[0]](opening)


def open_trainable(folder: Path) -> "NeuralModel | PretrainedModel":
    if settings_of(folder)["kind"] == "pretrained":
        from mtadapt.models.pretrained.model import PretrainedModel

        return PretrainedModel.load(folder)
    from mtadapt.models.neural.model import NeuralModel

    return NeuralModel.load(folder)

"""From a name on the Hugging Face Hub, or a folder, to a model folder of our own."""

import json
import logging
from pathlib import Path
from pickle import UnpicklingError

from huggingface_hub import hf_hub_download
from safetensors import SafetensorError

from mtadapt.base.errors import InputError
from mtadapt.base.files import digest
from mtadapt.config.corpora import Languages, Published
from mtadapt.models.pretrained.families import MODEL_TYPES, set_languages
from mtadapt.models.pretrained.model import TransformersModel
from mtadapt.models.pretrained.settings import Settings

log = logging.getLogger(__name__)


def import_model(
    *, published: Published, languages: Languages, model: Path, folder: Path | None = None
) -> None:
    """`folder` is where `published` lies, if it is not on the Hub."""
    try:
        config_file = _config_file(published, folder)
        model_type = json.loads(config_file.read_bytes()).get("model_type")
        if model_type not in MODEL_TYPES:
            raise InputError(
                f"{published.name} is of type {model_type}, but only these can be adapted: "
                f"{', '.join(MODEL_TYPES)}."
            )
        # The Hub's cache keeps each file in a folder named for its commit.
        revision = digest(folder) if folder else config_file.parent.name
        standard = TransformersModel.read(folder or published.name, None if folder else revision)
    except (OSError, ValueError, RuntimeError, SafetensorError, UnpicklingError) as error:
        reason = str(error).strip().split("\n")[0]
        raise InputError(f"The model {published.name} could not be read: {reason}") from None
    cues = set_languages(standard, published, languages)
    settings = Settings(name=published.name, revision=revision, languages=languages, **dict(cues))
    standard.save(model, settings)
    log.info("Imported %s at revision %s", published.name, revision)


def _config_file(published: Published, folder: Path | None) -> Path:
    if folder:
        return folder / "config.json"
    return Path(hf_hub_download(published.name, "config.json", revision=published.revision))

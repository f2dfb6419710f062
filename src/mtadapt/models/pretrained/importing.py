"""From a name on the Hugging Face Hub, or a folder, to a model folder of our own."""

import json
import logging
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from huggingface_hub import hf_hub_download
from safetensors import SafetensorError

from mtadapt.base.errors import InputError
from mtadapt.base.files import digest
from mtadapt.config.corpora import Languages, Published
from mtadapt.models.pretrained.model import PretrainedModel, Settings
from mtadapt.text.languages import base_of

log = logging.getLogger(__name__)

# Multilingual families such as NLLB choose their languages in ways of their own.
_FAMILIES = ("marian", "t5")


def import_model(
    *, published: Published, languages: Languages, model: Path, folder: Path | None = None
) -> None:
    """`folder` is where `published` lies, if it is not on the Hub."""
    try:
        config_file = _config_file(published, folder)
        config = json.loads(config_file.read_bytes())
        if config.get("model_type") not in _FAMILIES:
            raise InputError(
                f"{published.name} is of type {config.get('model_type')}, but only these can be "
                f"adapted: {', '.join(_FAMILIES)}."
            )
        settings = Settings(
            name=published.name,
            # The Hub's cache keeps each file in a folder named for its commit.
            revision=digest(folder) if folder else config_file.parent.name,
            prefix=_prefix(published, config, languages),
            languages=languages,
        )
        imported = PretrainedModel.read(
            folder or published.name, settings, None if folder else settings.revision
        )
    except (OSError, ValueError, RuntimeError, SafetensorError, UnpicklingError) as error:
        reason = str(error).strip().split("\n")[0]
        raise InputError(f"The model {published.name} could not be read: {reason}") from None
    stated = getattr(imported.vocabulary.source.inner, "target_lang", None)
    if stated == base_of(languages.source) != base_of(languages.target):
        raise InputError(f"{published.name} translates into {stated}, not from it.")
    imported.save(model)
    log.info("Imported %s at revision %s", settings.name, settings.revision)


def _config_file(published: Published, folder: Path | None) -> Path:
    if folder:
        return folder / "config.json"
    return Path(hf_hub_download(published.name, "config.json", revision=published.revision))


def _prefix(published: Published, config: dict[str, Any], languages: Languages) -> str:
    if published.prefix is not None:
        return published.prefix
    tasks = config.get("task_specific_params") or {}
    task = tasks.get("translation_{}_to_{}".format(*map(base_of, languages.codes)))
    if tasks and not task:
        raise InputError(
            f"{published.name} lists no task from {languages.source} to {languages.target}; if it "
            "can translate these, give its `prefix`."
        )
    return str(task.get("prefix", "")) if task else ""

"""What every kind of model folder shares: a versioned settings file, and errors of one sentence."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from mtadapt.base.errors import InputError

SETTINGS = "settings.json"


def write_settings(folder: Path, kind: str, version: int, settings: Mapping[str, Any]) -> None:
    stored = {"kind": kind, "format_version": version, **settings}
    (folder / SETTINGS).write_text(json.dumps(stored, indent=2) + "\n")


def read_settings(folder: Path, newest_version: int) -> dict[str, Any]:
    settings: dict[str, Any] = json.loads((folder / SETTINGS).read_bytes())
    if settings["format_version"] not in range(1, newest_version + 1):
        raise InputError(
            f"{folder} has model format {settings['format_version']}, but this release of "
            f"mtadapt reads formats up to {newest_version}; upgrade it."
        )
    return settings


def settings_of(folder: Path) -> dict[str, Any]:
    """Of a model of any kind. The first format had only networks, and did not say so."""
    with reading_model(folder, SETTINGS):
        return {"kind": "neural", **json.loads((folder / SETTINGS).read_bytes())}


def copy_model(folder: Path, copy: Path, **changed_settings: Any) -> None:
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    settings = settings_of(folder) | changed_settings
    write_settings(copy, settings["kind"], settings["format_version"], settings)


@contextmanager
def reading_model(folder: Path, *files: str) -> Iterator[None]:
    for name in files:
        if not (folder / name).exists():
            raise InputError(f"{folder} is not a model folder: it has no {name}.")
    try:
        yield
    except (KeyError, ValueError, EOFError, SafetensorError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"The model in {folder} is damaged: {reason}") from None

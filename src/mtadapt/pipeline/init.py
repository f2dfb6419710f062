"""A new working folder."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import yaml

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Domain, Languages
from mtadapt.config.experiment import Experiment
from mtadapt.config.parts import File, files_of
from mtadapt.corpus.fetch import read_part
from mtadapt.formats.files import holds_pairs
from mtadapt.pipeline.sources import MONOLINGUAL
from mtadapt.project import PIPELINE

Files = Mapping[str, Sequence[Path]]

_SNAKEFILE = """from mtadapt.project import PIPELINE


include: str(PIPELINE / "Snakefile")
"""
_FOR_A_LAPTOP = """
# Two passes suit a laptop. With a GPU or more patience, delete these lines.
training: {epochs: 2}
network: {dropout: 0}
ensemble: {members: 1}"""
_FOR_A_MEMORY = """
# A network learns from the memory for as many epochs as suit two cores. More improve it.
subwords: {{merges: 4000}}
training: {{epochs: {epochs}}}"""
_COMMENTS = {
    "general": "Pairs of any kind, from which a general model learns. The more the better.",
    "text": "General text in the source language, against forgetting. Or else your own is used.",
    "source": "Mixed text in the source language, in which to look for your domain.",
    "target": "The same in the target language. Without a memory, this gives most of the gain.",
    "memory": "Pairs of your domain to train on, and to return as exact matches.",
    "sample": "Untranslated text of your domain. Or else the memory's is used.",
    "test": "Pairs of your domain for the report, or how many to cut from the memory.",
    "dev": "Pairs of your domain that tune and choose the model to ship, or how many to cut.",
}
_MOST_TO_CUT, _PAIRS_FOR_EACH_CUT = {"test": 1000, "dev": 500}, 10
_FEWEST_TO_CUT_FROM, _MOST_TO_READ = 200, 200_000
_TRAINING_BYTES, _MOST_EPOCHS = 16_000_000, 20  # The bytes are those of targets, in all epochs.


def init(
    folder: Path, languages: Mapping[str, str], domain: str, files: Files, model: str | None = None
) -> str:
    """Make the folder, and give the main job's target. With no `files`, it is the quick start."""
    for name in ("config.yaml", "Snakefile"):
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists already; nothing was changed.")
    if model or any(files.values()):
        config = _config(folder, languages, domain, files, model)
    elif languages not in ({"source": None, "target": None}, {"source": "en", "target": "es"}):
        raise InputError("Give your files too, such as --memory; see --help.")
    else:
        config, domain = (PIPELINE / "config.yaml").read_text("utf-8"), "ecom"
    Experiment.parse(yaml.safe_load(config))
    shutil.copytree(PIPELINE / "profiles", folder / "profiles", dirs_exist_ok=True)
    shutil.copytree(PIPELINE / "workflow/profiles", folder / "profiles", dirs_exist_ok=True)
    (folder / "config.yaml").write_text(config, "utf-8")
    (folder / "Snakefile").write_text(_SNAKEFILE, "utf-8")
    return f"results/{domain}/report.tsv"


def _config(
    folder: Path, languages: Mapping[str, str], domain: str, files: Files, model: str | None
) -> str:
    _check_arguments(languages, files, model)
    values: dict[str, Any] = {key: _parts(key, paths, folder) for key, paths in files.items()}
    values["memory"] += values.pop("corpus")
    if not (values["sample"] or values["memory"]):
        values["sample"], values["source"] = values["source"], []
    has_general_model = bool(model or files["general"])
    ending = "" if model else _FOR_A_LAPTOP
    if values["memory"]:
        sizes = _target_sizes(values["memory"], folder, Languages.parse(languages))
        if len(sizes) >= _FEWEST_TO_CUT_FROM:
            for key, most in _MOST_TO_CUT.items():
                values[key] = values[key] or min(most, len(sizes) // _PAIRS_FOR_EACH_CUT)
        elif not (has_general_model or values["dev"]):
            raise InputError(
                f"The memory has {len(sizes)} pairs, and at least {_FEWEST_TO_CUT_FROM} are needed "
                "to start from it alone. Give --model or --general as well."
            )
        if not has_general_model:
            epochs = min(_MOST_EPOCHS, 1 + _TRAINING_BYTES // sum(sizes))
            ending = _FOR_A_MEMORY.format(epochs=epochs)

    general = _entry("general", values, 1, "train")
    if model or files["text"]:
        general += _entry("text", values, 1)
    if model:
        name = _relative(Path(model), folder) if Path(model).is_dir() else model
        general.insert(0, f"  model: {json.dumps(name, ensure_ascii=False)}")
    lines = [
        "# Paths start at this folder. docs/configuration.md in mtadapt's source lists every key.",
        f"languages: {json.dumps(dict(languages))}",
        "\ngeneral:",
        *general,
        "\npool:",
        *_entry("source", values, 1),
        *_entry("target", values, 1),
        f"\ndomains:\n  {json.dumps(domain)}:",
        *(line for key in ("memory", "sample", "test", "dev") for line in _entry(key, values, 2)),
        *filter(None, [ending]),
    ]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _check_arguments(languages: Mapping[str, str], files: Files, model: str | None) -> None:
    has_pairs, has_text = files["memory"] or files["corpus"], files["sample"] or files["source"]
    if not all(languages.values()):
        raise InputError("Give the languages, as --source and --target.")
    if not (has_pairs or ((files["general"] or model) and has_text)):
        raise InputError("Give --memory, or else --model or --general with --sample.")
    for path in chain(*files.values()):
        if not path.is_file():
            raise InputError(f"There is no file {path}.")


def _parts(key: str, paths: Sequence[Path], folder: Path) -> list[Any]:
    """The files as the config lists them. Two that each hold one language are aligned."""
    names = [_relative(path, folder) for path in paths]
    may_be_sides = len(paths) == 2 and key not in MONOLINGUAL
    if may_be_sides and not any(holds_pairs(File(path=str(path)), path) for path in paths):
        return [dict(zip(("source", "target"), names, strict=True))]
    return list(names)


def _target_sizes(memory: list[Any], folder: Path, languages: Languages) -> list[int]:
    """The bytes of the translation of each different line."""
    parts = Domain.parse({"memory": memory}).memory
    sizes: dict[str, int] = {}
    for part in parts if isinstance(parts, list) else ():
        paths = {f: folder / f.name for f in files_of(part) if isinstance(f, File)}
        pairs = islice(read_part(part, paths, languages, wanted=[0, 1]), _MOST_TO_READ)
        sizes |= {source: len(target.encode()) + 1 for source, target in pairs}
    if not sizes:
        raise InputError("The memory holds no pairs in these languages.")
    return list(sizes.values())


def _entry(key: str, values: Mapping[str, Any], depth: int, label: str = "") -> list[str]:
    """A key under its comment. One with no value is there to be filled in."""
    value, indent = values[key], "  " * depth
    if isinstance(value, list) and len(value) == 1:
        (value,) = value
    text = json.dumps(value, ensure_ascii=False) if value else ""
    line = f"{label or key}: {text}" if text else f"# {label or key}:"
    return [f"{indent}# {_COMMENTS[key]}", f"{indent}{line}"]


def _relative(path: Path, folder: Path) -> str:
    """So that the folder can move with files that are inside it."""
    path, folder = (Path(os.path.normpath(each.absolute())) for each in (path, folder))
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)

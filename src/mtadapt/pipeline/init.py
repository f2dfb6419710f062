"""A new working folder, and where the workflow that it runs is installed."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from mtadapt.base.errors import InputError
from mtadapt.config.experiment import Experiment
from mtadapt.formats.files import READERS
from mtadapt.formats.streams import suffix_of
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
_SIZES_TO_CUT = {"test": 500, "dev": 300, "sample": 300}
_COMMENTS = {
    "general": "Pairs of any kind, from which the general model learns. The more the better.",
    "text": "General text in the source language, against forgetting. Or else the pool's is used.",
    "source": "Mixed text in the source language, in which to look for your domain.",
    "target": "The same in the target language. Text of your domain here gives most of the gain.",
    "sample": "Untranslated text of your domain.",
    "test": "Pairs of your domain for the report, or how many to cut from `corpus`.",
    "dev": "Pairs of your domain that choose the model to ship, or how many to cut.",
    "memory": "Pairs of your domain to train on as well.",
    "corpus": "Pairs of your domain to cut sets from. The rest joins the pools.",
}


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
        raise InputError("Give your files too, starting with --general; see --help.")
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
    has_general, has_test = files["general"] or model, files["test"] or files["corpus"]
    if not (all(languages.values()) and has_general and has_test):
        raise InputError("Give --source, --target, --general or --model, and --test or --corpus.")

    def entry(key: str, depth: int, label: str = "") -> list[str]:
        for path in files[key]:
            if not path.is_file():
                raise InputError(f"There is no file {path}.")
        paths = [_relative(path, folder) for path in files[key]]
        value: object = paths[0] if len(paths) == 1 else paths
        is_aligned = len(paths) == 2 and not any(suffix_of(path) in READERS for path in paths)
        if is_aligned and key not in ("source", "target", "sample", "text"):
            value = dict(zip(("source", "target"), paths, strict=True))
        if not paths and files["corpus"]:
            value = _SIZES_TO_CUT.get(key)
        text = json.dumps(value, ensure_ascii=False) if value else ""
        indent = "  " * depth
        return [
            f"{indent}# {_COMMENTS[key]}",
            f"{indent}{'' if text else '# '}{label or key}: {text}",
        ]

    general = entry("general", 1, "train")
    if model or files["text"]:
        general += entry("text", 1)
    if model:
        name = _relative(Path(model), folder) if Path(model).is_dir() else model
        general.insert(0, f"  model: {json.dumps(name, ensure_ascii=False)}")
    lines = [
        "# Paths start at this folder. docs/configuration.md in mtadapt's source lists every key.",
        f"languages: {json.dumps(dict(languages))}",
        "\ngeneral:",
        *general,
        "\npool:" + " {}" * (not files["source"] and not files["target"]),
        *entry("source", 1),
        *entry("target", 1),
        f"\ndomains:\n  {json.dumps(domain)}:",
        *(line for key in ("corpus", "sample", "test", "dev", "memory") for line in entry(key, 2)),
        *([] if model else [_FOR_A_LAPTOP]),
    ]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _relative(path: Path, folder: Path) -> str:
    """So that the folder can move with files that are inside it."""
    path, folder = path.absolute(), folder.absolute()
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)

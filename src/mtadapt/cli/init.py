"""`mtadapt init`."""

import argparse
import shlex
from pathlib import Path

SUMMARY = "make a folder in which to adapt a model; with no files, it holds the quick start"

_FILES = {
    "memory": ("--memory", "pairs of your domain, to train on; this alone is enough"),
    "corpus": ("--corpus", "the same as --memory"),
    "general": ("--general", "pairs of any kind, for a general model"),
    "text": ("--general-text", "with --model, general source-language text in place of such pairs"),
    "sample": ("--sample", "untranslated text of your domain"),
    "source": ("--source-text", "more text in the source language, which may be mixed"),
    "target": ("--target-text", "text in the target language, which may be mixed"),
    "test": (
        "--test",
        "pairs of your domain, for the report; or else they are cut from the memory",
    ),
    "dev": ("--dev", "pairs of your domain, to tune and choose the model; or else cut likewise"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument(
        "--source", metavar="CODE", help="the language to translate from, such as en"
    )
    parser.add_argument("--target", metavar="CODE", help="the language to translate into")
    parser.add_argument(
        "--domain", default="mine", help="a name for your kind of text; default: mine"
    )
    parser.add_argument(
        "--model",
        metavar="NAME",
        help="a pretrained model to adapt, such as Helsinki-NLP/opus-mt-en-es, or its folder",
    )
    files = parser.add_argument_group(
        "files", "Pairs are one bilingual file, or a source and a target file."
    )
    for key, (option, meaning) in _FILES.items():
        files.add_argument(
            option,
            dest=f"{key}_files",
            metavar="FILE",
            type=Path,
            nargs="+",
            default=[],
            help=meaning,
        )


def run(arguments: argparse.Namespace) -> None:
    from mtadapt.pipeline.init import init

    files = {key: getattr(arguments, f"{key}_files") for key in _FILES}
    languages = {"source": arguments.source, "target": arguments.target}
    target = init(arguments.folder, languages, arguments.domain, files, arguments.model)
    if (files["sample"] or files["source"]) and not (files["general"] or arguments.model):
        print("Untranslated source text is used only once there is a general corpus or model.")
    print(f"Next:\n  cd {shlex.quote(str(arguments.folder))}\n  snakemake --cores 8 {target}")

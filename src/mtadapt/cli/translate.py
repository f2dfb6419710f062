"""`mtadapt translate`."""

import argparse
import shutil
import sys
from pathlib import Path
from typing import BinaryIO

from mtadapt.base.errors import InputError
from mtadapt.cli.options import add_file_options, file_from, positive

SUMMARY = "translate standard input a line for a line, or fill in a PO, XLIFF or CSV file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models",
        metavar="MODEL",
        type=Path,
        nargs="+",
        help="a model folder, such as results/ecom/model; several make an ensemble. "
        "A file after them is read instead of standard input",
    )
    parser.add_argument(
        "--beam-size", type=positive, metavar="N", help="default: the model's own setting"
    )
    parser.add_argument(
        "--line-by-line",
        action="store_true",
        help="answer each line before reading the next, as at a terminal; slower in bulk",
    )
    parser.add_argument(
        "--output", "-o", metavar="FILE", type=Path, help="default: standard output"
    )
    parser.add_argument(
        "--glossary",
        metavar="FILE",
        type=Path,
        help="terms and their translations, in any bilingual format",
    )
    add_file_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from smart_open.compression import compression_wrapper

    from mtadapt.base.files import atomically

    if not (path := arguments.output):
        _translate(arguments, sys.stdout.buffer)
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file, so it cannot be replaced.")
    with atomically(path.resolve()) as partial, partial.open("wb") as file:
        if path.exists():
            shutil.copymode(path, partial)
        with compression_wrapper(file, "wb", filename=path.name) as output:
            _translate(arguments, output)


def _translate(arguments: argparse.Namespace, output: BinaryIO) -> None:
    from mtadapt.config.corpora import Languages
    from mtadapt.config.parts import File
    from mtadapt.engine.segments import BLOCK_LINES, translate_in_blocks
    from mtadapt.formats.files import READERS, read_bilingual, read_side
    from mtadapt.formats.fill import fill
    from mtadapt.formats.streams import decode, suffix_of
    from mtadapt.loading import load_translator
    from mtadapt.models.folder import settings_of

    *models, last = arguments.models
    path = last if models and last.is_file() else None
    models, glossary = models if path else arguments.models, None
    if terms := arguments.glossary:
        languages = Languages(**settings_of(models[0])["languages"])
        glossary = dict(read_bilingual(File(path=str(terms)), terms, languages))
    translator = load_translator(*models, glossary=glossary, beam_size=arguments.beam_size)
    file = file_from(path or Path("-"), arguments)
    if suffix_of(file.name) in READERS:
        content, count = fill(file, translator)
        output.write(content)
        print(f"Filled in {count:,} translations, marked for review.", file=sys.stderr)
        return
    lines = (
        read_side(file, path) if path else decode(sys.stdin.buffer, "standard input", file.encoding)
    )
    is_interactive = arguments.line_by_line or (not path and sys.stdin.isatty())
    for block in translate_in_blocks(translator, lines, 1 if is_interactive else BLOCK_LINES):
        output.write("".join(f"{line}\n" for line in block).encode())
        output.flush()

"""`mtadapt translate`."""

import argparse
import json
import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

from mtadapt.base.errors import InputError
from mtadapt.cli.options import add_file_options, file_from, positive

if TYPE_CHECKING:
    from mtadapt.engine.engine import Engine
    from mtadapt.engine.fill import Draft
    from mtadapt.text.translation import Translation

SUMMARY = "translate standard input a line for a line, or fill in what a file or folder lacks"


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
    parser.add_argument(
        "--keep", metavar="FILE", type=Path, help="terms never to translate, one a line"
    )
    parser.add_argument(
        "--details",
        action="store_true",
        help="print a JSON object for each translation, with its confidence, origin and warnings",
    )
    add_file_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from mtadapt.formats.filling import is_structured, starts_as_markup

    logging.basicConfig(format="%(message)s")
    logging.getLogger("mtadapt.base.progress").setLevel(logging.INFO)
    *models, path = arguments.models
    if not (models and path.exists() and not path.is_dir()):
        models, path = arguments.models, None
    if (output := arguments.output) and output.exists() and not output.is_file():
        raise InputError(f"{output} is not an ordinary file, so it cannot be replaced.")
    if path and path.is_file():
        with path.open("rb") as file:
            if is_structured(path.name) or starts_as_markup(file.read(100)):
                return _fill(_load(models, arguments), path, arguments)
    is_for_details = arguments.details and output and output.suffix in (".json", ".jsonl")
    if output and is_structured(output.name) and not is_for_details:
        raise InputError(
            f"Lines of text would not make a valid {output.name}; to fill in a file, name it "
            "after the model."
        )
    return _translate_lines(_load(models, arguments), path, arguments)


def _load(models: list[Path], arguments: argparse.Namespace) -> "Engine":
    from mtadapt.config.corpora import Languages
    from mtadapt.config.parts import File
    from mtadapt.formats.files import read_bilingual, read_text
    from mtadapt.loading import load_translator
    from mtadapt.models.folder import settings_of

    glossary = None
    if terms := arguments.glossary:
        languages = Languages(**settings_of(models[0])["languages"])
        glossary = dict(read_bilingual(File(path=str(terms)), terms, languages))
    keep = list(filter(None, read_text(arguments.keep))) if arguments.keep else []
    return load_translator(*models, glossary=glossary, keep=keep, beam_size=arguments.beam_size)


def _fill(engine: "Engine", path: Path, arguments: argparse.Namespace) -> None:
    from mtadapt.engine.fill import Draft, fill_file

    file = file_from(path, arguments)
    if arguments.output:
        draft = fill_file(engine, file, arguments.output)
    else:
        draft = Draft(engine, file, path.read_bytes())
        if not arguments.details:
            sys.stdout.buffer.write(draft.render())
    _report(draft, path, arguments)


def _report(draft: "Draft", path: Path, arguments: argparse.Namespace) -> None:
    if arguments.details:
        for gap, translation in zip(draft.gaps, draft.translations, strict=True):
            line = _details(translation, file=str(path), place=gap.place, source=gap.text)
            sys.stdout.buffer.write(f"{line}\n".encode())
    warned = sum(bool(translation.warnings) for translation in draft.translations)
    summary = f"Filled in {len(draft.gaps):,} translations, marked for review"
    print(f"{summary}; {warned:,} have warnings." if warned else f"{summary}.", file=sys.stderr)


def _translate_lines(engine: "Engine", path: Path | None, arguments: argparse.Namespace) -> None:
    from mtadapt.base.files import taking_turns
    from mtadapt.base.lines import in_blocks
    from mtadapt.engine.engine import BLOCK_LINES
    from mtadapt.formats.files import read_side
    from mtadapt.formats.streams import decode, writing

    def write(stream: IO[bytes]) -> bool:
        block: list[str] = []
        for block in in_blocks(lines, 1 if is_interactive else BLOCK_LINES):
            texts = (
                map(_details, engine.details(block))
                if arguments.details
                else engine.translate(block)
            )
            stream.write("".join(f"{text}\n" for text in texts).encode())
            stream.flush()
        return bool(block)

    file = file_from(path or Path("-"), arguments)
    lines: Iterator[str] = (
        read_side(file, path)
        if path
        else (
            line.removesuffix("\n").removesuffix("\r")
            for line in decode(sys.stdin.buffer, "standard input", file.encoding)
        )
    )
    is_interactive = arguments.line_by_line or (not path and sys.stdin.isatty())
    if not arguments.output:
        write(sys.stdout.buffer)
        return
    output = arguments.output.resolve()
    with taking_turns(output), writing(output) as stream:
        if not write(stream) and output.exists() and output.stat().st_size:
            raise InputError(f"There was nothing to translate, so {output.name} is left as it is.")


def _details(translation: "Translation", **context: str) -> str:
    text, confidence, origin, warnings = translation[:4]
    record = {"translation": text, "confidence": confidence, "origin": origin, "warnings": warnings}
    return json.dumps(context | record, ensure_ascii=False)

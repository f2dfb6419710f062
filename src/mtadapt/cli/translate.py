"""`mtadapt translate`."""

import argparse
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

SUMMARY = "translate standard input a line for a line, or fill in what a file or folder lacks"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models",
        metavar="MODEL",
        type=Path,
        nargs="+",
        help="a model folder, such as results/ecom/model; several make an ensemble. "
        "A file or folder after them is read instead of standard input",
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
        "--output",
        "-o",
        metavar="PATH",
        type=Path,
        help="a file or folder; default: standard output",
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
    if not (models and path.exists()) or _is_model(path):
        models, path = arguments.models, None
    if path and path.is_dir():
        return _fill_folder(models, path, arguments)
    if (output := arguments.output) and output.exists() and not output.is_file():
        raise InputError(f"{output} is not an ordinary file, so it cannot be replaced.")
    if path and path.is_file():
        with path.open("rb") as file:
            if is_structured(path.name) or starts_as_markup(file.read(100)):
                return _fill(_load(models, arguments), path, arguments)
    if output and is_structured(output.name) and not (arguments.details and _takes_details(output)):
        raise InputError(
            f"Lines of text would not make a valid {output.name}; to fill in a file, name it "
            "after the model."
        )
    return _translate_lines(_load(models, arguments), path, arguments)


def _is_model(path: Path) -> bool:
    """A folder of strings may have a `settings.json` too."""
    from mtadapt.models.folder import SETTINGS

    return (path / SETTINGS).is_file() and b'"format_version"' in (path / SETTINGS).read_bytes()


def _takes_details(path: Path) -> bool:
    """Not a file of strings or a corpus, which are JSON too."""
    is_free = not path.exists() or b'{"translation": "'.startswith(path.read_bytes()[:17])
    return is_free and path.suffix in (".json", ".jsonl", ".ndjson")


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
    print(f"Filled in {_report(draft, path, arguments)}.", file=sys.stderr)


def _fill_folder(models: list[Path], folder: Path, arguments: argparse.Namespace) -> None:
    from mtadapt.engine.fill import fill_file
    from mtadapt.formats.codes import OtherLanguageError
    from mtadapt.formats.folders import files_to_fill
    from mtadapt.formats.prose.whole import AlreadyTranslatedError

    if not arguments.output or arguments.output.is_file():
        raise InputError(
            f"{folder} is a folder but no model; to translate it, name an output folder with `-o`."
        )
    engine = _load(models, arguments)
    plan = files_to_fill(folder, arguments.output, engine.languages)
    chosen = {path: output for path, output in plan.items() if output}
    failures = 0
    for number, (path, output) in enumerate(chosen.items(), start=1):
        try:
            draft = fill_file(engine, file_from(path, arguments), output, only_if_gaps=True)
            outcome = f"{output}: {_report(draft, path, arguments)}."
        except (AlreadyTranslatedError, OtherLanguageError) as error:
            outcome = str(error)
        except (InputError, OSError) as error:
            outcome, failures = f"Failed: {error}", failures + 1
        print(f"[{number}/{len(chosen)}] {outcome}", file=sys.stderr)
    if left := [str(path.relative_to(folder)) for path in plan if path not in chosen]:
        names = ", ".join(left[:10]) + (f" and {len(left) - 10:,} more" if left[10:] else "")
        print(f"Left out, as of other kinds or languages: {names}.", file=sys.stderr)
    if failures:
        raise InputError(f"{failures:,} of the {len(chosen):,} files could not be translated.")
    if not chosen:
        raise InputError(f"{folder} has no file to translate from `{engine.languages.source}`.")


def _report(draft: "Draft", path: Path, arguments: argparse.Namespace) -> str:
    """Prints any details, and gives a summary."""
    from mtadapt.engine.fill import as_json_lines

    if arguments.details:
        sys.stdout.buffer.write(as_json_lines({"file": str(path)} | r for r in draft.records()))
    summary = f"{len(draft.gaps):,} translation{'s' * (len(draft.gaps) != 1)} to review"
    warned = sum(bool(translation.warnings) for translation in draft.translations)
    return f"{summary}, {warned:,} with warnings" if warned else summary


def _translate_lines(engine: "Engine", path: Path | None, arguments: argparse.Namespace) -> None:
    from mtadapt.base.files import taking_turns
    from mtadapt.base.lines import in_blocks
    from mtadapt.engine.engine import BLOCK_LINES
    from mtadapt.engine.fill import as_json_lines, record_of
    from mtadapt.formats.files import read_side
    from mtadapt.formats.streams import decode, writing

    def write(stream: IO[bytes]) -> bool:
        block: list[str] = []
        for block in in_blocks(lines, 1 if is_interactive else BLOCK_LINES):
            if arguments.details:
                stream.write(as_json_lines(map(record_of, engine.details(block))))
            else:
                stream.write("".join(f"{text}\n" for text in engine.translate(block)).encode())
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

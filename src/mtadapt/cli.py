"""The `mtadapt` command. Heavy imports wait inside the commands, so that help is instant."""

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from mtadapt.errors import InputError


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(argv)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # End quietly under `| head`.
    try:
        arguments.run(arguments)
    except InputError as error:
        sys.exit(f"mtadapt: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mtadapt", description="Use the models that the mtadapt workflow makes."
    )
    parser.add_argument("--version", action="version", version=version("mtadapt"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    summary = "translate standard input to standard output, a line for a line"
    translate = commands.add_parser("translate", help=summary, description=summary)
    translate.add_argument(
        "models",
        metavar="MODEL",
        type=Path,
        nargs="+",
        help="a model folder, such as results/ecom/model; several make an ensemble",
    )
    translate.add_argument(
        "--beam-size", type=_positive, metavar="N", help="default: the model's own setting"
    )
    translate.add_argument(
        "--line-by-line",
        action="store_true",
        help="answer each line before reading the next, as at a terminal; slower in bulk",
    )
    translate.set_defaults(run=_translate)
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _translate(arguments: argparse.Namespace) -> None:
    from mtadapt.corpus.lines import decode_lines
    from mtadapt.neural.translator import NeuralTranslator
    from mtadapt.translation import BLOCK_LINES, translate_in_blocks

    translator = NeuralTranslator.load(*arguments.models)
    if arguments.beam_size:
        translator.search = translator.search.model_copy(update={"beam_size": arguments.beam_size})
    lines = decode_lines(sys.stdin.buffer, "standard input")
    block_lines = 1 if arguments.line_by_line or sys.stdin.isatty() else BLOCK_LINES
    for block in translate_in_blocks(translator, lines, block_lines):
        sys.stdout.buffer.write("".join(f"{line}\n" for line in block).encode())
        sys.stdout.buffer.flush()

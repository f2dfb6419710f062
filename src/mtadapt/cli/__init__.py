"""The `mtadapt` command. Heavy imports wait inside each `run`, so that help is instant."""

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version

from mtadapt.base.errors import InputError
from mtadapt.base.startup import collect_garbage_rarely
from mtadapt.cli import convert, init, kept, learn, score, serve, translate


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(argv)
    collect_garbage_rarely()
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # End quietly under `| head`.
    try:
        arguments.run(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"mtadapt: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mtadapt", description="Adapt machine translation to a domain."
    )
    parser.add_argument("--version", action="version", version=version("mtadapt"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (init, translate, learn, serve, score, convert, kept):
        name, summary = module.__name__.rpartition(".")[2], module.SUMMARY
        command = commands.add_parser(name, help=summary.replace("%", "%%"), description=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser

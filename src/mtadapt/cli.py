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
        prog="mtadapt", description="Translate with adapted models, and score translations."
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

    summary = "score translations, with 95%% intervals and paired tests against the first"
    score = commands.add_parser("score", help=summary, description=summary % ())
    score.add_argument("hypotheses", metavar="HYP", type=Path, nargs="+", help="a system's output")
    score.add_argument("--language", required=True, help="the language of the files, such as es")
    score.add_argument(
        "--reference",
        metavar="REF",
        type=Path,
        action="append",
        required=True,
        help="a reference translation; repeat the option for several",
    )
    score.add_argument(
        "--synonyms", metavar="FILE", type=Path, help="a thesaurus or WordNet for METEOR"
    )
    score.add_argument(
        "--tokeniser",
        choices=["13a", "intl", "char", "zh", "none"],
        help="for BLEU and METEOR; default: the language's. Use none for tokenised text",
    )
    score.set_defaults(run=_score)

    summary = "list the models and translations that are kept so that no edit repeats them"
    kept = commands.add_parser("kept", help=summary, description=summary)
    kept.add_argument(
        "results", metavar="RESULTS", type=Path, help="an experiment's results folder"
    )
    kept.add_argument("--prune", action="store_true", help="delete those that are superseded")
    kept.set_defaults(run=_kept)
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _translate(arguments: argparse.Namespace) -> None:
    from mtadapt.corpus.lines import decode_lines
    from mtadapt.loading import load_translator
    from mtadapt.translation import BLOCK_LINES, translate_in_blocks

    translator = load_translator(arguments.models, beam_size=arguments.beam_size)
    lines = decode_lines(sys.stdin.buffer, "standard input")
    block_lines = 1 if arguments.line_by_line or sys.stdin.isatty() else BLOCK_LINES
    for block in translate_in_blocks(translator, lines, block_lines):
        sys.stdout.buffer.write("".join(f"{line}\n" for line in block).encode())
        sys.stdout.buffer.flush()


def _score(arguments: argparse.Namespace) -> None:
    from mtadapt.evaluation.metrics import TITLES
    from mtadapt.evaluation.score_files import score_files
    from mtadapt.evaluation.tables import as_tsv, for_terminal

    comparison = score_files(
        arguments.hypotheses,
        arguments.reference,
        arguments.language,
        arguments.synonyms,
        arguments.tokeniser,
    )
    table = comparison.table()
    if not sys.stdout.isatty():
        sys.stdout.write(as_tsv(table))
        return
    print(for_terminal(table), end="\n\n")
    for key, metric in comparison.metrics.items():
        print(f"{TITLES[key]:7} {metric.signature}")
    if statement := comparison.disagreement():
        print(f"\n{statement}")


def _kept(arguments: argparse.Namespace) -> None:
    from mtadapt.jobs.store import FOLDER, listing, prune

    store = arguments.results / FOLDER
    if not store.is_dir():
        raise InputError(f"Nothing is kept in {arguments.results}; is it a results folder?")
    print(f"Freed {prune(store):,.0f} MB" if arguments.prune else "\n".join(listing(store)))

"""`mtadapt translate`."""

import argparse
import logging
import sys
from pathlib import Path

from mtadapt.cli.options import add_file_options, file_from, positive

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
    from mtadapt.engine.task import Task, models_and_input

    logging.basicConfig(format="%(message)s")
    logging.getLogger("mtadapt.base.progress").setLevel(logging.INFO)
    models, path = models_and_input(arguments.models)
    task = Task(
        models,
        options=file_from(path or Path("-"), arguments),
        output=arguments.output,
        glossary=arguments.glossary,
        keep=arguments.keep,
        beam_size=arguments.beam_size,
        wants_details=arguments.details,
        is_line_by_line=arguments.line_by_line,
    )
    for news in task.run(path):
        print(news, file=sys.stderr)

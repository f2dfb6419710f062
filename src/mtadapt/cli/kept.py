"""`mtadapt kept`."""

import argparse
from pathlib import Path

from mtadapt.base.errors import InputError

SUMMARY = "list the models and translations that are kept so that no edit repeats them"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", metavar="RESULTS", type=Path, help="an experiment's results folder"
    )
    parser.add_argument("--prune", action="store_true", help="delete those that are superseded")


def run(arguments: argparse.Namespace) -> None:
    from mtadapt.pipeline.store import FOLDER, listing, prune

    store = arguments.results / FOLDER
    if not store.is_dir():
        raise InputError(f"Nothing is kept in {arguments.results}; is it a results folder?")
    print(f"Freed {prune(store):,.0f} MB" if arguments.prune else "\n".join(listing(store)))

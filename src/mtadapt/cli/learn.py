"""`mtadapt learn`. It writes to the model's log of corrections, and never loads the model."""

import argparse
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair, normalise
from mtadapt.cli.options import add_file_options, file_from

if TYPE_CHECKING:
    from mtadapt.config.corpora import Languages
    from mtadapt.models.memory.corrections import Corrections

SUMMARY = "teach a model corrected translations at once, or undo or export what it has learned"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", type=Path, help="a model folder, such as results/ecom/model"
    )
    parser.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="*",
        help="bilingual files, of which only confirmed pairs are read; or a file in one language "
        "and then its translation",
    )
    parser.add_argument(
        "--undo",
        action="store_true",
        help="withdraw the pairs in the files, or with no file, those that were learned last",
    )
    parser.add_argument(
        "--export", metavar="FILE.tmx", type=Path, help="write the corrections that are in force"
    )
    add_file_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from mtadapt.config.corpora import Languages
    from mtadapt.models.folder import settings_of
    from mtadapt.models.memory.corrections import Corrections

    files, export = arguments.files, arguments.export
    if not (files or arguments.undo or export):
        raise InputError("Name the files to learn from, or give --undo or --export.")
    if export and (export.suffix.lower() != ".tmx" or export.exists()):
        raise InputError(f"--export needs the name of a new .tmx file, which {export} is not.")
    languages = Languages(**settings_of(arguments.model)["languages"])
    # All are read first, so that nothing is learned if one is at fault.
    pairs = list(_pairs_in(arguments, languages))
    corrections = Corrections(arguments.model)
    if arguments.undo:
        _undo(corrections, pairs if files else None)
    elif files:
        _learn(corrections, pairs, languages)
    if export:
        _export(corrections, export, languages)


def _pairs_in(arguments: argparse.Namespace, languages: "Languages") -> Iterator[Pair]:
    from mtadapt.formats.files import holds_pairs, read_aligned, read_bilingual

    sides = [(file_from(path, arguments), path) for path in arguments.files]
    if len(sides) == 2 and not holds_pairs(*sides[0]):
        yield from filter(all, read_aligned(sides, languages, as_written=True))
        return
    for file, path in sides:
        yield from read_bilingual(file, path, languages, as_written=True)


def _learn(corrections: "Corrections", pairs: list[Pair], languages: "Languages") -> None:
    from mtadapt.text.faults import has_same_syntax

    sound, faulty = list[Pair](), list[Pair]()
    for pair in pairs:
        (sound if has_same_syntax(*pair, languages) else faulty).append(pair)
    new = corrections.learn(sound)
    print(f"Learned {_counted(len(new))}; the log is {corrections.path}.")
    if known := len(sound) - len(new):
        print(f"Passed over {known:,} that were known, or corrected again further on.")
    if faulty:
        print(f"Left out {len(faulty):,} that change a placeholder or tag: {_shown(faulty)}")


def _undo(corrections: "Corrections", pairs: list[Pair] | None) -> None:
    if not (undone := corrections.undo(pairs)):
        raise InputError(
            "None of these was learned." if pairs is not None else "There is nothing to undo."
        )
    print(f"Undid {_counted(len(undone))}: {_shown(undone)}")


def _export(corrections: "Corrections", path: Path, languages: "Languages") -> None:
    from mtadapt.base.files import atomically
    from mtadapt.formats.tmx_writing import as_tmx

    units = [(entry.pair, datetime.fromisoformat(entry.time)) for entry in corrections.latest]
    with atomically(path) as partial:
        partial.write_bytes(as_tmx(units, languages))
    print(f"Wrote {_counted(len(units))} to {path}.")


def _counted(count: int) -> str:
    return f"{count:,} correction{'s' * (count != 1)}"


def _shown(pairs: list[Pair]) -> str:
    return " → ".join(map(normalise, pairs[0])) + ", and others" * (len(pairs) > 1)

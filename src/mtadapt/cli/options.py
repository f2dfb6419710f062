"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mtadapt.config.parts import File


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of text and tables; default: utf-8")
    parser.add_argument(
        "--columns",
        nargs=2,
        metavar=("SOURCE", "TARGET"),
        type=lambda text: int(text) if text.isdecimal() else text,
        help="a table's headings or column numbers, if its header does not name the languages",
    )


def file_from(path: Path, arguments: argparse.Namespace) -> "File":
    from mtadapt.config.parts import File

    columns = arguments.columns and dict(zip(("source", "target"), arguments.columns, strict=True))
    member = getattr(arguments, "member", None)
    return File.parse(
        {"path": str(path), "member": member, "encoding": arguments.encoding, "columns": columns}
    )

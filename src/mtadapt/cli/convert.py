"""`mtadapt convert`."""

import argparse
import re
import sys
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.cli.options import add_file_options, file_from

SUMMARY = "write a bilingual file, or two aligned ones, as tab-separated pairs"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a bilingual file, or the source side"
    )
    parser.add_argument(
        "target_file", metavar="TARGET_FILE", type=Path, nargs="?", help="the target side"
    )
    parser.add_argument(
        "--source", required=True, metavar="CODE", help="the source language, such as en"
    )
    parser.add_argument("--target", required=True, metavar="CODE", help="the target language")
    parser.add_argument("--member", metavar="PATTERN", help="what to read inside an archive")
    add_file_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from mtadapt.config.corpora import Languages
    from mtadapt.formats.files import read_aligned, read_units

    languages = Languages.parse({"source": arguments.source, "target": arguments.target})
    path = arguments.file
    paths = (
        [path, arguments.target_file]
        if arguments.target_file
        else _wmt_sides(path, *languages.codes)
    )
    if paths:
        pairs = read_aligned([(file_from(side, arguments), side) for side in paths], languages)
    else:
        pairs = read_units(file_from(path, arguments), path, languages)
    units = left_out = 0
    for source, target in pairs:
        units += bool(source or target)
        if source and target:
            sys.stdout.buffer.write(f"{source}\t{target}\n".encode())
        else:
            left_out += bool(source or target)
    if not units:
        raise InputError(f"{path} has no text.")
    if left_out:
        print(f"Left out {left_out:,} units that are untranslated or unconfirmed.", file=sys.stderr)


def _wmt_sides(path: Path, source: str, target: str) -> list[Path]:
    """WMT's two SGML files differ only in name, so either stands for both."""
    if not (match := re.fullmatch(r"(.*)-(?:src|ref)\.\w+(\.sgm.*)", path.name)):
        return []
    return [
        path.with_name(f"{match[1]}-{side}{match[2]}")
        for side in (f"src.{source}", f"ref.{target}")
    ]

"""Gather the parts of a corpus, wherever they are, into plain aligned files."""

import logging
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from fnmatch import fnmatchcase
from itertools import zip_longest
from pathlib import Path
from typing import IO

from smart_open.compression import compression_wrapper

from mtadapt.config.corpora import AlignedFiles, File, Languages, Part, Wheel, files_of
from mtadapt.corpus.catalogues import read_wheel
from mtadapt.corpus.lines import create, decode_lines
from mtadapt.errors import InputError
from mtadapt.progress import Progress

log = logging.getLogger(__name__)

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_UNREADABLE = (OSError, EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


def fetch(
    parts: list[Part],
    files: list[Path],
    languages: Languages,
    sides: list[Path],
    is_target_text: bool = False,
) -> None:
    """Write `parts` to two `sides`, or to one, which takes a wheel's source or target text.

    `files` says where each file or wheel that `parts` names lies on disk, in the same order.
    """
    names = [name for part in parts for name in files_of(part)]
    paths = dict(zip(names, files, strict=True))
    progress = Progress("lines")
    with ExitStack() as stack:
        outputs = [stack.enter_context(create(side)) for side in sides]
        for part in parts:
            for row in _read_part(part, paths, languages):
                for output, line in zip(outputs, row[-1:] if is_target_text else row, strict=False):
                    output.write(f"{line}\n")
                progress.advance()
    log.info("%s lines", f"{progress.done:,}")


def _read_part(
    part: Part, paths: dict[File | Wheel, Path], languages: Languages
) -> Iterator[tuple[str, ...]]:
    match part:
        case Wheel():
            if not languages.source.lower().startswith("en"):
                raise InputError(f"{part.wheel} can only serve English as `languages.source`.")
            return read_wheel(paths[part], languages.target)
        case AlignedFiles():
            return _read_aligned(part, paths)
        case File():
            return zip(read_file(part, paths[part]))


def _read_aligned(part: AlignedFiles, paths: dict[File | Wheel, Path]) -> Iterator[tuple[str, str]]:
    source_lines = target_lines = 0
    text_is_left_over = False
    sides = (read_file(file, paths[file]) for file in (part.source, part.target))
    for source, target in zip_longest(*sides):
        source_lines += source is not None
        target_lines += target is not None
        if source is not None and target is not None:
            yield source, target
        elif source or target:  # Blank lines at the end of one file shift nothing.
            text_is_left_over = True
    if text_is_left_over:
        raise InputError(
            f"{part.source} has {source_lines:,} lines but {part.target} has {target_lines:,}, "
            "so they cannot be aligned."
        )


def read_file(file: File, path: Path) -> Iterator[str]:
    if not file.member and str(file).endswith(_ARCHIVES):
        raise InputError(f"{file} is an archive; name the file to read in it with `member`.")
    try:
        streams = _open_members(path, file.member) if file.member else _open_whole(path)
        found = False
        for name, stream in streams:
            found = True
            yield from decode_lines(compression_wrapper(stream, "rb", filename=name), file)
    except _UNREADABLE as error:
        raise InputError(f"{file} cannot be read: {error}.") from None
    if not found:
        raise InputError(f"There is no {file}.")


def _open_whole(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with path.open("rb") as stream:
        yield path.name, stream


def _open_members(path: Path, pattern: str) -> Iterator[tuple[str, IO[bytes]]]:
    """Members are streamed and never unpacked, so an archive cannot write anywhere."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zip_file:
            for name in zip_file.namelist():
                if fnmatchcase(name, pattern) and not name.endswith("/"):
                    yield name, zip_file.open(name)
    else:
        with tarfile.open(path) as tar_file:
            for member in tar_file:
                wanted = member.isfile() and fnmatchcase(member.name.removeprefix("./"), pattern)
                if wanted and (stream := tar_file.extractfile(member)):
                    yield member.name, stream

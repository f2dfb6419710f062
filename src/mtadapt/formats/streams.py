"""The bytes of a file, which may be compressed or in an archive, and its lines of text."""

import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from smart_open.compression import compression_wrapper

from mtadapt.base.errors import InputError
from mtadapt.config.parts import File

LONGEST_LINE = 1_000_000
# Text packs about fivefold, and XML twentyfold.
_MOST_EXPANSION, _ALWAYS_ALLOWED = 200, 100_000_000

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_UNREADABLE = (OSError, EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
_UNDECODED = re.compile("[\udc80-\udcff]")


class Stream(NamedTuple):
    file: File
    suffix: str  # In lower case, and without that of any compression.
    content: IO[bytes]


def suffix_of(name: str) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


@contextmanager
def open_streams(file: File, path: Path) -> Iterator[Iterator[Stream]]:
    """The file, or each member that it names."""
    if not file.member and str(file).lower().endswith(_ARCHIVES):
        raise InputError(f"{file} is an archive; name the file to read in it with `member`.")
    try:
        yield _streams(file, path)
    except _UNREADABLE as error:
        raise InputError(f"{file} cannot be read: {error}.") from None


def check_unpacked_size(size: int, packed: int, name: object) -> None:
    if size > max(_ALWAYS_ALLOWED, _MOST_EXPANSION * packed):
        raise InputError(
            f"{name} unpacks to over {_MOST_EXPANSION} times its size; unpack it first."
        )


def decode(content: IO[bytes], name: object, encoding: str = "utf-8") -> Iterator[str]:
    """Each line with its ending. Lines end at LF and nowhere else."""
    text = io.TextIOWrapper(content, encoding, errors="surrogateescape", newline="\n")
    advice = "save it as UTF-8, or name its `encoding`"
    number = 0
    try:
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), start=1):
            if number == 1 and line.count("\r") > 1 and not line.endswith("\n"):
                raise InputError(f"{name} ends its lines with CR alone; save it with LF or CRLF.")
            if number == 1 and "\0" in line:
                raise InputError(f"{name} looks like UTF-16 or binary data; {advice}.")
            if len(line) > LONGEST_LINE:
                raise InputError(f"Line {number} of {name} has over {LONGEST_LINE:,} characters.")
            if not line.isascii() and _UNDECODED.search(line):
                raise InputError(f"Line {number} of {name} is not {encoding.upper()}; {advice}.")
            yield line
    except UnicodeError:
        raise InputError(
            f"From line {number + 1}, {name} is not {encoding.upper()}; {advice}."
        ) from None


def _streams(file: File, path: Path) -> Iterator[Stream]:
    name = None
    with path.open("rb") as whole:
        members = _members(whole, file.member) if file.member else [(file.name, whole)]
        for name, packed in members:
            content = compression_wrapper(packed, "rb", filename=name.lower())
            if content is not whole:
                content = io.BufferedReader(_Limited(content, path.stat().st_size, file), 1 << 16)
            yield Stream(file, suffix_of(name), content)
    if name is None:
        raise InputError(f"There is no {file}.")


def _members(archive: IO[bytes], pattern: str) -> Iterator[tuple[str, IO[bytes]]]:
    """Members are streamed and never unpacked, so an archive cannot write anywhere."""
    is_zip = zipfile.is_zipfile(archive)
    archive.seek(0)
    if is_zip:
        with zipfile.ZipFile(archive) as zip_file:
            for name in zip_file.namelist():
                if (
                    fnmatchcase(name, pattern)
                    and not name.endswith("/")
                    and "__MACOSX/" not in name
                ):
                    yield name, zip_file.open(name)
    else:
        with tarfile.open(fileobj=archive) as tar_file:
            for member in tar_file:
                wanted = member.isfile() and fnmatchcase(member.name.removeprefix("./"), pattern)
                if wanted and (stream := tar_file.extractfile(member)):
                    yield member.name, stream


class _Limited(io.RawIOBase):
    def __init__(self, content: IO[bytes], packed: int, name: object) -> None:
        self.content, self.size = content, 0
        self.check = partial(check_unpacked_size, packed=packed, name=name)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.content.read(len(buffer))
        self.size += len(data)
        self.check(self.size)
        buffer[: len(data)] = data
        return len(data)

"""The bytes of a file, which may be compressed or in an archive, and its lines of text."""

import glob
import io
import lzma
import re
import shutil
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
from mtadapt.base.files import replacing
from mtadapt.config.parts import File

LONGEST_LINE = 1_000_000
# Text packs about fivefold, and XML twentyfold.
_MOST_EXPANSION, _ALWAYS_ALLOWED = 200, 100_000_000

XLIFF = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".txlf")
BILINGUAL = (
    *XLIFF,
    ".po",
    ".pot",
    ".tmx",
    ".csv",
    ".tsv",
    ".xlsx",
    ".jsonl",
    ".ndjson",
    ".ts",
    ".xcstrings",
)
_SUFFIX_BY_ROOT = {b"xliff": ".xlf", b"tmx": ".tmx", b"resources": ".android", b"TS": ".qt"}
_ROOT = re.compile(rb"\A(?:[^<]++|<!--.*?-->|<[?!][^>]*>)*+<(?:\w+:)?(\w+)", re.DOTALL)
_ARCHIVES = (".zip", ".mqxlz", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_UNREADABLE = (OSError, EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
_UNDECODED = re.compile("[\udc80-\udcff]")


class Stream(NamedTuple):
    file: File
    suffix: str  # In lower case, and without that of any compression.
    content: io.BufferedReader


def suffix_of(name: str) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


@contextmanager
def open_streams(file: File, source: Path | bytes) -> Iterator[Iterator[Stream]]:
    """The file, or each member that it names. `source` is where it lies, or what it holds."""
    with reading(file):
        yield _streams(file, source)


@contextmanager
def reading(name: object) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        raise InputError(f"{name} cannot be read: {error}.") from None


@contextmanager
def writing(path: Path, like: Path | None = None) -> Iterator[IO[bytes]]:
    """Replaces `path` at the end, compressed as its name says, and as private as it was.

    A file that tells of another should be as private as that, which is `like`.
    """
    with replacing(path) as partial, partial.open("wb") as file:
        if (model := like or path).exists():
            shutil.copymode(model, partial)
        with compression_wrapper(file, "wb", filename=path.name.lower()) as stream:
            yield stream


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES)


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


def plain_lines(content: IO[bytes], name: object, encoding: str) -> Iterator[str]:
    """As `decode`, without the endings."""
    return (line.removesuffix("\n").removesuffix("\r") for line in decode(content, name, encoding))


def _streams(file: File, source: Path | bytes) -> Iterator[Stream]:
    name = None
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb", 1 << 16) as whole:
        pattern = file.member or (is_archive(file.name) and _only_member(whole, file))
        for name, packed in _members(whole, pattern) if pattern else [(file.name, whole)]:
            content = compression_wrapper(packed, "rb", filename=name.lower())
            if content is not whole or isinstance(source, bytes):
                content = io.BufferedReader(_Limited(content, size, file), 1 << 16)
            yield Stream(file, suffix_with_content(suffix_of(name), content.peek()), content)
    if name is None:
        raise InputError(f"There is no {file}.")


def suffix_with_content(suffix: str, start: bytes) -> str:
    """Many formats are saved as `.xml`, and `.ts` is also TypeScript. The first element tells."""
    root = suffix in (".xml", ".ts") and _ROOT.search(start.replace(b"\0", b""))
    return _SUFFIX_BY_ROOT.get(root[1], suffix) if root else suffix


def _only_member(archive: IO[bytes], file: File) -> str:
    """The pattern for a zip's one file of pairs, or else for its one file."""
    if zipfile.is_zipfile(archive):
        names = list(filter(_is_content, zipfile.ZipFile(archive).namelist()))
        names = [name for name in names if suffix_of(name) in BILINGUAL] or names
        if len(names) == 1:
            return glob.escape(names[0])
    raise InputError(f"{file} is an archive; name the file to read in it with `member`.")


def _is_content(name: str) -> bool:
    return not name.endswith(("/", ".DS_Store")) and "__MACOSX/" not in name


def _members(archive: IO[bytes], pattern: str) -> Iterator[tuple[str, IO[bytes]]]:
    """Members are streamed and never unpacked, so an archive cannot write anywhere."""
    is_zip = zipfile.is_zipfile(archive)
    archive.seek(0)
    if is_zip:
        with zipfile.ZipFile(archive) as zip_file:
            for name in zip_file.namelist():
                if fnmatchcase(name, pattern) and _is_content(name):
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

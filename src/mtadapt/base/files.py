"""Files that appear under their own names only when they are whole."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from xxhash import xxh3_128

# A job's files or folders, by argument.
Files = Mapping[str, str | list[str]]


def each_path(files: Files) -> list[Path]:
    groups = (
        [files[name]] if isinstance(files[name], str) else files[name] for name in sorted(files)
    )
    return [Path(str(path)) for group in groups for path in group]


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """A place to write a file or folder, which replaces `path` if the block succeeds."""
    with taking_turns(path), replacing(path) as partial:
        yield partial


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Waits for any other writer of `path`. The lock ends with its holder, even a killed one."""
    from filelock import FileLock  # It is slow to import.

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = path.with_name(f".{path.name}.partial.lock")
    with FileLock(lock):
        try:
            yield
        finally:
            # While it is still held. filelock starts again if the file that it won is gone.
            with suppress(OSError):
                lock.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """`atomically`, for a writer whose turn it is. It clears what a killed one left."""
    partial = path.with_name(f".{path.name}.partial")
    remove(partial)
    try:
        yield partial
        if partial.is_dir():
            remove(path)
        partial.replace(path)
    finally:
        remove(partial)


@contextmanager
def staged(files: Files) -> Iterator[Files]:
    """`atomically` for all of `files`."""
    with ExitStack() as stack:

        def stage(path: str) -> str:
            return str(stack.enter_context(atomically(Path(path))))

        yield {
            name: stage(paths) if isinstance(paths, str) else list(map(stage, paths))
            for name, paths in files.items()
        }


def digest(path: Path) -> str:
    """Of a file's bytes, or of those of a folder's files. Names and dates play no part."""
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if not file.name.startswith("."))
        return xxh3_128("".join(map(digest, files)).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest()


def copy(source: Path, destination: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, destination)
    else:
        shutil.copyfile(source, destination)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)

"""A model's corrections: a log of JSON lines, which is on disk before a change is acknowledged.

The log lies in the model's folder, so that a copy of the folder is complete. The workflow deletes
the models that it rebuilds, so theirs lies in the domain's folder too, and the two are merged.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mtadapt.base.errors import InputError
from mtadapt.base.files import replacing, taking_turns
from mtadapt.base.lines import Pair, normalise
from mtadapt.models.folder import SETTINGS

LOG = "corrections.jsonl"

_SIGNS_OF_A_DOMAIN = ("counts.tsv", "shipped.txt", "../.store")

Stamp = tuple[int, int, int] | None  # It changes when its file does.


class Entry(NamedTuple):
    time: str  # Entries that were made together share it.
    action: str  # `learn`; `undo`, of the last such pair; or `forget`, of every such pair.
    source: str
    target: str

    @property
    def pair(self) -> Pair:
        return self.source, self.target


class Corrections:
    """Any number of processes may read and write one log, each from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        """`folder` is a model's, or a domain's."""
        self._folder = folder.resolve()
        self.path = _lasting_folder(self._folder) / LOG
        self._read()

    @property
    def pairs(self) -> list[Pair]:
        """Those that are not undone, in order. The last for a source wins."""
        return [entry.pair for entry in self._standing]

    @property
    def latest(self) -> list[Entry]:
        """The winning correction of each source, in order."""
        return [entry for entry in self._standing if self._by_source[entry.source][-1] is entry]

    @property
    def is_behind(self) -> bool:
        """Whether someone else has changed the log."""
        return self._stamp() != self._seen

    def refresh(self) -> None:
        if self.is_behind:
            self._read()

    def learn(self, pairs: Iterable[Pair]) -> list[Pair]:
        """Gives those that were new."""
        latest = dict(map(_cleaned, pairs))
        with self._turn():
            new = [
                (source, target)
                for source, target in latest.items()
                if not (known := self._by_source.get(source)) or known[-1].target != target
            ]
            self._append("learn", new)
        return new

    def undo(self, pairs: Iterable[Pair] | None = None) -> list[Pair]:
        """Withdraws `pairs`, or else the last that were learned together. Gives those it found."""
        wanted = None if pairs is None else set(map(_plain, pairs))
        with self._turn():
            if wanted is None:
                last = next(reversed(self._standing), None)
                found = [e.pair for e in self._standing if last and e.time == last.time]
            else:
                found = [pair for pair in dict.fromkeys(self.pairs) if _plain(pair) in wanted]
            self._append("undo" if wanted is None else "forget", found)
        return found

    def copy_to(self, model: Path) -> None:
        """In place of any log that a newly built model has."""
        (model / LOG).unlink(missing_ok=True)
        if self.entries:
            _write(model / LOG, "wb", self.entries)

    @property
    def _paths(self) -> list[Path]:
        own = [self._folder / LOG] if (self._folder / SETTINGS).exists() else []
        return list(dict.fromkeys([self.path, *own]))

    def _stamp(self) -> list[Stamp]:
        return list(map(stamp_of, self._paths))

    def _read(self) -> None:
        stamp = self._stamp()  # First, so that a change during the reading is noticed later.
        contents = {_content_of(path): path for path in self._paths}
        self.entries = list(dict.fromkeys(chain(*map(_parsed, contents, contents.values()))))
        self._can_append = len(contents) == 1 and all(c.endswith(b"\n") for c in contents)
        self._standing: dict[Entry, None] = {}
        self._by_source = defaultdict[str, list[Entry]](list)
        for entry in self.entries:
            self._apply(entry)
        self._seen = stamp

    def _apply(self, entry: Entry) -> None:
        known = self._by_source[entry.source]
        if entry.action == "learn":
            known.append(entry)
            self._standing[entry] = None
            return
        same = [other for other in known if other.target == entry.target]
        for undone in same[-1:] if entry.action == "undo" else same:
            known.remove(undone)
            del self._standing[undone]

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with taking_turns(self.path):
            self.refresh()
            yield

    def _append(self, action: str, pairs: list[Pair]) -> None:
        if not pairs:
            return
        time = datetime.now(UTC).isoformat(timespec="microseconds")
        new = [Entry(time, action, *pair) for pair in pairs]
        lasting, *copies = self._paths
        self._save(lasting, new)
        for copy in copies:
            with suppress(FileNotFoundError):  # The workflow has just deleted the model.
                self._save(copy, new)
        self.entries += new
        for entry in new:
            self._apply(entry)
        self._seen, self._can_append = self._stamp(), True

    def _save(self, path: Path, new: list[Entry]) -> None:
        if self._can_append:
            _write(path, "ab", new)
            return
        # The log is new, or ends in a torn line, or its two copies differ.
        with replacing(path) as partial:
            _write(partial, "wb", chain(self.entries, new))
        _sync_folder(path.parent)


def _lasting_folder(folder: Path) -> Path:
    """That of the domain, for `<domain>/model` and `<domain>/models/<system>`."""
    top = folder.parent if folder.parent.name == "models" else folder
    is_rebuilt = top.name in ("model", "models") and any(
        (top.parent / sign).exists() for sign in _SIGNS_OF_A_DOMAIN
    )
    return top.parent if is_rebuilt else folder


def _plain(pair: Pair) -> Pair:
    return normalise(pair[0]), normalise(pair[1])


def _cleaned(pair: Pair) -> Pair:
    """A translation keeps its line breaks and its special spaces."""
    if not all(plain := _plain(pair)):
        raise InputError("A correction needs both a source and a translation.")
    target = re.sub(r"\S+", lambda word: normalise(word[0]), pair[1])
    return plain[0], "\n".join(target.strip().splitlines())


def stamp_of(path: Path) -> Stamp:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


def _content_of(path: Path) -> bytes:
    with suppress(FileNotFoundError):
        return path.read_bytes()
    return b""


def _parsed(content: bytes, path: Path) -> Iterator[Entry]:
    lines = content.split(b"\n")
    for number, line in enumerate(lines, start=1):
        try:
            yield Entry(**json.loads(line))
        except (ValueError, TypeError):
            # What follows the last line break is from a killed writer, who acknowledged nothing.
            if line.strip() and number < len(lines):
                raise InputError(f"Line {number} of {path} is damaged; delete it.") from None


def _write(path: Path, mode: str, entries: Iterable[Entry]) -> None:
    lines = (json.dumps(entry._asdict(), ensure_ascii=False) + "\n" for entry in entries)
    with path.open(mode) as file:
        file.write("".join(lines).encode())
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

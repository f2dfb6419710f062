"""Sentence pairs from the gettext catalogues inside a wheel."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import polib

from mtadapt.corpus.lines import normalise
from mtadapt.errors import InputError

# Where message ids are keys, as in Plone, a comment holds the English text.
_DEFAULT_TEXT = re.compile(r'^Default: "(.*)"$', re.MULTILINE | re.DOTALL)


def read_wheel(wheel: Path, language: str) -> Iterator[tuple[str, str]]:
    """Each translated message and its translation into `language`."""
    with ZipFile(wheel) as archive, TemporaryDirectory() as scratch:
        members = _find_catalogues(archive.namelist(), language)
        if not members:
            raise InputError(f"{wheel.name} has no gettext catalogue for `{language}`.")
        # polib honours a catalogue's own charset only when it reads from a file.
        copy = Path(scratch, "catalogue")
        for member in members:
            copy.write_bytes(archive.read(member))
            parse = polib.pofile if member.endswith(".po") else polib.mofile
            for entry in parse(str(copy)):
                yield from _pairs(entry)


def _find_catalogues(members: list[str], language: str) -> list[str]:
    """The catalogues of `es`, or else `es_ES`. Source files win over their compiled forms."""
    language = language.replace("-", "_").lower()
    for locale in (language, f"{language}_{language}"):
        found = {
            str(path.with_suffix("")): str(path)
            for path in map(PurePosixPath, sorted(members))
            if path.suffix in (".mo", ".po") and _locale_of(path).lower() == locale
        }
        if found:
            return list(found.values())
    return []


def _locale_of(path: PurePosixPath) -> str:
    return path.parent.parent.name if path.parent.name == "LC_MESSAGES" else path.stem


def _pairs(entry: polib.POEntry | polib.MOEntry) -> Iterator[tuple[str, str]]:
    if entry.obsolete or "fuzzy" in entry.flags:
        return
    if entry.msgid_plural:
        forms = [text for _, text in sorted(entry.msgstr_plural.items())]
        # A language with one form uses it for any number.
        originals = [entry.msgid, entry.msgid_plural] if len(forms) > 1 else [entry.msgid_plural]
        pairs = list(zip(originals, forms, strict=False))
    else:
        default = _DEFAULT_TEXT.search(entry.comment)
        pairs = [(default[1] if default else entry.msgid, entry.msgstr)]
    yield from ((normalise(source), normalise(target)) for source, target in pairs if target)

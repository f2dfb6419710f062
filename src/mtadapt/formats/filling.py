"""Any supported file as a document to fill in. Its suffix says what it is."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats import gettext_filling, monolingual, table_filling, workbooks, xliff_filling
from mtadapt.formats.document import AlreadyTranslatedError, Document, Original
from mtadapt.formats.files import READERS
from mtadapt.formats.streams import XLIFF, is_archive, open_streams, suffix_of
from mtadapt.formats.strings import qt, xcstrings
from mtadapt.text.translation import Translation

OPENERS: dict[str, Callable[[Original], Document]] = {
    **dict.fromkeys([".csv", ".tsv"], table_filling.open_delimited),
    **dict.fromkeys([".po", ".pot"], gettext_filling.open_catalogue),
    **dict.fromkeys(XLIFF, xliff_filling.open_xliff),
    ".xlsx": workbooks.open_workbook,
    ".qt": qt.open_ts,
    ".xcstrings": xcstrings.open_xcstrings,
}
# Translating these a line at a time would wreck them. A suffix that is also a language's code,
# such as `.cs` or `.pl`, is taken for that.
_UNSUPPORTED = """
    adoc ass astro c cfg conf cpp css dfxp dita doc docm dtd ejs epub erb go h hbs hjson idml ini
    ipynb java js json5 jsonc jsp jsx kt less liquid lrc lua mdx mif mjs mo odp ods odt pdf php
    plist ppt pptx py qm qmd rb rc resjson rmd rst rtf sbv scss sql ssa storyboard stringsdict sub
    svelte svg swift tbx tex toml ts tsx ttml ttx twig txml vue wxl xaml xib xls xlsm xml xsl
"""
_STRUCTURED = {*READERS, *monolingual.SUFFIXES, *(f".{name}" for name in _UNSUPPORTED.split())}
_SAME_FORMAT = {".pot": ".po", ".yaml": ".yml", ".htm": ".html", ".markdown": ".md"}
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)\b", re.IGNORECASE)


def is_structured(name: str) -> bool:
    return suffix_of(name) in _STRUCTURED or is_archive(name)


def is_document(path: Path) -> bool:
    """Whether it is anything but plain text. A pipe is not looked into, as that would use it up."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return is_structured(path.name) or starts_as_markup(file.read(100))


def starts_as_markup(start: bytes) -> bool:
    return bool(_MARKUP.match(start))


def open_document(
    file: File, content: bytes, languages: Languages, existing: tuple[str, bytes] = ("", b"")
) -> Document:
    """`existing` is the name and the content of the file that the result is to replace."""
    if is_archive(file.name):
        raise InputError(f"{file} is an archive; unpack it, and fill in what it holds.")
    with open_streams(file, content) as streams:
        original = Original.of(next(streams), languages)
    suffix = original.suffix
    name, held = existing
    if suffix not in (*OPENERS, *monolingual.SUFFIXES):
        raise InputError(
            f"{file} is of a kind that cannot be filled in; docs/formats.md lists those that can."
        )
    if not original.content.strip():
        raise InputError(f"{file} is empty.")
    if name == file.name and suffix not in OPENERS:
        raise InputError(f"{file} holds one language, so its translation needs another name.")
    if is_structured(name) and _family(name) != _family(file.name):
        raise InputError(f"{name} would not be in the format that its name says, but as {file} is.")
    if held.strip() and held != original.content:
        original = original._replace(existing=held, existing_name=name)
    if suffix not in OPENERS:
        return monolingual.format_of(suffix).open(original)
    if original.existing and not gettext_filling.is_template(original):
        return _replacing_only_itself(OPENERS[suffix](original._replace(existing=b"")), original)
    return OPENERS[suffix](original)


def _family(name: str) -> str:
    suffix = suffix_of(name)
    return ".xml" if suffix in XLIFF else _SAME_FORMAT.get(suffix, suffix)


def _replacing_only_itself(document: Document, original: Original) -> Document:
    """Any difference from an earlier result may be a person's, even in a text still marked."""

    def render(translations: Sequence[Translation]) -> bytes:
        if document.render(translations) != original.existing:
            raise AlreadyTranslatedError(original.existing_file)
        return original.existing

    return document._replace(render=render)

"""Any supported file as a document to fill in. Its suffix says what it is."""

import re
from collections.abc import Callable

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats import gettext_filling, monolingual, table_filling, workbooks, xliff_filling
from mtadapt.formats.document import Document, Original
from mtadapt.formats.files import READERS, read_units
from mtadapt.formats.streams import XLIFF, is_archive, open_streams, suffix_of
from mtadapt.formats.strings import qt, xcstrings
from mtadapt.formats.zipped import Package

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
    adoc ass astro c conf cpp css dita doc docm dtd epub go h idml ini ipynb java js json5 jsonc jsx
    mdx mif mo odp ods odt pdf php plist ppt pptx py qm rb rc rst rtf sbv ssa storyboard stringsdict
    sub svelte svg swift tbx tex toml ts tsx ttml ttx txml vue wxl xib xls xlsm xml
"""
_STRUCTURED = {*READERS, *monolingual.SUFFIXES, *(f".{name}" for name in _UNSUPPORTED.split())}
_SAME_FORMAT = {".pot": ".po", ".yaml": ".yml", ".htm": ".html", ".markdown": ".md"}
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)\b", re.IGNORECASE)


def is_structured(name: str) -> bool:
    return suffix_of(name) in _STRUCTURED or is_archive(name)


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
    suffix, (name, held) = original.suffix, existing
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
        _check_nothing_is_lost(original)
        original = original._replace(existing=b"")
    return OPENERS[suffix](original)


def _family(name: str) -> str:
    suffix = suffix_of(name)
    return ".xml" if suffix in XLIFF else _SAME_FORMAT.get(suffix, suffix)


def _check_nothing_is_lost(original: Original) -> None:
    """A bilingual file may replace an earlier result of ours that nobody has worked on."""
    suffix = suffix_of(original.file.name)
    file = original.file.model_copy(update={"path": f"unpacked{suffix}"})
    existing = original.existing
    try:
        ours, theirs = (
            set(filter(all, read_units(file, content, original.languages)))
            for content in (original.content, existing)
        )
        parts = Package(existing, file).parts.values() if suffix == ".xlsx" else [existing]
        is_marked = any(re.search(b"needs[ _]review", part.replace(b"\0", b"")) for part in parts)
        is_safe = theirs <= ours and is_marked
    except InputError:
        is_safe = False
    if not is_safe:
        raise InputError(
            f"{original.existing_file} holds work that {original.file} lacks; fill it in where it "
            "is, or choose another name for the output."
        )

"""Any supported file as a document to fill in. Its suffix says what it is."""

import re
from collections.abc import Callable

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats import gettext_filling, table_filling, workbooks, xliff_filling
from mtadapt.formats.document import Document, Original
from mtadapt.formats.files import READERS, read_units
from mtadapt.formats.streams import XLIFF, is_archive, open_streams, suffix_of
from mtadapt.formats.tables import REVIEW_MARK
from mtadapt.formats.zipped import Package

OPENERS: dict[str, Callable[[Original], Document]] = {
    **dict.fromkeys([".csv", ".tsv"], table_filling.open_delimited),
    **dict.fromkeys([".po", ".pot"], gettext_filling.open_catalogue),
    **dict.fromkeys(XLIFF, xliff_filling.open_xliff),
    ".xlsx": workbooks.open_workbook,
}
# Translating these a line at a time would wreck them. A suffix that is also a language's code,
# such as `.cs` or `.pl`, is taken for that.
_UNSUPPORTED = """
    adoc arb ass astro c conf cpp css dita doc docm docx dtd epub ftl go h htm html idml ini ipynb
    java js json json5 jsonc jsx lproj markdown md mdx mif mo odp ods odt pdf php plist ppt pptx
    properties py qm rb rc resw resx rst rtf sbv srt ssa storyboard strings stringsdict sub svelte
    svg swift tbx tex toml ts tsx ttml ttx txml vtt vue wxl xcstrings xhtml xib xls xlsm xml
    yaml yml
"""
_STRUCTURED = {*OPENERS, *READERS, *(f".{name}" for name in _UNSUPPORTED.split())}
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)\b", re.IGNORECASE)


def is_structured(name: str) -> bool:
    return suffix_of(name) in _STRUCTURED or is_archive(name)


def starts_as_markup(start: bytes) -> bool:
    return bool(_MARKUP.match(start))


def open_document(
    file: File, content: bytes, languages: Languages, existing: bytes = b""
) -> Document:
    """`existing` is what the result is to replace, if that is not `content` itself."""
    if is_archive(file.name):
        raise InputError(f"{file} is an archive; unpack it, and fill in what it holds.")
    with open_streams(file, content) as streams:
        stream = next(streams)
        original = Original(file, stream.suffix, stream.content.read(), languages, existing)
    if original.suffix not in OPENERS:
        raise InputError(
            f"{file} is of a kind that cannot be filled in; these can: "
            f"{', '.join(sorted(OPENERS))}."
        )
    if not original.content.strip():
        raise InputError(f"{file} is empty.")
    if existing and not gettext_filling.is_template(original):
        _check_nothing_is_lost(original)
        original = original._replace(existing=b"")
    return OPENERS[original.suffix](original)


def _check_nothing_is_lost(original: Original) -> None:
    """A bilingual file may replace an earlier result of ours that nobody has worked on."""
    file = original.file.model_copy(update={"path": f"output{original.suffix}"})
    existing = original.existing
    try:
        ours, theirs = (
            set(filter(all, read_units(file, content, original.languages)))
            for content in (original.content, existing)
        )
        parts = Package(existing, file).parts.values() if existing.startswith(b"PK") else [existing]
        is_marked = any(REVIEW_MARK.encode() in part.replace(b"\0", b"") for part in parts)
        is_safe = theirs <= ours and is_marked
    except InputError:
        is_safe = False
    if not is_safe and existing != original.content:
        raise InputError(
            f"The output file holds work that {original.file} lacks; fill that file in place, "
            "or choose another name."
        )

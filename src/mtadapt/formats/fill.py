"""Fill in the translations that a file lacks."""

from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.config.parts import File
from mtadapt.engine.engine import Engine
from mtadapt.formats import gettext, tables, xliff
from mtadapt.formats.streams import open_streams

FILLERS = {
    **dict.fromkeys([".csv", ".tsv"], tables.fill_delimited),
    **dict.fromkeys([".po", ".pot"], gettext.fill_po),
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff"], xliff.fill_xliff),
}


def fill(file: File, translator: Engine) -> tuple[bytes, int]:
    """The new content, in which what was added is marked for review, and how much that is."""
    with open_streams(file, Path(str(file.path))) as streams:
        stream = next(streams)
        if stream.suffix not in FILLERS:
            raise InputError(
                f"{file} cannot be filled in; these can: {', '.join(sorted(FILLERS))}."
            )
        return FILLERS[stream.suffix](stream, translator, translator.languages)

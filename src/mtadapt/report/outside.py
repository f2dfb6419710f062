"""Translations of a test set that were made elsewhere, such as by Moses or an online service."""

from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.formats.files import read_text


def import_translation(
    *, file: Path, scored: Path, original: list[Path], translation: Path
) -> None:
    """`file` translates the `scored` source, or the `original` from which that was filtered."""
    lines = read_text(file)
    wanted = list(read_lines(scored))
    for source in (wanted, *(list(read_lines(path)) for path in original[:1])):
        # Blank lines at the very end of either file shift nothing.
        if not any(lines[len(source) :]) and not any(source[len(lines) :]):
            pairs = zip(source, lines, strict=False)
            # The scored lines keep their order, so one pass pairs up repeated lines too.
            write_lines(translation, (next(t for s, t in pairs if s == line) for line in wanted))
            return
    raise InputError(f"{file} has {len(lines):,} lines but {scored} has {len(wanted):,}.")

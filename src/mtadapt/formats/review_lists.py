"""The list of our translations that stands beside a file which can hold no notes."""

import json
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.lines import normalise
from mtadapt.formats.inline import without_tags


def review_list_of(path: Path) -> Path:
    """It is hidden, because Android's build would take it for a second resource of that name."""
    path = path.resolve()
    return path.with_name(f".{path.name}.mtadapt")


def texts_to_review(path: Path) -> set[str]:
    """Of the file at `path`. They go by their text, as keys get renamed and cues retimed."""
    if not (listing := review_list_of(path)).exists():
        return set()
    try:
        records = map(json.loads, filter(bytes.strip, listing.read_bytes().split(b"\n")))
        return {normalise(without_tags(record["translation"])) for record in records}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{listing} is not a list of translations to review.") from None

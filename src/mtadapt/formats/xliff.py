"""XLIFF 1.2 and 2.0, with the dialects of Trados, memoQ and Wordfast, read as pairs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.formats.codes import is_reversed
from mtadapt.formats.document import MARK
from mtadapt.formats.markup import Element, each_element, name_of, plain_text
from mtadapt.formats.streams import Stream

UNITS = ("trans-unit", "unit")
MEMOQ = "{MQXliff}"
_UNCONFIRMED = re.compile("new$|initial$|needs-")
_CONFIRMED_IN_TRADOS = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
_CONFIRMED_IN_MEMOQ = ("ManuallyConfirmed", "Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread")
_LANGUAGE_KEYS = ("source", "srcLang"), ("target", "trgLang")


class Segment(NamedTuple):
    holder: Element  # A trans-unit, or in XLIFF 2 a segment.
    source: Element  # The element of that name, or a mark within a segmented one.

    @property
    def mark(self) -> str | None:
        return self.source.get("mid") if name_of(self.source) == "mrk" else None

    @property
    def target(self) -> Element | None:
        whole = self.holder.find("{*}target")
        return whole if whole is None or self.mark is None else marks_in(whole).get(self.mark)

    @property
    def trados_record(self) -> Element | None:
        records = self.holder.iterfind("{*}seg-defs/{*}seg")
        return next(
            (r for r in records if r.get("id") == str(self.mark).replace("_x0020_", " ")), None
        )

    @property
    def unit(self) -> Element:
        return self.holder.getparent() if name_of(self.holder) == "segment" else self.holder

    @property
    def label(self) -> str:
        """What tells its note from those of its unit's other segments."""
        if self.unit is self.holder:
            return f" (segment {self.mark})" if self.mark else ""
        earlier = sum(1 for _ in self.holder.itersiblings("{*}segment", preceding=True))
        return f" (segment {earlier + 1})"

    @property
    def our_notes(self) -> list[Element]:
        notes = [n for n in self.unit.iter("{*}note") if (n.text or "").startswith(MARK)]
        return [note for note in notes if note.text.endswith(self.label)]

    @property
    def is_final(self) -> bool:
        whole = self.holder.find("{*}target")
        state = self.holder.get("state") or whole.get("state")
        return self.holder.get("approved") == "yes" or state in ("final", "signed-off", "reviewed")

    @property
    def is_confirmed(self) -> bool:
        """Not a draft, a fuzzy match, a machine's suggestion or rejected."""
        if (record := self.trados_record) is not None:
            return record.get("conf") in _CONFIRMED_IN_TRADOS
        if status := self.holder.get(f"{MEMOQ}status"):
            return status in _CONFIRMED_IN_MEMOQ
        whole = self.holder.find("{*}target")
        state = whole.get("state") or self.holder.get("state") or ""
        qualifier = whole.get("state-qualifier", "")
        if qualifier.startswith("rejected-"):
            return False
        if self.is_final:
            return True
        if qualifier in ("mt-suggestion", "leveraged-mt"):
            # Other tools call those `translated`. We write `needs-review`, so a person changed it.
            return state == "translated" and bool(self.our_notes)
        return not _UNCONFIRMED.match(state) if state else qualifier != "fuzzy-match"


def read_xliff(stream: Stream, languages: Languages) -> Iterator[Pair]:
    for unit in each_element(stream, *UNITS):
        is_swapped = runs_backwards(unit, languages, stream.file)
        for segment in segments_of(unit):
            target = segment.target
            is_usable = target is not None and segment.is_confirmed
            pair = plain_text(segment.source), plain_text(target) if is_usable else ""
            yield pair[::-1] if is_swapped else pair


def segments_of(unit: Element) -> Iterator[Segment]:
    settings = (element.get("translate") for element in (unit, *unit.iterancestors()))
    if next(filter(None, settings), "yes") == "no":
        return
    for holder in [unit] if name_of(unit) == "trans-unit" else unit.iterfind("{*}segment"):
        segmented = holder.find("{*}seg-source")
        sources = [*marks_in(segmented).values()] if segmented is not None else []
        target = holder.find("{*}target")
        if not sources or (
            target is not None and not marks_in(target) and plain_text(target).strip()
        ):
            sources = holder.findall("{*}source")
        yield from (Segment(holder, source) for source in sources)


def marks_in(element: Element) -> dict[str, Element]:
    return {mark.get("mid"): mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"}


def runs_backwards(unit: Element, languages: Languages, name: object) -> bool:
    stated = language_holder(unit)
    source, target = (stated.get(f"{a}-language") or stated.get(b) for a, b in _LANGUAGE_KEYS)
    return is_reversed(languages.codes, source, target, name)


def language_holder(element: Element) -> Element:
    root = element.getroottree().getroot()
    return root if root.get("srcLang") else next(element.iterancestors("{*}file"), root)

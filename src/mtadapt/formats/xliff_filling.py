"""Filling in XLIFF. Inline elements are copied from the source."""

import copy
import re
from collections.abc import Iterator, Sequence

from mtadapt.formats.codes import WrongWayError
from mtadapt.formats.document import Document, Gap, Original, note_on
from mtadapt.formats.inline import lone_tag, paired_tags, split_at_tags
from mtadapt.formats.markup import CODES, XML_LANG, Element, is_deleted, name_of, plain_text
from mtadapt.formats.xliff import (
    MEMOQ,
    UNITS,
    Segment,
    language_holder,
    marks_in,
    runs_backwards,
    segments_of,
)
from mtadapt.formats.xml_file import XmlFile
from mtadapt.text.translation import Translation


def open_xliff(original: Original) -> Document:
    file = XmlFile(original.content, original.file)
    missing: list[Segment] = []
    for unit in file.root.iter(*(f"{{*}}{name}" for name in UNITS)):
        if runs_backwards(unit, original.languages, original.file):
            raise WrongWayError(original.file)
        missing += filter(_is_missing, segments_of(unit))
    texts = [_flatten(segment.source) for segment in missing]

    def render(translations: Sequence[Translation]) -> bytes:
        # One state covers all of a unit's segments, so it is confirmed only if they all are.
        in_doubt = {s.holder for s, t in zip(missing, translations, strict=True) if note_on(t)}
        in_doubt |= {segment.holder for segment in missing if _has_draft(segment)}
        for segment, (_, parts), translation in zip(missing, texts, translations, strict=True):
            _inflate(_make_target(segment), translation.text, parts)
            _set_state(segment, translation, is_unit_done=segment.holder not in in_doubt)
            _set_note(segment, note_on(translation))
        units = {segment.unit for segment in missing}
        return file.saved(units, list(_set_language(units, original.languages.target)))

    gaps = [
        Gap(text, f"unit {segment.unit.get('id', '')}{segment.label}", _limit(segment))
        for segment, (text, _) in zip(missing, texts, strict=True)
    ]
    return Document(gaps, render)


def _is_missing(segment: Segment) -> bool:
    source, target, record = plain_text(segment.source), segment.target, segment.trados_record
    is_locked = record is not None and record.get("locked") == "true"
    if not source.strip() or is_locked or segment.holder.get(f"{MEMOQ}locked") == "locked":
        return False
    if target is None:
        return True
    if text := plain_text(target).strip():  # Tools often start a target as a copy of the source.
        return text == source.strip() and not (segment.is_confirmed or segment.our_notes)
    # Someone may have settled on no text, or on an image alone.
    return not (segment.is_final or (segment.is_confirmed and len(target)))


def _has_draft(segment: Segment) -> bool:
    """Whether another segment under the same state has text that nobody confirmed."""
    whole = segment.holder.find("{*}target")
    others = [] if whole is None else marks_in(whole).values()
    has_text = any(plain_text(mark).strip() for mark in others if mark is not segment.target)
    return has_text and not segment.is_confirmed


def _limit(segment: Segment) -> int | None:
    width = segment.holder.get("maxwidth", "")
    return int(width) if width.isdecimal() and segment.holder.get("size-unit") == "char" else None


def _flatten(source: Element) -> tuple[str, list[Element]]:
    """The text with a numbered tag for each inline element, and those elements."""
    parts: list[Element] = []

    def flatten(element: Element) -> str:
        text: str = element.text or ""
        for child in element:
            number = len(parts)
            parts.append(child)
            is_closed = child.get("translate") == "no" or child.get("mtype") == "protected"
            if name_of(child) in {*CODES, "cp", ""} or is_closed or is_deleted(child):
                text += lone_tag(number)
            else:
                text += flatten(child).join(paired_tags(number))
            text += child.tail or ""
        return text

    return flatten(source), parts


def _inflate(target: Element, translation: str, parts: list[Element]) -> None:
    target.text, tags = split_at_tags(translation)
    target[:] = []
    parent = target
    for closes, number, is_lone, text in tags:
        if closes:
            parent.tail, parent = text, parent.getparent()
            continue
        parent.append(part := copy.deepcopy(parts[number]))
        if is_lone:
            part.tail = text
        else:
            part[:], part.text, parent = [], text, part


def _make_target(segment: Segment) -> Element:
    """A new target copies the source's frame, with its marks empty."""
    holder, whole = segment.holder, segment.holder.find("{*}target")
    if segment.target is not None:
        return segment.target
    if segment.mark is not None and whole is not None and marks_in(whole):
        _insert_mark(segment, marks_in(whole))
        return segment.target
    frame = segment.source if segment.mark is None else holder.find("{*}seg-source")
    made = copy.deepcopy(frame)
    made.tag = re.sub("(seg-)?source$", "target", made.tag)
    made.attrib.pop(XML_LANG, None)
    for mark in marks_in(made).values():
        mark[:], mark.text = [], None
    if whole is not None:
        holder.replace(whole, made)
    else:
        [*holder.iterchildren("{*}source", "{*}seg-source")][-1].addnext(made)
    return segment.target


def _insert_mark(segment: Segment, present: dict[str, Element]) -> None:
    """In the source's order, and with the source's space between it and its neighbour."""
    marks = marks_in(segment.holder.find("{*}seg-source"))
    order, made = list(marks), copy.deepcopy(segment.source)
    earlier = [mid for mid in order[: order.index(str(segment.mark))] if mid in present]
    if earlier:
        before = present[earlier[-1]]
        made.tail, before.tail = before.tail, marks[earlier[-1]].tail
        before.addnext(made)
    else:
        next(iter(present.values())).addprevious(made)


def _set_language(units: set[Element], language: str) -> Iterator[Element]:
    """Gives the elements that had left it unsaid."""
    for stated in set(map(language_holder, units)):
        key = "trgLang" if stated.get("srcLang") else "target-language"
        if not stated.get(key):
            stated.set(key, language.replace("_", "-"))
            yield stated


def _set_state(segment: Segment, translation: Translation, is_unit_done: bool) -> None:
    holder, target = segment.holder, segment.holder.find("{*}target")
    if (record := segment.trados_record) is not None:
        draft = {"conf": "Draft", "origin": "mt", "origin-system": "mtadapt"}
        record.attrib.update(draft if note_on(translation) else {"conf": "Translated"})
    elif name_of(holder) == "segment":
        holder.attrib.pop("subState", None)
        draft = {"state": "initial", "subState": "mtadapt:machine-translated"}
        holder.attrib.update({"state": "translated"} if is_unit_done else draft)
    else:
        holder.attrib.pop("approved", None)
        target.attrib.pop("state-qualifier", None)
        draft = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
        target.attrib.update({"state": "translated"} if is_unit_done else draft)
        if holder.get(f"{MEMOQ}status"):
            holder.set(f"{MEMOQ}status", "ManuallyConfirmed" if is_unit_done else "PreTranslated")


def _set_note(segment: Segment, text: str) -> None:
    unit, namespace = segment.unit, segment.unit.tag.removesuffix(name_of(segment.unit))
    for old in segment.our_notes:
        old.getparent().remove(old)
    if not text:
        return
    note = unit.makeelement(f"{namespace}note")
    note.text = text + segment.label
    if unit is segment.holder:
        note.set("from", "mtadapt")
        last = [*unit.iterchildren("{*}target", f"{namespace}note")][-1]
        note.tail, last.tail = last.tail, unit.text
        last.addnext(note)
        return
    note.set("category", "mtadapt")
    if (notes := unit.find("{*}notes")) is None:
        notes = unit.makeelement(f"{namespace}notes")
        notes.tail = unit.text
        next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(notes)
    notes.append(note)

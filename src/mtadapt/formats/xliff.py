"""XLIFF 1.2 and 2.0, and Trados's SDLXLIFF."""

import copy
import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.engine.segments import Translator, translate_texts
from mtadapt.formats.codes import WrongWayError, is_reversed
from mtadapt.formats.markup import CODES, Element, each_element, name_of, plain_text, whole_document
from mtadapt.formats.streams import Stream

_UNITS = ("trans-unit", "unit")
_UNCONFIRMED = re.compile("new$|initial$|needs-")
_CONFIRMED_IN_TRADOS = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
_LANGUAGE_KEYS = ("source", "srcLang"), ("target", "trgLang")
_TAG = "inline-"
_MACHINE = "mtadapt:machine-translated"


class Segment(NamedTuple):
    holder: Element  # A trans-unit, or in XLIFF 2 a segment.
    source: Element  # The element of that name, or a mark within a segmented one.

    @property
    def mark(self) -> str | None:
        return self.source.get("mid") if name_of(self.source) == "mrk" else None

    @property
    def target(self) -> Element | None:
        whole = self.holder.find("{*}target")
        return whole if whole is None or self.mark is None else _marks(whole).get(self.mark)

    @property
    def trados_record(self) -> Element | None:
        records = self.holder.iterfind("{*}seg-defs/{*}seg")
        return next(
            (r for r in records if r.get("id") == str(self.mark).replace("_x0020_", " ")), None
        )

    @property
    def is_confirmed(self) -> bool:
        """Not a draft, a fuzzy match, a machine's suggestion or rejected."""
        if (record := self.trados_record) is not None:
            return record.get("conf") in _CONFIRMED_IN_TRADOS
        whole = self.holder.find("{*}target")
        if self.holder.get("approved") == "yes":
            return True
        if state := whole.get("state") or self.holder.get("state"):
            return not _UNCONFIRMED.match(state)
        return whole.get("state-qualifier") not in ("fuzzy-match", "mt-suggestion")


def read_xliff(stream: Stream, languages: Languages) -> Iterator[Pair]:
    for unit in each_element(stream, *_UNITS):
        is_swapped = _is_reversed(unit, stream, languages)
        for segment in _segments(unit):
            target = segment.target
            is_usable = target is not None and segment.is_confirmed
            pair = plain_text(segment.source), plain_text(target) if is_usable else ""
            yield pair[::-1] if is_swapped else pair


def fill_xliff(stream: Stream, translator: Translator, languages: Languages) -> tuple[bytes, int]:
    tree = whole_document(stream)
    missing: list[Segment] = []
    for unit in tree.iter(*(f"{{*}}{name}" for name in _UNITS)):
        if _is_reversed(unit, stream, languages):
            raise WrongWayError(stream.file)
        missing += filter(_is_missing, _segments(unit))
    texts = [_flatten(segment.source) for segment in missing]
    translations = translate_texts(translator, [text for text, _ in texts])
    for segment, (_, parts), translation in zip(missing, texts, translations, strict=True):
        _inflate(_make_target(segment), translation, parts)
        _mark_for_review(segment, languages.target)
    return etree.tostring(tree, encoding=tree.docinfo.encoding, xml_declaration=True), len(missing)


def _segments(unit: Element) -> Iterator[Segment]:
    settings = (element.get("translate") for element in (unit, *unit.iterancestors()))
    if next(filter(None, settings), "yes") == "no":
        return
    for holder in [unit] if name_of(unit) == "trans-unit" else unit.iterfind("{*}segment"):
        segmented = holder.find("{*}seg-source")
        sources = [*_marks(segmented).values()] if segmented is not None else []
        target = holder.find("{*}target")
        if not sources or (
            target is not None and not _marks(target) and plain_text(target).strip()
        ):
            sources = holder.findall("{*}source")
        yield from (Segment(holder, source) for source in sources)


def _marks(element: Element) -> dict[str, Element]:
    return {mark.get("mid"): mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _is_reversed(unit: Element, stream: Stream, languages: Languages) -> bool:
    stated = _language_holder(unit)
    source, target = (stated.get(f"{a}-language") or stated.get(b) for a, b in _LANGUAGE_KEYS)
    return is_reversed(languages.codes, source, target, stream.file)


def _language_holder(element: Element) -> Element:
    root = element.getroottree().getroot()
    return root if root.get("srcLang") else next(element.iterancestors("{*}file"), root)


def _is_missing(segment: Segment) -> bool:
    """Tools often fill an untranslated target with a copy of the source."""
    source, target, record = plain_text(segment.source), segment.target, segment.trados_record
    if not source.strip() or (record is not None and record.get("locked") == "true"):
        return False
    text = "" if target is None else plain_text(target)
    return not text.strip() or (text == source and not segment.is_confirmed)


def _flatten(source: Element) -> tuple[str, list[Element]]:
    """The text with a numbered tag for each inline element, and those elements."""
    parts: list[Element] = []

    def flatten(element: Element) -> str:
        text: str = element.text or ""
        for child in element:
            tag = f"{_TAG}{len(parts)}"
            parts.append(child)
            is_closed = child.get("translate") == "no" or child.get("mtype") == "protected"
            if is_closed or name_of(child) in {*CODES, "cp", ""}:
                text += f"<{tag}/>"
            else:
                text += f"<{tag}>{flatten(child)}</{tag}>"
            text += child.tail or ""
        return text

    return flatten(source), parts


def _inflate(target: Element, translation: str, parts: list[Element]) -> None:
    """Translation keeps tags in order, so they still nest."""
    target.text, *rest = re.split(rf"<(/?){_TAG}(\d+)(/?)>", translation)
    target[:] = []
    parent = target
    for closes, number, is_whole, text in zip(*(rest[at::4] for at in range(4)), strict=True):
        if closes:
            parent.tail, parent = text, parent.getparent()
            continue
        parent.append(part := copy.deepcopy(parts[int(number)]))
        if is_whole:
            part.tail = text
        else:
            part[:], part.text, parent = [], text, part


def _make_target(segment: Segment) -> Element:
    """A new target copies the source's frame, with its marks empty."""
    holder, whole = segment.holder, segment.holder.find("{*}target")
    if segment.target is not None:
        return segment.target
    if segment.mark is not None and whole is not None and _marks(whole):
        whole.append(copy.deepcopy(segment.source))
        return segment.target
    frame = segment.source if segment.mark is None else holder.find("{*}seg-source")
    made = copy.deepcopy(frame)
    made.tag = re.sub("(seg-)?source$", "target", made.tag)
    made.attrib.pop("{http://www.w3.org/XML/1998/namespace}lang", None)
    for mark in _marks(made).values():
        mark[:], mark.text = [], None
    if whole is not None:
        holder.replace(whole, made)
    else:
        [*holder.iterchildren("{*}source", "{*}seg-source")][-1].addnext(made)
    return segment.target


def _mark_for_review(segment: Segment, language: str) -> None:
    holder, stated = segment.holder, _language_holder(segment.holder)
    key = "trgLang" if stated.get("srcLang") else "target-language"
    stated.set(key, stated.get(key) or language.replace("_", "-"))
    if (record := segment.trados_record) is not None:
        record.attrib.update({"conf": "Draft", "origin": "mt", "origin-system": "mtadapt"})
    elif name_of(holder) == "segment":
        holder.attrib.update({"state": "initial", "subState": _MACHINE})
    else:
        holder.attrib.pop("approved", None)
        state = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
        holder.find("{*}target").attrib.update(state)

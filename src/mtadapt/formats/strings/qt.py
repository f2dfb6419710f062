"""Qt Linguist's `.ts`, which holds both languages."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.formats.codes import WrongWayError, is_reversed
from mtadapt.formats.document import MARK, Document, Gap, Original, note_on
from mtadapt.formats.markup import Element, whole_document
from mtadapt.formats.plurals import whole_number_forms
from mtadapt.formats.streams import Stream
from mtadapt.formats.xml_file import XmlFile
from mtadapt.text.translation import Translation


def read_ts(stream: Stream, languages: Languages) -> Iterator[Pair]:
    root = whole_document(stream.content.read(), stream.file).getroot()
    is_swapped = _runs_backwards(root, languages, stream.file)
    for _, source, translation in _messages(root):
        forms = translation.findall("numerusform") or [translation]
        # Of several lengths, the first is the one preferred.
        text = forms[-1].findtext("lengthvariant") or forms[-1].text or ""
        pair = source, "" if translation.get("type") else text
        yield pair[::-1] if is_swapped else pair


def open_ts(original: Original) -> Document:
    file, language = XmlFile(original.content, original.file), original.languages.target
    if _runs_backwards(file.root, original.languages, original.file):
        raise WrongWayError(original.file)
    missing = [each for each in _messages(file.root) if not "".join(each[2].itertext()).strip()]

    def render(translations: Sequence[Translation]) -> bytes:
        is_stated = bool(file.root.get("language"))
        for (message, _, element), translation in zip(missing, translations, strict=True):
            if message.get("numerus") == "yes":
                # Qt makes as many forms as the language needs, if it knows the language.
                if not (is_stated and len(element)):
                    element[:] = [
                        etree.Element("numerusform") for _ in range(whole_number_forms(language))
                    ]
                for form in element:
                    form[:], form.text = [], translation.text
            else:
                element[:], element.text = [], translation.text
            _mark(message, element, note_on(translation))
        changed = [message for message, _, _ in missing]
        if is_stated or not changed:
            return file.saved(changed, relabelled=[])
        file.root.set("language", language.replace("-", "_"))
        return file.saved(changed, relabelled=[file.root])

    return Document([Gap(text, f"line {m.sourceline}") for m, text, _ in missing], render)


def _messages(root: Element) -> Iterator[tuple[Element, str, Element]]:
    for message in root.iter("message"):
        source, translation = message.find("source"), message.find("translation")
        if source is None or len(source) or not (source.text or "").strip():
            continue
        if translation is None:
            source.addnext(translation := etree.Element("translation"))
        if translation.get("type") not in ("obsolete", "vanished"):
            yield message, source.text, translation


def _runs_backwards(root: Element, languages: Languages, name: object) -> bool:
    return is_reversed(languages.codes, root.get("sourcelanguage"), root.get("language"), name)


def _mark(message: Element, translation: Element, note: str) -> None:
    translation.attrib.clear()
    if not note:
        return
    translation.set("type", "unfinished")
    if (comment := message.find("translatorcomment")) is None:
        translation.addprevious(comment := etree.Element("translatorcomment"))
        comment.tail = message.text
    comment.text = "\n".join(filter(None, [re.sub(f"\n?{MARK}.*", "", comment.text or ""), note]))

"""Translation memories in TMX."""

from collections.abc import Iterator
from functools import cache

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.formats.codes import choose, matches
from mtadapt.formats.markup import XML_LANG, each_element, plain_text
from mtadapt.formats.streams import Stream
from mtadapt.text.languages import base_of, parts_of

_MACHINE = "MT!"  # The author that Trados and others name for a machine's unedited translation.


def read_tmx(stream: Stream, languages: Languages) -> Iterator[Pair]:
    seen: set[str] = set()
    chosen_so_far: tuple[set[str], set[str]] = set(), set()

    @cache
    def sides_among(codes: tuple[str, ...], original: str) -> list[str]:
        seen.update(codes)
        # The language that a unit was written in settles which variant of it is meant.
        originals = [code for code in codes if parts_of(code) == parts_of(original)]
        sides = [
            choose(wanted, originals, stream.file) or choose(wanted, codes, stream.file) or ""
            for wanted in languages.codes
        ]
        # A memory must not mix es-ES and es-MX from unit to unit either.
        for wanted, code, chosen in zip(languages.codes, sides, chosen_so_far, strict=True):
            chosen.add(code or "?")
            choose(wanted, chosen, stream.file)
        return sides

    original = ""
    for unit in each_element(stream, "header", "tu"):
        if unit.tag.endswith("header"):
            original = unit.get("srclang", "")
            continue
        texts = {}
        for segment in unit.iter("{*}seg"):
            variant = segment.getparent()
            texts[variant.get(XML_LANG) or variant.get("lang", "")] = plain_text(segment)
        source, target = sides_among(tuple(texts), unit.get("srclang", original))
        is_by_machine = (unit.get("changeid") or unit.get("creationid")) == _MACHINE
        yield texts.get(source, ""), "" if is_by_machine else texts.get(target, "")
    found = sum(any(matches(wanted, code) for code in seen) for wanted in languages.codes)
    if found < min(2, len({base_of(code) for code in seen})):
        raise InputError(f"{stream.file} holds only {', '.join(sorted(seen))}.")

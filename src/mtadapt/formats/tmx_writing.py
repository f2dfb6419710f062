"""Pairs as a translation memory in TMX 1.4."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version

from lxml import etree

from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.formats.markup import XML_LANG

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_tmx(units: Iterable[tuple[Pair, datetime]], languages: Languages) -> bytes:
    """Each unit is a pair and the time when it was made."""
    codes = [code.replace("_", "-") for code in languages.codes]
    root = etree.Element("tmx", version="1.4")
    header = {
        "creationtool": "mtadapt",
        "creationtoolversion": version("mtadapt"),
        "segtype": "sentence",
        "o-tmf": "mtadapt",
        "adminlang": "en",
        "srclang": codes[0],
        "datatype": "plaintext",
    }
    etree.SubElement(root, "header", header)
    body = etree.SubElement(root, "body")
    for pair, time in units:
        unit = etree.SubElement(body, "tu", creationdate=f"{time.astimezone(UTC):%Y%m%dT%H%M%SZ}")
        for code, text in zip(codes, pair, strict=True):
            variant = etree.SubElement(unit, "tuv", {XML_LANG: code})
            etree.SubElement(variant, "seg").text = NOT_IN_XML.sub("", text)
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))

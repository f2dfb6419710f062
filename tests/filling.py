"""What the tests of filling share."""

import re

from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.engine.fill import Draft
from mtadapt.formats.files import read_units
from mtadapt.text.translation import Translation

NOTE = "mtadapt: needs review; confidence 70"


class Shouting:
    """An engine that puts words into capitals, and leaves tags and placeholders alone."""

    def __init__(self, target="es"):
        self.languages = Languages(source="en", target=target)

    def change(self, text):
        return re.sub(r"(<[^<>]*>|%\S*|\{[^{}]*\})|[^<%{]+", lambda m: m[1] or m[0].upper(), text)

    def details(self, texts, limits=None):
        return [Translation(self.change(text), 70) for text in texts]

    messages = details


class Copying(Shouting):
    def change(self, text):
        return text


def draft(name, content, target="es", existing="", engine=Shouting, **options):
    content, existing = (c.encode() if isinstance(c, str) else c for c in (content, existing))
    return Draft(engine(target), File(path=name, **options), content, existing)


def filled(name, content, target="es", **options):
    return draft(name, content, target, **options).render().decode()


def pairs_in(name, content, target="es", **options):
    content = content.encode() if isinstance(content, str) else content
    languages = Languages(source="en", target=target)
    return list(filter(all, read_units(File(path=name, **options), content, languages)))

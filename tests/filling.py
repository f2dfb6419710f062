"""What the tests of filling share."""

import re

from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.engine.fill import Draft, fill_file
from mtadapt.formats.files import read_aligned, read_units
from mtadapt.text.translation import Translation

NOTE = "mtadapt: needs review; confidence 70"


class Shouting:
    """An engine that puts words into capitals, and leaves tags and placeholders alone."""

    def __init__(self, target="es"):
        self.languages, self.model = Languages(source="en", target=target), self

    def change(self, text):
        return re.sub(r"(<[^<>]*>|%\S*|\{[^{}]*\})|[^<%{]+", lambda m: m[1] or m[0].upper(), text)

    def messages(self, texts):
        return [Translation(self.change(text), 70) for text in texts]


class Copying(Shouting):
    def change(self, text):
        return text


def draft(name, content, target="es", existing="", engine=Shouting, **options):
    existing = f"other-{name}", as_bytes(existing)
    return Draft(engine(target), File(path=name, **options), as_bytes(content), existing)


def filled(name, content, target="es", **options):
    return draft(name, content, target, **options).render().decode()


def pairs_in(name, content, target="es", **options):
    languages = Languages(source="en", target=target)
    return list(filter(all, read_units(File(path=name, **options), as_bytes(content), languages)))


def aligned(folder, name, source, translation, target="es", fill=False):
    """The pairs of a file and its translation, after that is filled in if `fill`."""
    engine, sides = Shouting(target), []
    for side, content in (("source", source), ("target", translation)):
        (path := folder / f"{side}-{name}").write_bytes(as_bytes(content))
        sides.append((File(path=str(path)), path))
    if fill:
        fill_file(engine, sides[0][0], path)
    return list(filter(all, read_aligned(sides, engine.languages)))


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content

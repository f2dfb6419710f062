"""Filling in each format, on the same real text, at a usual size and at ten times that."""

import csv
import io
import json
import time
from collections.abc import Callable, Sequence
from xml.sax.saxutils import escape

import docx
import openpyxl
import polib

from benchmarks.measurement import REPEATS
from benchmarks.readers import LANGUAGES
from mtadapt.base.startup import collect_garbage_rarely
from mtadapt.config.parts import File
from mtadapt.formats.filling import open_document
from mtadapt.text.translation import Translation

TEXTS = 1000


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _words(text: str) -> str:
    return " ".join(word for word in text.split() if word.isalnum())


_CUE = "{0}\n{0}:00:00.000 --> {0}:00:02.000\n{1}\n"
# By file name: the opening, each unit with its number and its text, the closing, and the escape.
_LAYOUTS: dict[str, tuple[str, str, str, Callable[[str], str]]] = {
    "a.po": ("", 'msgctxt "{}"\nmsgid "{}"\nmsgstr ""\n', "", polib.escape),
    "a.xlf": (
        '<xliff><file source-language="en"><body>',
        '<trans-unit id="{}"><source>{}</source></trans-unit>',
        "</body></file></xliff>",
        escape,
    ),
    "a.ts": (
        "<TS><context>",
        '<message id="{}"><source>{}</source><translation type="unfinished"/></message>',
        "</context></TS>",
        escape,
    ),
    "a.json": ("{", '  "k{}": {},', '  "end": 0\n}', _quoted),
    "a.xcstrings": (
        '{"sourceLanguage" : "en", "strings" : {',
        '    "{} {}" : {{}},',
        '    "" : {}\n}}',
        lambda text: _quoted(text)[1:-1],
    ),
    "a.yml": ("en:", "  k{}: {}", "", _quoted),
    "a.xml": ("<resources>", '  <string name="k{}">{}</string>', "</resources>", _words),
    "a.strings": ("", '"k{}" = {};', "", _quoted),
    "a.properties": ("", "k{}={}", "", _words),
    "a.resx": ("<root>", '  <data name="k{}"><value>{}</value></data>', "</root>", escape),
    "a.ftl": ("", "k{} = a {}", "", _words),
    "a.md": ("", "See [item {0}](#{0}): {1}\n", "", _words),
    "a.html": ("<html>", '<p>See <a href="#{0}">item {0}</a>: {1}</p>', "</html>", escape),
    "a.srt": ("", _CUE, "", _words),
    "a.vtt": ("WEBVTT\n", _CUE, "", _words),
}
NAMES = ["a.csv", "a.xlsx", "a.docx", *_LAYOUTS]


def write(texts: Sequence[str], name: str) -> bytes:
    if name in _LAYOUTS:
        opening, unit, closing, escaped = _LAYOUTS[name]
        units = (unit.format(number, escaped(text)) for number, text in enumerate(texts))
        return "\n".join([opening, *units, closing]).encode()
    rows, content = [("en", "es"), *((text, "") for text in texts)], io.BytesIO()
    if name == "a.csv":
        csv.writer(table := io.StringIO()).writerows(rows)
        return table.getvalue().encode()
    if name == "a.xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(content)
    else:
        document = docx.Document()
        last = document.add_paragraph()
        for text in texts:
            last.insert_paragraph_before(text)
        document.save(content)
    return content.getvalue()


def seconds_to_fill(name: str, content: bytes) -> float:
    """Of the processor's time, with a translator that takes none."""
    started = time.process_time()
    gaps, render, _ = open_document(File(path=name), content, LANGUAGES)
    render([Translation(f"{gap.text} ñ", 70) for gap in gaps])
    return time.process_time() - started


def texts_a_second(name: str, texts: Sequence[str]) -> float:
    collect_garbage_rarely()  # As the command does.
    content = write(texts, name)
    return len(texts) / min(seconds_to_fill(name, content) for _ in range(REPEATS))

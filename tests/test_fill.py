import gzip
import re

import pytest
from conftest import LANGUAGES, ROOT, SHARED, needs_shared
from lxml import etree

from mtadapt.cli import main
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.engine.engine import Engine
from mtadapt.formats.fill import fill


class Shouting:
    def __init__(self, languages):
        self.languages, self.knows = languages, bool

    def translate(self, lines):
        return [line.upper().replace("SUM", "=SUM") for line in lines]


def filled(path, content=None, languages=LANGUAGES):
    if content is not None:
        path.write_bytes(content.encode())
    translator = Engine(Shouting(languages))
    content, count = fill(File(path=str(path)), translator)
    return content.decode(), count


CATALOGUE = """\
msgid   "Done"
msgstr  "Hecho"

#, fuzzy
msgid "Guess"
msgstr "Quizá"

#: a.py:1
{}msgctxt "menu"
msgid ""
" Next\\n"
"page\\n"
msgstr "{}"

#, {}python-format
msgid "%d item"
msgid_plural "%d items"
msgstr[0] "{}"
msgstr[1] "{}"

#~ msgid "Old"
#~ msgstr ""
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_catalogue_gains_fuzzy_translations_and_nothing_else(tmp_path, ending):
    template = CATALOGUE.replace("\n", ending)
    added = f"#, fuzzy{ending}", " NEXT\\nPAGE\\n", "fuzzy, ", "%d ITEM", "%d ITEMS"
    assert filled(tmp_path / "a.po", template.format(*[""] * 5)) == (template.format(*added), 2)


def test_table_gains_marked_translations_and_no_formula(tmp_path):
    before = '\ufeffsku;en;es\r\n"1";"Dog";"Perro"\r\n\r\n2;"a;\nb";\r\n3;sum(1)'
    after = (
        '\ufeffsku;en;es;mtadapt\r\n"1";"Dog";"Perro"\r\n\r\n'
        '2;"a;\nb";"A;\nB";needs review\r\n3;sum(1);\'=SUM(1);needs review'
    )
    assert filled(tmp_path / "a.csv", before) == (after, 2)
    assert filled(tmp_path / "a.csv", after) == (after, 0)


def test_table_with_no_target_column_gains_one(tmp_path):
    expected = "sku,name_en,es,mtadapt\n1,Dog,DOG,needs review\n"
    assert filled(tmp_path / "a.csv", "sku,name_en\n1,Dog\n") == (expected, 1)


def test_xliff_1_keeps_inline_elements_and_finished_units(tmp_path):
    source = 'a <g id="1">b <x id="2"/> c</g> &amp; <ph id="3">[img]</ph>'
    done = "<trans-unit><!-- c --><source>a</source><target>x</target></trans-unit>"
    content = f'<xliff><file source-language="en">{done}<trans-unit><source>{source}</source><note/></trans-unit></file></xliff>'  # noqa: E501
    text, count = filled(tmp_path / "a.xlf", content)
    target = 'A <g id="1">B <x id="2"/> C</g> &amp; <ph id="3">[img]</ph></target><note/>'
    assert f'"needs-review-translation" state-qualifier="mt-suggestion">{target}' in text
    assert (count, done in text, 'target-language="es"' in text) == (1, True, True)


def test_xliff_2_marks_the_segment(tmp_path):
    unit = '<unit><segment><source><pc id="1">a</pc></source></segment></unit>'
    text, _ = filled(tmp_path / "a.xlf", f'<xliff srcLang="en"><file>{unit}</file></xliff>')
    assert 'trgLang="es"' in text
    assert '<segment state="initial" subState="mtadapt:machine-translated">' in text
    assert '</source><target><pc id="1">A</pc></target>' in text


@needs_shared
def test_real_segmented_xliff_gets_every_segment_with_its_codes():
    path = SHARED / "formats/review-tool.en-zh.xliff12.xlf"
    text, count = filled(path, languages=Languages(source="en", target="zh"))
    units = etree.fromstring(text.encode()).xpath("//*[local-name()='trans-unit'][not(@translate)]")
    assert count > 40
    for unit in units:
        source, target = (unit.find(f"{{*}}{name}") for name in ("seg-source", "target"))
        for marks in zip(
            *(e.iterfind(".//{*}mrk[@mtype='seg']") for e in (source, target)), strict=True
        ):
            ours, theirs = (re.sub(r"\s", "", "".join(m.itertext()).upper()) for m in marks)
            assert ours == theirs.replace("=SUM", "SUM")
            assert [e.tag for e in marks[0].iter()] == [e.tag for e in marks[1].iter()]


def test_command_fills_a_file_in_place_with_a_glossary(tmp_path):
    table, terms = tmp_path / "it's a.csv", tmp_path / "terms.tsv"
    table.write_text("en,es\nthe new red house,\n")
    terms.write_text("red\tgranate\n")
    arguments = [ROOT / "tests/stored/format-1", table, "-o", table, "--glossary", terms]
    main(["translate", *map(str, arguments)])
    assert re.search(r"house,[\w ]*granate[\w ]*,needs review\n", table.read_text())


def test_file_filled_in_place_stays_compressed_and_private(tmp_path):
    table = tmp_path / "a.csv.gz"
    table.write_bytes(gzip.compress(b"en,es\nthe new red house,\n"))
    table.chmod(0o600)
    main(["translate", str(ROOT / "tests/stored/format-1"), str(table), "-o", str(table)])
    assert b"el nuevo rojo hogar" in gzip.decompress(table.read_bytes())
    assert table.stat().st_mode & 0o777 == 0o600

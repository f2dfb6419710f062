import csv
import gzip
import io
import re
import shutil
import subprocess
from xml.sax.saxutils import escape

import openpyxl
import polib
import pytest
from conftest import LANGUAGES, SHARED, needs_shared
from filling import NOTE, Shouting, draft, filled, pairs_in
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mtadapt.base.errors import InputError
from mtadapt.config.parts import File
from mtadapt.engine.engine import Engine
from mtadapt.formats.filling import open_document
from mtadapt.models.interface import Hypothesis, Translator
from mtadapt.text.translation import Translation

CATALOGUE = """\
msgid ""
msgstr ""
"Language: es\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=n != 1;\\n"

msgid   "Done"
msgstr  "Hecho"

#, fuzzy
msgid "Guess"
msgstr "Quizá"

{note}#: a.py:1
{}msgctxt "menu"
msgid ""
" Next\\n"
"page\\n"
msgstr "{}"

{note}#, {}python-format
msgid "%d item"
msgid_plural "%d items"
msgstr[0] "{}"
msgstr[1] "{}"

#~ msgid "Old"
#~ msgstr ""
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_catalogue_gains_fuzzy_translations_and_nothing_else(ending):
    template = CATALOGUE.replace("\n", ending)
    added = f"#, fuzzy{ending}", " NEXT\\nPAGE\\n", "fuzzy, ", "%d ITEM", "%d ITEMS"
    after = template.format(*added, note=f"# {NOTE}{ending}")
    assert filled("a.po", template.format(*[""] * 5, note="")) == after
    assert filled("a.po", after) == after


TEMPLATE = """\
msgid ""
msgstr ""
"Language: \\n"
"Content-Type: text/plain; charset=CHARSET\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"

#, c-format
msgid "one dog"
msgid_plural "%d dogs"
msgstr[0] ""
msgstr[1] ""

#, c-format
msgid "%d cat"
msgid_plural "%d cats"
msgstr[0] ""
msgstr[1] ""
"""


@pytest.mark.parametrize(
    ("language", "dogs", "cats"),
    [("de", "1n", "1n"), ("ja", "n", "n"), ("ru", "nnn", "1nn"), ("ar", "n1nnnn", "n1nnnn")],
)
def test_template_gets_the_languages_plural_forms(language, dogs, cats):
    text = filled("a.pot", TEMPLATE, language)
    catalogue = polib.pofile(text)
    assert catalogue.metadata["Language"] == language
    assert catalogue.metadata["Plural-Forms"].startswith(f"nplurals={len(dogs)};")
    for entry, forms in zip(catalogue, (dogs, cats), strict=True):
        sources = [entry.msgid if form == "1" else entry.msgid_plural for form in forms]
        assert list(entry.msgstr_plural.values()) == list(map(Shouting().change, sources))
    if shutil.which("msgfmt"):
        subprocess.run(["msgfmt", "-cf", "-o", "-", "-"], input=text.encode(), check=True)


def test_half_translated_plural_keeps_its_form():
    text = filled("a.po", TEMPLATE.replace('[0] ""', '[0] "%d Hund"', 1), "de")
    entry = polib.pofile(text)[0]
    assert (entry.msgstr_plural, entry.fuzzy) == ({0: "%d Hund", 1: "%d DOGS"}, True)


def test_template_adds_only_its_new_messages_to_a_catalogue():
    existing = 'msgid "a"\nmsgstr "uno"\n'
    text = filled("a.pot", 'msgid "a"\nmsgstr ""\n\nmsgid "b"\nmsgstr ""\n', existing=existing)
    assert text == f'{existing}\n# {NOTE}\n#, fuzzy\nmsgid "b"\nmsgstr "B"\n'


MARK = "needs review (es): confidence 70"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_template_revives_an_obsolete_message(ending):
    entries = [
        'msgid "a"\nmsgstr "un"\n',
        *(f'#~ msgid "{w}"\n#~ msgstr ""\n#~ "sí"\n' for w in "bcd"),
    ]
    existing = "\n# Mine.\n".join(entries).replace("\n", ending)
    template = 'msgid "b"\nmsgstr ""\n\nmsgid "d"\nmsgstr ""\n'
    result = filled("a.pot", template, existing=existing)
    assert pairs_in("a.po", result) == [("a", "un"), ("b", "sí"), ("d", "sí")]
    assert result.replace("#~ ", "") == existing.replace("#~ ", "")


def test_table_gains_marked_translations_and_no_formula():
    before = '\ufeffsku;en;es\r\n"1";"Dog";"Perro"\r\n\r\n"2";"a;\nb";\r\n3;=sum(1)'
    after = (
        '\ufeffsku;en;es;mtadapt\r\n"1";"Dog";"Perro"\r\n\r\n'
        f'"2";"a;\nb";"A;\nB";{MARK}\r\n3;=sum(1);\'=SUM(1);{MARK}'
    )
    assert filled("a.csv", before) == after
    assert filled("a.csv", after) == after


def test_table_with_no_target_column_gains_one():
    assert filled("a.csv", "sku,name_en\n1,Dog\n") == f"sku,name_en,es,mtadapt\n1,Dog,DOG,{MARK}\n"
    text = filled("a.csv", "name,price\nDog,1\n", columns={"source": "name", "target": "Nombre"})
    assert text.startswith("name,price,Nombre,mtadapt\nDog,1,DOG,needs review (nombre)")


def test_each_language_of_a_table_has_its_own_mark():
    text = filled("a.csv", filled("a.csv", "en,es,fr\nDog,Perro,\nCat,,\n"), "fr")
    assert (pairs_in("a.csv", text), pairs_in("a.csv", text, "fr")) == ([("Dog", "Perro")], [])


def test_table_without_a_header_is_filled_by_number():
    columns = {"source": 1, "target": 2}
    text = filled("a.csv", "Dog,Perro\nCat,\nSun,\n", columns=columns)
    assert pairs_in("a.csv", text) == [("Dog", "Perro")]
    assert filled("a.csv", text + "Tree,\n", columns=columns).splitlines()[-1].count(",") == 2


def test_shop_export_keeps_handles_and_other_languages():
    rows = "Field,Locale,Default content,Translated content\nhandle,es,a-b,\ntitle,fr,Dog,\n"
    assert filled("a.csv", rows + "title,es,Dog,\n").splitlines()[1:] == [
        *rows.splitlines()[1:],
        "title,es,Dog,DOG,needs review (translated content): confidence 70",
    ]


def test_workbook_is_filled_around_formulas_and_notes():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [["en", "es"], ["Dog", "Perro"], ["cat"], ["Sun", "=A4"], ["Title"], ["-1 tree"]]:
        book.active.append(row)
    book.active.merge_cells("A5:B5")
    book.create_sheet("Notes").append(["Language", None, "English"])
    book.save(content)
    result = draft("a.xlsx", content.getvalue()).render()
    sheet, notes = openpyxl.load_workbook(io.BytesIO(result))
    assert [row[1] for row in sheet.values] == ["es", "Perro", "CAT", "=A4", None, "-1 TREE"]
    assert (sheet["C3"].value, list(notes.values)) == (MARK, [("Language", None, "English")])
    assert pairs_in("a.xlsx", result) == [("Dog", "Perro")]
    assert draft("a.xlsx", result).render() == result


def xliff(units):
    return f'<xliff xmlns:mq="MQXliff"><file source-language="en">{units}</file></xliff>'


def test_xliff_1_keeps_inline_elements_and_finished_units():
    source = 'a <g id="1">b <x id="2"/> c</g> &amp; <ph id="3">[img]</ph>'
    done = (
        "<trans-unit><!-- c --><source>a</source><target>x</target></trans-unit>"
        '<trans-unit><source>a</source><target state="final"><x id="1"/></target></trans-unit>'
        '<trans-unit mq:locked="locked"><source>a</source></trans-unit>'
    )
    text = filled("a.xml", xliff(f"{done}<trans-unit><source>{source}</source></trans-unit>"))
    target = 'A <g id="1">B <x id="2"/> C</g> &amp; <ph id="3">[img]</ph></target>'
    assert f'"mt-suggestion">{target}<note from="mtadapt">{NOTE}</note>' in text
    assert (done in text, 'target-language="es"' in text) == (True, True)
    assert filled("a.xlf", text) == text


def test_xliff_segments_are_put_in_the_sources_order():
    a, b, c = (f'<mrk mtype="seg" mid="{n}">{{}}</mrk>'.format for n in "123")
    source = f"<source>a b c</source><seg-source>{a('a')} {b('b')} {c('c')}</seg-source>"
    text = filled("a.xlf", xliff(f"<trans-unit>{source}<target>{b('x')}</target></trans-unit>"))
    assert f">{a('A')} {b('x')} {c('C')}</target>" in text


def test_xliff_2_marks_the_segment():
    unit = '<unit><segment><source><pc id="1">a</pc></source></segment></unit>'
    text = filled("a.xlf", f'<xliff srcLang="en"><file>{unit}</file></xliff>')
    assert 'trgLang="es"' in text
    assert f'<notes><note category="mtadapt">{NOTE} (segment 1)</note></notes>' in text
    assert '<segment state="initial" subState="mtadapt:machine-translated">' in text
    assert '</source><target><pc id="1">A</pc></target>' in text


def test_translation_over_a_length_limit_is_warned_of():
    unit = '<trans-unit maxwidth="2" size-unit="char"><source>dog</source></trans-unit>'
    assert f"{NOTE}; over 2 characters" in filled("a.xlf", xliff(unit))


def test_shorter_translation_is_chosen_to_fit_a_limit():
    class Wordy(Translator):
        languages = LANGUAGES

        def propose(self, sentences, count):
            texts = ["guardar ya", "almacenar", "guardar", "ya"][:count]
            return [[Hypothesis(text, -n) for n, text in enumerate(texts)] for _ in sentences]

    unit = '<trans-unit maxwidth="8" size-unit="char"><source>save</source></trans-unit>'
    assert ">guardar</target>" in filled("a.xlf", xliff(unit), engine=lambda _: Engine(Wordy()))


@needs_shared
def test_real_segmented_xliff_gets_every_segment_with_its_codes():
    result = draft("a.xlf", (SHARED / "formats/review-tool.en-zh.xliff12.xlf").read_bytes(), "zh")
    units = etree.fromstring(result.render()).xpath(
        "//*[local-name()='trans-unit'][not(@translate)]"
    )
    assert len(result.gaps) > 40
    for unit in units:
        source, target = (unit.find(f"{{*}}{name}") for name in ("seg-source", "target"))
        for marks in zip(
            *(e.iterfind(".//{*}mrk[@mtype='seg']") for e in (source, target)), strict=True
        ):
            ours, theirs = (re.sub(r"\s", "", "".join(m.itertext()).upper()) for m in marks)
            assert ours == theirs
            assert [e.tag for e in marks[0].iter()] == [e.tag for e in marks[1].iter()]


def as_po(units, ending):
    entries = (polib.POEntry(msgid=s, msgstr=t, tcomment="a\rb\r" * len(t)) for s, t in units)
    return "\n".join(map(str, entries)).replace("\n", ending)


def as_csv(units, ending):
    csv.writer(text := io.StringIO(), lineterminator=ending).writerows([("en", "es"), *units])
    return text.getvalue()


def as_xliff(units, ending):
    unit = "<trans-unit><source>{}</source><target>{}</target></trans-unit>"
    return xliff(ending.join(unit.format(*map(escape, pair)) for pair in units))


def targets_in(suffix, text):
    if suffix == "po":
        return [entry.msgstr for entry in polib.pofile(re.sub("\r(?!\n)", "", text))]
    if suffix == "csv":
        return [row[1] for row in csv.reader(io.StringIO(text))][1:]
    return [target.text for target in etree.fromstring(text.encode()).iter("target")]


WRITERS = {"po": as_po, "csv": as_csv, "xlf": as_xliff}
TEXTS = st.text('ab ñ"\\,;&#\n', max_size=8).map("x{}y".format)


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=60)
@given(st.dictionaries(TEXTS, st.just("") | TEXTS, min_size=1), st.sampled_from(["\n", "\r\n"]))
def test_peoples_translations_are_unchanged_and_are_the_only_pairs(suffix, units, ending):
    name, before = f"a.{suffix}", WRITERS[suffix](units.items(), ending)
    after = filled(name, before)
    assert targets_in(suffix, after) == [text or source.upper() for source, text in units.items()]
    human = [tuple(" ".join(side.split()) for side in pair) for pair in units.items() if pair[1]]
    assert pairs_in(name, after) == human
    assert filled(name, after) == after


@pytest.mark.parametrize("suffix", WRITERS)
def test_correction_is_a_persons_text(suffix):
    name, content = f"a.{suffix}", WRITERS[suffix]([("dog", ""), ("cat", "")], "\n").encode()
    document = open_document(File(path=name), content, LANGUAGES)
    result = document.render([Translation("perro", 70), Translation("gato", 100, "person")])
    assert pairs_in(name, result) == [("cat", "gato")]


def test_translation_must_keep_the_tags():
    class Careless(Shouting):
        def change(self, text):
            return "b"

    content = xliff('<trans-unit id="7"><source>a <x/></source></trans-unit>')
    with pytest.raises(InputError, match="unit 7 must keep the source's tags"):
        filled("a.xlf", content, engine=Careless)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "a.csv is empty"),
        ("a.csv", ",\n", {}, "--columns"),
        ("a.csv", "name,description,price\nthe house,,10\nmy dog,A pet,20\n", {}, "--columns"),
        ("a.csv", "en,es\nRed, big,Rojo\n", {}, "more than 2 cells"),
        ("a.csv", b"en,es\n\xff,\n", {"encoding": "latin-1"}, "lacks the `Ÿ`"),
        ("a.csv", "en,es\nDog,\n", {"existing": "en,es\nDog,Perro\n"}, "never overwritten"),
        ("a.csv", "en,es\nDog,\n", {"existing": "en,fr\nDog,Chien\n"}, "never overwritten"),
        ("a.csv", "en,price_es\ndog,12.5\ncat,\n", {}, "could head data"),
        ("a.csv", "id,en\n,dog\n", {"target": "id"}, "could head data"),
        ("a.yml", "en:\n  a: dog\n", {"existing": "fr:\n  b: chat\n"}, "cannot take the entries"),
        ("a.yml", "a: dog\n", {"existing": "es:\n  b: gato\n"}, "cannot take the entries"),
        ("a.yml", "es:\n  a: perro\n", {"existing": "en:\n  b: cat\n"}, "is in `es`, not `en`"),
        ("a.arb", '{"a": "dog"}', {"existing": '{"@@locale": "fr"}'}, "is in `fr`, not `es`"),
        ("a.properties", "a=dog", {"existing": "b=gato\\"}, "cannot take the entries"),
        ("a.csv.gz", gzip.compress(b"en,es\n")[:-9], {}, "cannot be read"),
        ("a.toml", 'a = "b"', {}, "a.toml is of a kind that cannot be filled in"),
        ("a.xml", "<shop/>", {}, "a.xml is of a kind"),
        ("a.zip", "", {}, "archive"),
    ],
)
def test_file_that_cannot_be_filled_safely_is_refused(name, content, options, message):
    with pytest.raises(InputError, match=message):
        filled(name, content, **options)

import gzip
import io
import json
import zipfile

import openpyxl
import pytest
from conftest import LANGUAGES, SHARED, needs_shared

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Bitext, read_pairs
from mtadapt.cli import main
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File, Named
from mtadapt.corpus import named
from mtadapt.corpus.fetch import fetch
from mtadapt.corpus.identification import check_language
from mtadapt.formats.files import read_bilingual, read_side

PAIRS = [("Red, big", "Rojo, grande"), ('Say "hi"', "Di; ¡hola!")]
CSV = '"Red, big","Rojo, grande"\n"Say ""hi""",Di; ¡hola!\n'


def read(tmp_path, name, content, languages=LANGUAGES, **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_bilingual(File(path=name, **options), path, languages))


def tmx(*units, prolog=""):
    variants = ("".join(f'<tuv xml:lang="{c}"><seg>{t}</seg></tuv>' for c, t in u) for u in units)
    return f"{prolog}<tmx><body>{''.join(f'<tu>{v}</tu>' for v in variants)}</body></tmx>"


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for suffix, text in members.items():
            archive.writestr(f"a[1].{suffix}", text)
    return content.getvalue()


CONTROLLED = tmx(
    *([("en", s.replace(" ", "&#xB;")), ("es", t.replace(" ", "\x1f"))] for s, t in PAIRS)
)
SAVED_AS = [
    ("a.tmx", CONTROLLED),
    ("a.xml", CONTROLLED.encode("utf-16")),
    ("a.zip", zipped(csv=CSV, txt="Read me")),
    ("a.tsv", 'en;es\nRed, big;Rojo, grande\nSay "hi";"Di; ¡hola!"\n'),
    ("a.csv", CSV),
    ("a.CSV.gz", gzip.compress(CSV.encode())),
    ("a.csv", "\ufeffEN,es-ES\r\n" + CSV.replace("\n", "\r\n,\r\n\r\n")),
    ("a.csv", "Shop export\n\nSource, Target\n" + CSV.replace("Red, ", "Red,\n")),
    ("a.csv", CSV.replace("Di; ", "Di;\r").replace("Red, ", "Red,\u2028")),
    ("a.csv", 'sep=;\nsku;Spanish;name_en\n1;Rojo, grande;Red, big\n2;"Di; ¡hola!";Say "hi"\n'),
    ("a.tsv", 'Red, big\tRojo,\x85grande\nSay "hi"\tDi; ¡hola!'),
    ("a.tsv", '"Red,\tbig"\t"Rojo,\ngrande"\n"Say ""hi"""\tDi; ¡hola!\n'),
    (
        "a.xlsx",
        workbook([["Title"], [], [None, "English (US)", "ES_mx"], *([7, *p] for p in PAIRS)]),
    ),
    ("a.jsonl", "\n".join(json.dumps({"id": 1, "es": t, "en": s}) for s, t in PAIRS)),
    ("a.jsonl", "\n\n".join(json.dumps({"translation": {"en": s, "es": t}}) for s, t in PAIRS)),
    (
        "a.tmx",
        tmx(*([("ES_mx", t), ("fr", "x"), ("en-US", s)] for s, t in PAIRS), [("en", "Only")]),
    ),
    (
        "a.po",
        '\ufeffmsgid "Red,\\nbig"\r\nmsgstr "Rojo, grande"\r\n\r\n'
        'msgid "Say \\"hi\\""\nmsgstr "Di; ¡hola!"',
    ),
]


@pytest.mark.parametrize(("name", "content"), SAVED_AS, ids=range(len(SAVED_AS)))
def test_file_as_people_save_it_gives_the_clean_pairs(tmp_path, name, content):
    assert read(tmp_path, name, content) == PAIRS


def test_pairs_can_be_read_as_they_are_written():
    content = 'en,es\n"Go\non",Sigue\xa0ya\nDog,\xa0\n'.encode()
    pairs = read_bilingual(File(path="a.csv"), content, LANGUAGES, as_written=True)
    assert list(pairs) == [("Go\non", "Sigue\xa0ya")]


def test_quotes_in_a_corpus_shift_nothing(tmp_path):
    pairs = [('"Open', '"Abre'), ("and on", "y sigue"), ('close."', 'cierra."')]
    assert read(tmp_path, "a.tsv", "".join(f"{s}\t{t}\n" for s, t in pairs)) == pairs


def test_encoding_and_columns_can_be_named(tmp_path):
    content = "Nombre,Name\nNiño,Boy\n".encode("cp1252")
    options = {"encoding": "cp1252", "columns": {"source": "name", "target": 1}}
    assert read(tmp_path, "a.csv", content, **options) == [("Boy", "Niño")]
    assert read(tmp_path, "a.csv", CSV.encode("utf-16"), encoding="utf-16") == PAIRS


def test_monolingual_text_comes_from_untranslated_units_too(tmp_path):
    (tmp_path / "a.csv").write_text("sku,name_en\n1,Red\n2,Big\n")
    assert list(read_side(File(path="a.csv"), tmp_path / "a.csv", LANGUAGES)) == ["Red", "Big"]


ENTITY = '<!DOCTYPE tmx [<!ENTITY x SYSTEM "secret.txt">]>'
REFUSED = [
    ("a.csv", b"en,es\nBoy,Ni\xf1o\n", "Line 2 of a.csv is not UTF-8.*`encoding`"),
    ("a.csv", "en,es\nRed, big,Rojo\n", "Line 2 of a.csv has more than 2 cells"),
    ("a.csv", 'en,es\na,b\n"Red,Rojo\n', "left open at line 3"),
    ("a.csv", "en,es-ES,es-MX\na,b,c\n", "`es` could mean es-es or es-mx"),
    ("a.csv", "en,name_es,note_es\na,b,c\n", "could mean name_es or note_es"),
    ("a.csv", 'en,es\r"a\nb",c\rd,e\rf,g\r', "CR alone"),
    ("a.csv", "en,fr\nRed,Rouge\n", "None of the 1 units"),
    ("a.csv", "sku,name,nombre\n1,Red,Rojo\n2,Big,Grande\n", "which `columns`"),
    ("a.csv", "name,description,price\nDog,A pet,20\n", "which `columns`"),
    ("a.jsonl", '{"en": "a", "es": "b"}\n[', "Line 2 of a.jsonl is not a JSON object"),
    ("a.tmx", tmx([("en", "a"), ("es-ES", "b")], [("en", "a"), ("es-MX", "c")]), "could mean"),
    ("a.tmx", tmx([("en", "a"), ("fr", "b")]), "holds only en, fr"),
    ("a.tmx", tmx([("en", "&x;"), ("es", "b")], prolog=ENTITY), "declares XML entities"),
    ("a.tmx", "<tmx><tu>", "not well-formed"),
    ("a.po", 'msgid ""\nmsgstr "Language: de\\n"', "into de, not en into es"),
    ("a.xlsx", "text", "cannot be read"),
    ("a.txt", "text", "holds no pairs"),
    ("a.tsv", "x" * 1_000_001, "over 1,000,000 characters"),
]


@pytest.mark.parametrize(("name", "content", "message"), REFUSED, ids=range(len(REFUSED)))
def test_bad_or_ambiguous_file_is_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


def test_file_that_unpacks_beyond_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("mtadapt.formats.streams._ALWAYS_ALLOWED", 10_000)
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        read(tmp_path, "a.tsv.gz", gzip.compress(b"a\tb\n" * 100_000))


def test_xliff_gives_confirmed_segments_without_their_codes(tmp_path):
    units = """
    <trans-unit><source>Uno. Dos.</source>
      <seg-source><mrk mtype="seg" mid="1">Uno.</mrk>
        <mrk mtype="seg" mid="2">Dos.</mrk></seg-source>
      <target><mrk mtype="seg" mid="2">Two.</mrk>
        <mrk mtype="seg" mid="1">One.</mrk></target></trans-unit>
    <trans-unit><source><bpt>[b]</bpt>a<ept>[/b]</ept> <g>b</g><x/>c</source><target>d</target>
      <alt-trans><target>no</target></alt-trans></trans-unit>
    <trans-unit><source>a</source><target state="needs-review-translation">no</target></trans-unit>
    <group translate="no"><trans-unit><source>a</source><target>no</target></trans-unit></group>"""
    content = f'<xliff><file source-language="es" target-language="en">{units}</file></xliff>'
    assert read(tmp_path, "a.xlf", content) == [("One.", "Uno."), ("Two.", "Dos."), ("d", "a b c")]


@pytest.mark.parametrize(
    ("content", "target", "pair"),
    [
        ("id,source,target\nhome,house,rumah\n", "id", ("house", "rumah")),
        ("product_id,en,id\n7,house,rumah\n", "id", ("house", "rumah")),
        ("No,English,Translation\n1,house,hus\n", "no", ("house", "hus")),
        ("en,es,mtadapt\nsun,x,needs review\ndog,perro\ncat,#N/A\n", "es", ("dog", "perro")),
    ],
)
def test_table_gives_only_peoples_text(tmp_path, content, target, pair):
    assert read(tmp_path, "a.csv", content, Languages(source="en", target=target)) == [pair]


def test_memoq_package_gives_only_confirmed_text(tmp_path):
    unit = "<trans-unit {}><source>Red</source><target {}>{}</target></trans-unit>".format
    units = [
        unit('mq:status="Proofread"', "", '<mrk mtype="x-mq-tc" mq:tctype="del">Azul</mrk>Rojo'),
        unit('mq:status="PreTranslated"', "", "no"),
        unit("", 'state="translated" state-qualifier="mt-suggestion"', "no"),
        unit('approved="yes"', 'state="final" state-qualifier="rejected-grammar"', "no"),
    ]
    content = f'<xliff xmlns:mq="MQXliff"><file>{"".join(units)}</file></xliff>'
    assert read(tmp_path, "a.mqxlz", zipped(mqxliff=content, xml="<a/>")) == [("Red", "Rojo")]


def test_plural_forms_are_read_by_their_rule(tmp_path):
    forms = "".join(f'msgstr[{n}] "form {n}"\n' for n in range(6))
    content = f'msgid "One file"\nmsgid_plural "%d files"\n{forms}# The end\n'
    arabic = Languages(source="en", target="ar")
    assert read(tmp_path, "a.po", content, arabic) == [
        ("One file", "form 1"),
        ("%d files", "form 3"),
    ]


def test_sgml_segments_may_span_lines(tmp_path):
    (path := tmp_path / "a.sgm").write_text(
        "<seg id=1>A &amp;\nB&copy</seg><seg></seg>\n<seg>C</seg>"
    )
    assert list(read_side(File(path="a.sgm"), path)) == ["A & B&copy", "", "C"]


def test_swapped_or_wrong_language_is_caught():
    spanish = ["El pedido se ha enviado a la dirección que nos indicó, y llegará mañana."] * 30
    check_language(spanish, "es_MX", "en", "a.txt")
    with pytest.raises(InputError, match="reads as `es`; are the sides swapped"):
        check_language(spanish, "en", "es", "a.txt")
    with pytest.raises(InputError, match="is it the right file"):
        check_language(spanish, "de", "en", "a.txt")


def test_opus_corpus_by_name(serve, tmp_path, monkeypatch):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in {"B.de-en.de": "Hund\n", "B.de-en.en": "dog\n", "README": ""}.items():
            archive.writestr(name, text)
    url = serve("OPUS-B/v1/moses/de-en.txt.zip", content.getvalue())["url"]
    monkeypatch.setattr(named, "OPUS", url.partition("/OPUS-")[0])
    languages, corpus = Languages(source="en", target="de"), Named(opus="B/v1")
    named.download_named(corpus, languages, tmp_path / "b.zip")
    sides = Bitext(tmp_path / "source", tmp_path / "target")
    fetch([corpus], [tmp_path / "b.zip"], languages, list(sides))
    assert list(read_pairs(sides)) == [("dog", "Hund")]


def test_sacrebleu_test_set_by_name(tmp_path, monkeypatch):
    dataset = named.DATASETS["wmt13"]
    monkeypatch.setattr(dataset, "_outdir", str(tmp_path))
    monkeypatch.setattr(dataset, "maybe_download", lambda: pytest.fail("It is in the cache."))
    for field in dataset.fieldnames("en-es"):
        (tmp_path / f"wmt13.en-es.{field}").write_text(f"{field}\n")
    named.download_named(Named(sacrebleu="wmt13"), LANGUAGES, tmp_path / "set.zip")
    assert zipfile.ZipFile(tmp_path / "set.zip").read("target") == b"ref\n"
    with pytest.raises(InputError, match=r"no wmt16 for en-es; it has: .*wmt13"):
        named.download_named(Named(sacrebleu="wmt16"), LANGUAGES, tmp_path / "set.zip")


@needs_shared
@pytest.mark.parametrize(
    ("name", "languages", "count"),
    [
        ("lisa-1L.utf8bom.tmx", "en fr", 1),
        ("lisa-2A.utf16.en-fr.tmx", "en fr", 7),
        ("magento.es_ES.csv", "en es", 388),
        ("newstest2016-ende-ref.de.sgm", "en de", 2999),
        ("po-notes.en-fr.sdlxliff", "en fr", 6),
        ("review-tool.en-zh.xliff12.xlf", "en zh", 0),
        ("system-config-printer.es.po", "en es", 920),
        ("tmxeditor-manual.en-es.tmx", "en es", 492),
        ("tmxeditor-manual.en-es.xliff20.xlf", "es en", 492),
        ("trados-states.it-en.sdlxliff", "it en", 3),
    ],
)
def test_real_files_convert(capsys, name, languages, count):
    source, target = languages.split()
    main(["convert", "--source", source, "--target", target, str(SHARED / "formats" / name)])
    assert [line.count("\t") for line in capsys.readouterr().out.split("\n")[:-1]] == [1] * count

# ruff: noqa: E501
import json
import re

import pytest
import yaml
from filling import NOTE, Copying, Shouting, aligned, draft, filled, pairs_in
from fluent.syntax import ast, parse
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats.files import read_bilingual

# A source, what it becomes without its notes, a person's part of it, and that once it is filled in.
SAMPLES = {
    "en.json": (
        '{\n  "shop": {\n    "a": "dog",\n    "b": "say \\"hi\\""\n  },\n  "n": 3\n}\n',
        '{\n  "shop": {\n    "a": "DOG",\n    "b": "SAY \\"HI\\""\n  },\n  "n": 3\n}\n',
        '{\n\t"shop": {\n\t\t"a": "Hund"\n\t}\n}',
        '{\n\t"shop": {\n\t\t"a": "Hund",\n\t\t"b": "SAY \\"HI\\""\n\t},\n\t"n": 3\n}',
    ),
    "app_en.arb": (
        '{"@@locale": "en", "a": "dog", "@a": {"description": "pet"}, "b": "cat"}',
        '{"@@locale": "de", "a": "DOG", "@a": {"description": "pet"}, "b": "CAT"}',
        '{"a": "Hund", "b": ""}',
        '{"a": "Hund", "b": "CAT"}',
    ),
    "en.yml": (
        "en:\n  a: dog # pet\n  b:\n    c: |\n      one\n      two\n    d: [sun, 1]\n  e: :day\n",
        'de:\n  a: DOG # pet\n  b:\n    c: |\n      ONE\n      TWO\n    d: ["SUN", 1]\n  e: :day\n',
        "de:\n    a: 'Hund' # mine\n",
        "de:\n    a: 'Hund' # mine\n    b:\n      c: |\n        ONE\n        TWO\n"
        '      d: ["SUN", 1]\n    e: :day\n',
    ),
    "strings.xml": (
        '<resources xmlns:xliff="x">\n  <string name="a">dog</string>\n'
        '  <string name="id" translatable="false">key</string>\n  <string name="r">@string/a</string>\n'
        '  <string name="b">it\\\'s <b>my\n     <xliff:g>cat</xliff:g></b></string>\n</resources>\n',
        '<resources xmlns:xliff="x">\n  <string name="a">DOG</string>\n'
        '  <string name="id" translatable="false">key</string>\n  <string name="r">@string/a</string>\n'
        '  <string name="b">IT\\\'S <b>MY <xliff:g>cat</xliff:g></b></string>\n</resources>\n',
        "<resources>\n  <string name='a'>Hund</string>\n</resources>",
        "<resources xmlns:xliff=\"x\">\n  <string name='a'>Hund</string>\n"
        '  <string name="b">IT\\\'S <b>MY <xliff:g>cat</xliff:g></b></string>\n</resources>',
    ),
    "a.strings": (
        '/* "x" = "y"; */\n"a" = "dog";\nb="my \\"cat\\"\\n"; // pet\n',
        '/* "x" = "y"; */\n"a" = "DOG";\nb="MY \\"CAT\\"\\n"; // pet\n',
        '"a" = "Hund"; // mine\n',
        '"a" = "Hund"; // mine\nb="MY \\"CAT\\"\\n";\n',
    ),
    "a.properties": (
        "# a=b\na = dog\nb\\ c:it''s {0} \\\n   caf\\u00e9\n",
        "# a=b\na = DOG\nb\\ c:IT''S {0} CAF\\u00c9\n",
        "a=Hund",
        "a=Hund\nb\\ c:IT''S {0} CAF\\u00c9",
    ),
    "a.resx": (
        '<root>\n <data name="a"><value>dog</value></data>\n <data name="b"><value>a &amp; b</value></data>\n'
        ' <data name="c" type="Size"><value>big</value></data>\n</root>',
        '<root>\n <data name="a"><value>DOG</value></data>\n <data name="b"><value>A &amp; B</value></data>\n'
        ' <data name="c" type="Size"><value>big</value></data>\n</root>',
        '<root>\n <data name="a"><value>Hund</value></data>\n</root>',
        '<root>\n <data name="a"><value>Hund</value></data>\n <data name="b"><value>A &amp; B</value></data>\n</root>',
    ),
    "a.ftl": (
        "-brand = Fox\n# Pet\na = dog\n    .title = my\n        { -brand }\n    .accesskey = d\n",
        "-brand = Fox\n# Pet\na = DOG\n    .title = MY { -brand }\n    .accesskey = d\n",
        "a = Hund\n",
        "a = Hund\n    .title = MY { -brand }\n    .accesskey = d\n-brand = Fox\n",
    ),
}


def without_notes(text):
    return re.sub(rf"(?:#|<!--|/\*) {NOTE}.*\n[ \t]*", "", text)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_only_the_text_changes(name, save):
    source, translation, existing, completed = map(save, SAMPLES[name])
    assert filled(name, source, "en", engine=Copying) == source
    result = filled(name, source, "de")
    assert without_notes(result) == translation
    assert (NOTE in result) == (not name.endswith((".json", ".arb")))
    assert filled(name, source, "de", existing=result) == result
    if "\n" in existing or "\r" not in source:
        assert without_notes(filled(name, source, "de", existing=existing)) == completed


@pytest.mark.parametrize("name", SAMPLES)
def test_source_and_translation_are_a_memory_of_peoples_text(tmp_path, name):
    source, _, existing, _ = SAMPLES[name]
    pairs = aligned(tmp_path, name, source, existing, "de", fill=True)
    assert pairs == ([] if name == "a.ftl" else [("dog", "Hund")])  # Its note covers the message.


class Saying(Shouting):
    def change(self, text):
        return self.text


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.json", '{"a": "dog"}'),
        *(
            ("a.yml", f"a: {value}\nb: 1\n")
            for value in ("dog", "'dog'", "[dog]", "|-\n dog", ">-\n dog")
        ),
        ("a.xml", '<resources><string name="a">dog</string></resources>'),
        ("a.xml", '<resources><string name="a"><![CDATA[dog]]></string></resources>'),
        ("a.strings", '"a" = "dog";'),
        ("a.properties", "a dog\nb=1"),
        ("a.resx", '<root><data name="a"><value>dog</value></data></root>'),
    ],
)
@settings(max_examples=30)
@given(st.lists(st.sampled_from([*"\"'\\<&#:=@?ñ😀 ", ": ", "]]>", "\nx", "No"]), max_size=5))
def test_any_translation_reads_back_as_it_was_written(name, source, parts):
    Saying.text = "".join(parts) + "y"
    result = filled(name, source, engine=Saying)
    assert [gap.text for gap in draft(name, result).gaps] == [Saying.text]


def json_forms(text):
    return {key.removeprefix("n_"): value for key, value in json.loads(text).items()}


def fluent_forms(text):
    (message,) = (entry for entry in parse(text).body if isinstance(entry, ast.Message))
    variants = message.value.elements[0].expression.variants
    return {v.key.name: text[v.value.span.start : v.value.span.end] for v in variants}


def xcode_catalogue(**entries):
    data = {"sourceLanguage": "en", "strings": entries, "version": "1.0"}
    return json.dumps(data, indent=2, separators=(",", " : "))


def xcode_unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def xcode_forms(text):
    sides = json.loads(text)["strings"]["n"]["localizations"]
    forms = sides[max(sides)]["variations"]["plural"]
    return {name: form["stringUnit"]["value"] for name, form in forms.items()}


PLURALS = {
    "a.json": ('{"n_one": "a dog", "n_other": "%d dogs"}', json_forms),
    "a.yml": ("n:\n  one: a dog\n  other: '%d dogs'\n", lambda text: yaml.safe_load(text)["n"]),
    "a.xml": (
        '<resources><plurals name="n"><item quantity="one">a dog</item>'
        '<item quantity="other">%d dogs</item></plurals></resources>',
        lambda text: {e.get("quantity"): e.text for e in etree.fromstring(text).iter("item")},
    ),
    "a.ftl": ("n = { $n ->\n    [one] a dog\n   *[other] %d dogs\n}\n", fluent_forms),
    "a.xcstrings": (
        xcode_catalogue(
            n={
                "localizations": {
                    "en": {
                        "variations": {
                            "plural": {"one": xcode_unit("a dog"), "other": xcode_unit("%d dogs")}
                        }
                    }
                }
            }
        ),
        xcode_forms,
    ),
}


@pytest.mark.parametrize("name", PLURALS)
def test_plurals_get_the_languages_forms(name):
    source, forms = PLURALS[name]
    assert forms(filled(name, source, "ja")) == {"other": "%d DOGS"}
    # Russian's `one` also serves 21, so it must show the number.
    assert forms(filled(name, source, "ru")) == dict.fromkeys(
        ["one", "few", "many", "other"], "%d DOGS"
    )
    polish = dict.fromkeys(["few", "many", "other"], "%d DOGS")
    assert forms(filled(name, source, "pl")) == polish | {"one": "A DOG"}


def test_keys_that_only_look_like_plurals_or_messages_are_left_so():
    source = '{"type_other": "other", "error": {"message": "a", "description": "b"}}'
    assert json.loads(filled("a.json", source, "ru")) == {
        "type_other": "OTHER",
        "error": {"message": "A", "description": "B"},
    }
    assert '"description": "b"' in filled("en/messages.json", source)


def test_items_of_a_list_keep_their_names():
    assert filled("a.json", '[{"id": "pet", "text": "dog"}]') == '[{"id": "pet", "text": "DOG"}]'


def test_translation_with_only_comments_keeps_them():
    result = filled("a.yml", "en:\n  a: dog\n", existing="# Be formal.\n")
    assert without_notes(result) == "# Be formal.\nes:\n  a: DOG\n"


def test_length_limits_are_read():
    android = '<resources><!-- [CHAR LIMIT=2] --><string name="a">dog</string></resources>'
    resx = '<root><data name="a"><value>dog</value><comment>{MaxLength=2}</comment></data></root>'
    assert "over 2 characters" in filled("a.xml", android)
    assert "over 2 characters" in filled("a.resx", resx)


def test_apple_strings_stay_in_utf_16():
    source = '\ufeff"a" = "ñ";\n'.encode("utf-16-be")
    assert draft("a.strings", source).render().decode("utf-16").endswith('"a" = "Ñ";\n')


def test_xcode_catalogue_gains_a_language_for_review():
    done = {"localizations": {"es": xcode_unit("perro")}}
    entries = {"dog": done, "id": {"shouldTranslate": False}}
    result = filled("a.xcstrings", xcode_catalogue(cat={}, **entries))
    new = {"localizations": {"es": xcode_unit("CAT", "needs_review")}}
    assert result == xcode_catalogue(cat=new, **entries)
    assert pairs_in("a.xcstrings", result) == [("dog", "perro")]


def test_xcode_catalogue_gives_no_unreviewed_text_as_a_source():
    entries = {"dog": {"localizations": {"es": xcode_unit("perro")}}}
    copy = {"localizations": {"es": xcode_unit("cat", "new")}}
    result = filled("a.xcstrings", xcode_catalogue(cat=copy, **entries))
    assert '"CAT"' in result
    backwards = Languages(source="es", target="en")
    pairs = read_bilingual(File(path="a.xcstrings"), result.encode(), backwards)
    assert list(pairs) == [("perro", "dog")]


def test_qt_file_gains_unfinished_translations():
    done = "<message><source>it&apos;s</source><translation>это</translation></message>"
    old = '<message><source>a</source><translation type="vanished"></translation></message>'
    new = (
        '<message numerus="yes"><source>%n dogs</source><translation type="unfinished"/></message>'
    )
    result = filled("a.ts", f"<!DOCTYPE TS>\n<TS><context>{done}{old}{new}</context></TS>", "ru")
    forms = "<numerusform>%n DOGS</numerusform>" * 3
    assert result.startswith(f'<!DOCTYPE TS>\n<TS language="ru"><context>{done}{old}')
    assert f'{NOTE}</translatorcomment><translation type="unfinished">{forms}<' in result
    assert pairs_in("a.ts", result, "ru") == [("it's", "это")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"a": "b",}', "not valid JSON.*line 1"),
        ("a.json", '"text"', "holds no keys"),
        ("a.json", "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("a.json", '{"en": {"a": "b"}, "es": {"a": "c"}}', "several languages"),
        ("a.json", '{"a": "ñ"}'.encode("cp1252"), "not UTF-8.*`encoding`"),
        ("a.yml", "a: [b", "not valid YAML"),
        ("a.yml", "a: b\n---\na: c", "several YAML documents"),
        ("a.strings", '"a" = "b";\n"c" = "d"', "Line 2 of a.strings"),
        ("a.strings", b"bplist00\xdb", "compiled"),
        ("a.ftl", "a = b\nc = {", "Line 2 of a.ftl is not valid Fluent"),
        ("a.ftl", "a = b\rc = d", "CR alone"),
        ("a.xcstrings", "{}", "not a string catalogue"),
        ("a.ts", "let a = 'dog'", "of a kind that cannot be filled in"),
    ],
    ids=range(13),
)
def test_bad_file_is_refused_with_the_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        filled(name, content)

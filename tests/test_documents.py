import io
import re
import zipfile

import docx
import pytest
from filling import NOTE, Copying, Shouting, aligned, draft, filled
from markdown_it import MarkdownIt

from mtadapt.base.errors import InputError
from mtadapt.formats.document import MARK

# What is to be translated stands between « and », and a ¶ is a line break that only wraps it.
SAMPLES = {
    "a.md": """\
---
title: «my dog»
layout: page
---
# «the sun» {#sun}

> «a» **«big»** «cat,»¶> «see» [«the» `code`](http://a.b/c "title") «or» <http://d.e>  
> «and» ![«a dog»](dog.png)[^note]

- [x] «one \\* two»

| «name» | `a\\|b` |
|---|---|
| «name» | «name \\| more» |

```sh
echo dog
```

<p align="center">«some» <img src="a" alt="«logo»"> «words»</p>

[^note]: «a long note»
""",  # noqa: W291
    "a.html": """\
<!DOCTYPE html>
<html><head><title>«my dog»</title><meta name=description content='«a pet»'>
<script>if (a < b) say("dog")</script></head>
<body><nav><a href="/a">«home»</a> <a href="/b">«shop»</a></nav>
<p>«a» <b title="«hint»">«big»</b>¶  «cat» &amp; <code>code</code>&nbsp;{{ a > b }}<br>«next»
<p translate="no">brand <i>name</i><p>«last»<pre>  dog</pre></body></html>
""",
    "a.srt": """\
1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>«the big dog»
«and the cat»</i>

2
00:00:03,000 --> 00:00:04,000
- «yes»
- «no»
""",
    "a.vtt": """\
WEBVTT

NOTE a remark

intro
00:01.000 --> 00:02.000 align:start
<v Ann>«dog» &amp; <c.red>«cat»</c>
""",
}


def source_of(name):
    return re.sub("[«»]", "", SAMPLES[name]).replace("¶", "\n")


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_only_the_text_changes(name, save):
    source = save(source_of(name))
    expected = re.sub(
        "«(.*?)»", lambda match: match[1].upper(), re.sub("¶[> ]*", " ", SAMPLES[name])
    )
    result = filled(name, source)
    assert re.split(rf"\r?\n(?:<!--|NOTE) {MARK}", result)[0] == save(expected)
    assert ("confidence 70" in result) == (name != "a.srt")
    assert filled(name, source, engine=Copying) == source


def test_sentence_is_translated_whole_but_a_menu_is_not_one():
    def texts(name, content):
        return [gap.text for gap in draft(name, content).gaps]

    whole = ["a <inline-0>big</inline-0> dog"]
    assert texts("a.md", "a *big* \ndog") == texts("a.html", "<p> a <i>big</i>\ndog </p>") == whole
    assert texts("a.html", "<a>home</a> | <a><b>shop</b></a>") == ["home", "shop"]


@pytest.mark.parametrize("text", ["1. a", "- a", "# a", "> a", "*a* [b](c) <i> `d` &amp; \\"])
def test_translation_cannot_become_markdown(text):
    class Saying(Shouting):
        def change(self, _):
            return text

    _, inline, *_ = MarkdownIt().parse(filled("a.md", "dog\n", engine=Saying))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_link_by_its_text_keeps_its_definition():
    assert filled("a.md", "see [the shop]\n\n[the shop]: /a\n").startswith(
        "SEE [THE SHOP][the shop]"
    )


def test_embedded_code_is_not_escaped():
    assert filled("a.html", "<p>hi <%= a > 1 %></p>").startswith("<p>HI <%= a > 1 %></p>")


def test_page_says_its_language_in_its_own_charset():
    class Spanish(Shouting):
        def change(self, _):
            return "año"

    result = filled("a.html", '<html lang="en"><meta charset="latin-1">year', engine=Spanish)
    assert result.startswith('<html lang="es"><meta charset="latin-1">a&#241;o')
    assert result.isascii()


def word_document(*parts):
    document, content = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph(style="Quote")
    for text in parts:
        paragraph.add_run(text.strip("*")).bold = text.startswith("*") or None
    document.add_table(1, 1).cell(0, 0).text = "cell\tend"
    document.sections[0].header.paragraphs[0].text = "top"
    document.save(content)
    return content.getvalue()


def test_word_document_keeps_its_styles_and_gains_comments():
    source = word_document("the do", "g is ", "*big*")
    result = draft("a.docx", source)
    assert result.gaps[0].text == "the dog is <inline-0>big</inline-0>"
    document = docx.Document(io.BytesIO(content := result.render()))
    paragraph = document.paragraphs[0]
    assert [(r.text, r.bold) for r in paragraph.runs if r.text] == [
        ("THE DOG IS ", None),
        ("BIG", True),
    ]
    assert (paragraph.style.name, document.tables[0].cell(0, 0).text) == ("Quote", "CELL\tEND")
    assert document.sections[0].header.paragraphs[0].text == "TOP"
    assert [comment.text for comment in document.comments] == [NOTE, NOTE, f"{NOTE} (header1)"]
    before, after = (zipfile.ZipFile(io.BytesIO(each)) for each in (source, content))
    assert before.read("word/styles.xml") == after.read("word/styles.xml")
    assert draft("a.docx", source, engine=Copying).render() == source


def test_word_document_with_text_only_in_its_header_is_marked(tmp_path):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("42")
    document.sections[0].header.paragraphs[0].text = "top"
    document.save(content)
    assert aligned(tmp_path, "a.docx", content.getvalue(), "", fill=True) == []


def test_text_in_a_content_control_is_translated():
    document, content = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("the ")._p
    control = "<w:sdt {}><w:sdtPr/><w:sdtContent><w:r><w:t>dog</w:t></w:r></w:sdtContent></w:sdt>"
    paragraph.append(docx.oxml.parse_xml(control.format(docx.oxml.ns.nsdecls("w"))))
    document.save(content)
    result = zipfile.ZipFile(io.BytesIO(draft("a.docx", content.getvalue()).render()))
    pattern = rb"<w:sdtPr/><w:sdtContent><w:r><w:t [^>]*>DOG</w:t></w:r></w:sdtContent>"
    assert re.search(pattern, result.read("word/document.xml"))


def test_subtitle_is_not_wrapped_into_two_speakers(tmp_path):
    cue = "1\n00:00:01,000 --> 00:00:02,000\nthe big dog - the\nold cat\n"
    assert aligned(tmp_path, "a.srt", cue, "", fill=True) == []


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.md", "# {}\n".format),
        ("a.html", "<p><b>{}</b>".format),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n{}\n".format),
        ("a.docx", word_document),
    ],
)
def test_document_and_a_persons_translation_are_a_memory(tmp_path, name, make):
    assert aligned(tmp_path, name, make("dog"), make("perro")) == [("dog", "perro")]
    assert aligned(tmp_path, name, make("dog"), "", fill=True) == []
    with pytest.raises(InputError, match="never overwritten"):
        draft(name, make("dog"), existing=make("perro"))


def test_documents_that_are_built_differently_give_no_shifted_pairs(tmp_path):
    with pytest.raises(InputError, match="cannot be paired"):
        aligned(tmp_path, "a.md", "# Dog\n\nCat\n", "Nota\n\n# Perro\n\nGato\n")

import bz2
import gzip
import lzma
import zipfile

import polib
import pytest
from conftest import LANGUAGES, tar_of

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines
from mtadapt.config.parts import AlignedFiles, File
from mtadapt.corpus.fetch import fetch
from mtadapt.formats.gettext import read_wheel

CLEAN = "café con leche\ndos\n"


def fetch_file(path, content=None, member=None):
    if content is not None:
        path.write_bytes(content)
    fetch([File(path=path.name, member=member)], [path], LANGUAGES, [path.with_name("out")])
    return list(read_lines(path.with_name("out")))


def fetch_pairs(folder, source, target):
    files, sides = [folder / "a.en", folder / "a.es"], [folder / "out.en", folder / "out.es"]
    for file, text in zip(files, (source, target), strict=True):
        file.write_text(text)
    fetch([AlignedFiles(source="a.en", target="a.es")], files, LANGUAGES, sides)
    return list(zip(*map(read_lines, sides), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        CLEAN.replace("dos", "\x1b[32mdos\x1b[0m"),
        CLEAN.replace("dos", "d\0os"),
        CLEAN.replace("é", "e\u0301"),
        *(
            CLEAN.replace(" ", gap)
            for gap in ("\r", "\u2028", "\x85", "\t", "\x0c", "\xa0", " \a ")
        ),
    ],
)
def test_text_as_people_save_it_reads_as_the_clean_text(tmp_path, text):
    assert fetch_file(tmp_path / "a.txt", text.encode()) == ["café con leche", "dos"]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    assert fetch_file(tmp_path / f"a.{suffix}", module.compress(b"one\ntwo\n")) == ["one", "two"]


def test_only_the_file_that_asks_for_it_is_detokenised(tmp_path):
    tokenised = """He said , " It isn 't $ 5 ( 3 % off ) . \""""
    files, sides = (
        [tmp_path / "a.en", tmp_path / "a.es"],
        [tmp_path / "out.en", tmp_path / "out.es"],
    )
    files[0].write_text(tokenised)
    files[1].write_text("Dijo : no .")
    part = AlignedFiles(source=File(path="a.en", detokenise=True), target="a.es")
    fetch([part], files, LANGUAGES, sides)
    assert list(read_lines(sides[0])) == ['He said, "It isn\'t $5 (3% off)."']
    assert list(read_lines(sides[1])) == ["Dijo : no ."]


def test_archive_members_are_read_but_never_unpacked(tmp_path):
    members = {"./d/1.en": b"one", "../2.en": b"two\n", "d/3.es": b"tres\n"}
    folder = tmp_path / "inner"
    folder.mkdir()
    assert fetch_file(folder / "a.tgz", tar_of(members), "*.en") == ["one", "two"]
    assert not list(tmp_path.rglob("*.en"))
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        archive.writestr("d/1.en.gz", gzip.compress(b"one\n"))
    assert fetch_file(folder / "a.zip", member="d/1.en.gz") == ["one"]


@pytest.mark.parametrize(
    ("name", "content", "member", "message"),
    [
        ("a.txt", b"ok\ncaf\xe9\n", None, "Line 2 of a.txt is not UTF-8"),
        ("a.txt", "one\n".encode("utf-16"), None, "a.txt looks like UTF-16"),
        ("a.txt", "one\n".encode("utf-16-le"), None, "a.txt looks like UTF-16"),
        ("a.txt", b"one\rtwo\rthree\r", None, "a.txt ends its lines with CR alone"),
        ("a.gz", gzip.compress(b"one\n")[:-6], None, "a.gz cannot be read"),
        ("a.tgz", tar_of({"x": b""}), "y", "There is no y in a.tgz"),
        ("a.tgz", tar_of({"x": b"one\n"}), None, "a.tgz is an archive"),
    ],
    ids=range(7),
)
def test_unreadable_file_is_named(tmp_path, name, content, member, message):
    with pytest.raises(InputError, match=message):
        fetch_file(tmp_path / name, content, member)


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "en,es\n{},{}\n"},
        {"a.po": 'msgid "{}"\nmsgstr "{}"\n'},
        {"a.en": "{0}\r\n", "a.es": "\ufeff{1}\r\n\r\n"},
        {"en.yml": 'a: "{0}"', "es.yml": 'a: "{1}"'},
    ],
)
@pytest.mark.parametrize(
    ("is_memory", "kept"), [(True, "1\xa0000 km\u202f!"), (False, "1 000 km !")]
)
def test_only_a_memorys_translations_keep_no_break_spaces(tmp_path, files, is_memory, kept):
    for name, layout in files.items():
        (tmp_path / name).write_text(layout.format("1\xa0000 km!", "1\xa0000  km\u202f! "), "utf-8")
    first, *other = files
    part = AlignedFiles(source=first, target=other[0]) if other else File(path=first)
    paths, sides = [tmp_path / name for name in files], [tmp_path / "source", tmp_path / "target"]
    fetch([part], paths, LANGUAGES, sides, is_memory=is_memory)
    assert [list(read_lines(side)) for side in sides] == [["1 000 km!"], [kept]]


def test_unequal_sides_name_both_files(tmp_path):
    with pytest.raises(InputError, match=r"a\.en has 3 lines but a\.es has 2"):
        fetch_pairs(tmp_path, "one\ntwo\nthree\n", "uno\ndos\n")


def test_blank_lines_keep_their_place_except_at_the_end(tmp_path):
    pairs = fetch_pairs(tmp_path, "one\n\nthree\n\n\n", "uno\ndos\ntres")
    assert pairs == [("one", "uno"), ("", "dos"), ("three", "tres")]


CATALOGUE = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=ISO-8859-1\n"

msgctxt "menu"
msgid "Next\npage"
msgstr "Página\nsiguiente"

msgid "%d item"
msgid_plural "%d items"
msgstr[0] "%d cosa"
msgstr[1] "%d cosas"

#, fuzzy
msgid "Guess"
msgstr "Quizá"

msgid "Untranslated"
msgstr ""

#. Default: "Save"
msgid "label_save"
msgstr "Guardar"

#~ msgid "Old"
#~ msgstr "Viejo"
"""
PAIRS = {("Next page", "Página siguiente"), ("%d item", "%d cosa"), ("%d items", "%d cosas")}


@pytest.mark.parametrize(
    ("members", "extra"),
    [
        (["es/LC_MESSAGES/a.po", "es/LC_MESSAGES/a.mo", "es_MX/LC_MESSAGES/a.po"], "Save"),
        (["locale/es.po"], "Save"),
        (["es_ES/LC_MESSAGES/a.mo", "fr/LC_MESSAGES/a.mo"], "label_save"),
    ],
)
def test_wheel_gives_each_translated_message_once(tmp_path, members, extra):
    (tmp_path / "a.po").write_bytes(CATALOGUE.encode("latin-1"))
    polib.pofile(tmp_path / "a.po").save_as_mofile(tmp_path / "a.mo")
    with zipfile.ZipFile(tmp_path / "a.whl", "w") as wheel:
        for member in members:
            wheel.write(tmp_path / f"a{member[-3:]}", member)
    assert sorted(read_wheel(tmp_path / "a.whl", "es")) == sorted({*PAIRS, (extra, "Guardar")})
    with pytest.raises(InputError, match="no gettext catalogue for `de`"):
        list(read_wheel(tmp_path / "a.whl", "de"))

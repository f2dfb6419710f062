import gzip
import io
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT
from filling import Shouting

from mtadapt.cli import main
from mtadapt.config.parts import File
from mtadapt.engine.fill import fill_file


def translate(*arguments):
    main(["translate", str(ROOT / "tests/stored/format-1"), *map(str, arguments)])


def test_file_is_filled_in_place_with_a_glossary(tmp_path):
    table, terms = tmp_path / "it's a.csv", tmp_path / "terms.tsv"
    table.write_text("en,es\nthe new red house,\n")
    terms.write_text("red\tgranate\n")
    translate(table, "-o", table, "--glossary", terms)
    assert re.search(r"house,[\w ]*granate[\w ]*,needs review", table.read_text())


def test_file_filled_in_place_stays_compressed_and_private(tmp_path):
    table = tmp_path / "a.csv.gz"
    table.write_bytes(gzip.compress(b"en,es\nthe new red house,\n"))
    table.chmod(0o600)
    translate(table, "-o", table)
    assert b"el nuevo rojo hogar" in gzip.decompress(table.read_bytes())
    assert (table.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o600, [table])


def test_details_are_a_json_object_a_line(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("the new red house\n\n")
    translate(tmp_path / "a.txt", "--details")
    first, empty = map(json.loads, capsys.readouterr().out.splitlines())
    assert list(first) == ["translation", "confidence", "origin", "warnings"]
    assert (first["translation"], empty["translation"]) == ("el nuevo rojo hogar", "")


@pytest.mark.parametrize(
    ("name", "lines"), [("m.po", b""), ("m.po", b"dog\n"), ("m.txt", b""), ("m.txt", b"\n")]
)
def test_forgotten_input_leaves_the_output_alone(tmp_path, monkeypatch, name, lines):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
    (output := tmp_path / name).write_text("work")
    with pytest.raises(SystemExit, match=name):
        translate("-o", output)
    assert output.read_text() == "work"


def test_markup_under_any_name_is_not_translated_as_lines(tmp_path):
    (tmp_path / "a.feed").write_text('<?xml version="1.0"?>\n<feed>the dog</feed>\n')
    with pytest.raises(SystemExit, match="cannot be filled in"):
        translate(tmp_path / "a.feed")


def test_overlapping_fills_keep_each_others_work(tmp_path):
    class Slow(Shouting):
        def change(self, text):
            time.sleep(0.05)
            return super().change(text)

    (table := tmp_path / "a.csv").write_text("en,es,fr,de\ndog,,,\n")
    engines = map(Slow, ["es", "fr", "de"])
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda engine: fill_file(engine, File(path=str(table)), table), engines))
    assert "\ndog,DOG,DOG,DOG," in table.read_text()
    assert list(tmp_path.iterdir()) == [table]


def test_what_a_person_saves_during_a_fill_is_kept(tmp_path):
    class Interrupted(Shouting):
        def change(self, text):
            table.write_text("en,es\ndog,perro\ncat,\n")
            return super().change(text)

    (table := tmp_path / "a.csv").write_text("en,es\ndog,\ncat,\n")
    fill_file(Interrupted(), File(path=str(table)), table)
    assert "dog,perro\ncat,CAT," in table.read_text()


def test_source_is_never_replaced_by_its_translation(tmp_path):
    (source := tmp_path / "en.json").write_text('{"a": "dog"}')
    for output, message in ((source, "needs another name"), (tmp_path / "es.yml", "format")):
        with pytest.raises(SystemExit, match=message):
            translate(source, "-o", output)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"a": "dog"}']


def test_plain_text_is_never_replaced_by_its_translation(tmp_path, monkeypatch):
    (source := tmp_path / "a.txt").write_text("the dog\n")
    with source.open() as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        for arguments in ([source], []):
            with pytest.raises(SystemExit, match="needs another name"):
                translate(*arguments, "-o", source)
    assert source.read_text() == "the dog\n"


def test_named_text_file_keeps_its_indents(tmp_path, capsys):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfthe new red house\r\n  the new red house\r\n")
    translate(tmp_path / "a.txt")
    assert capsys.readouterr().out == "el nuevo rojo hogar\n  el nuevo rojo hogar\n"


def test_missing_input_is_not_taken_for_a_model(tmp_path):
    with pytest.raises(SystemExit, match=r"There is no file or folder .*a\.po"):
        translate(tmp_path / "a.po")


ANDROID = '<resources><string name="a">the dog</string></resources>'
PO = 'msgid "the dog"\nmsgstr ""\n'


def make_folder(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def changes_in(folder, files):
    found = {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}
    return sorted(name for name, text in found.items() if files.get(name) != text)


def test_folder_gains_the_targets_files_beside_the_sources(tmp_path, capsys):
    files = {
        "en/settings.json": '{"a": "the dog"}',
        "fr/settings.json": '{"a": "le chien"}',
        "res/values/strings.xml": ANDROID,
        "res/values/colors.xml": '<resources><color name="a">#fff</color></resources>',
        "res/values-fr/strings.xml": ANDROID,
        "shop.properties": "a=the dog",
        "gradle.properties": "org.gradle.jvmargs=the dog",
        "shop_fr.properties": "a=le chien",
        "es/LC_MESSAGES/a.po": PO,
        "fr/LC_MESSAGES/a.po": PO,
        "README.md": "the dog",
    }
    make_folder(tmp_path, files)
    translate(tmp_path, "-o", tmp_path)
    assert changes_in(tmp_path, files) == [
        "es/.settings.json.mtadapt",
        "es/LC_MESSAGES/a.po",
        "es/settings.json",
        "res/values-es/strings.xml",
        "shop_es.properties",
    ]
    assert re.search(r"\[5/5\] .*: 1 .*\nLeft out.* README.md", capsys.readouterr().err)


def test_folder_goes_on_past_a_bad_file_and_keeps_finished_documents(tmp_path):
    files = {"a.json": "{", "b/c.md": "the dog", "d.md": "the dog", "out/d.md": "mine"}
    files |= {"fr/d.md": "le chien", "d.de.md": "der Hund"}
    make_folder(tmp_path, files)
    with pytest.raises(SystemExit, match="1 of the 3 files"):
        translate(tmp_path, "-o", tmp_path / "out")
    assert changes_in(tmp_path, files) == ["out/b/c.md"]


def test_details_never_replace_a_file_of_strings(tmp_path):
    make_folder(tmp_path, {"a.txt": "the dog\n", "es.json": '{"a": "el perro"}'})
    for _ in range(2):
        translate(tmp_path / "a.txt", "--details", "-o", tmp_path / "a.json")
    with pytest.raises(SystemExit, match="would not make a valid"):
        translate(tmp_path / "a.txt", "--details", "-o", tmp_path / "es.json")


def test_what_a_killed_fill_left_is_cleared_by_the_next(tmp_path):
    litter = {".a.csv.partial": "half", ".a.csv.partial.lock": ""}
    make_folder(tmp_path, litter | {"a.csv": "en,es\ndog,\n"})
    fill_file(Shouting(), File(path=str(tmp_path / "a.csv")), tmp_path / "a.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]

import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

from mtadapt.cli import main
from mtadapt.loading import load_translator
from mtadapt.models.memory.corrections import LOG, Corrections

CATALOGUE = """
msgid "the cat"
msgstr "el minino & cía"

#, fuzzy
msgid "my dog"
msgstr "mi can"

msgid "%d trees"
msgstr "árboles"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first.po").write_text(CATALOGUE)
    (tmp_path / "second.tsv").write_text("en\tes\nthe cat\tel michi\n")
    return shutil.copytree(ROOT / "tests/stored/phrase-1", tmp_path / "model")


def answers(folder, **options):
    return load_translator(folder, **options).translate(["the cat", "my dog"])


def test_confirmed_pairs_are_learned_and_the_latest_wins_until_it_is_undone(folder, capsys):
    main(["learn", "model", "first.po"])
    assert "Left out 1 that change a placeholder" in capsys.readouterr().out
    main(["learn", "model", "second.tsv"])
    assert answers(folder) == ["el michi", "mi perro"]
    assert answers(folder, corrections=False) == ["el gato", "mi perro"]
    main(["learn", "model", "--undo"])
    assert answers(folder) == ["el minino & cía", "mi perro"]
    main(["learn", "model", "first.po", "--undo"])
    assert answers(folder) == ["el gato", "mi perro"]
    with pytest.raises(SystemExit, match="nothing to undo"):
        main(["learn", "model", "--undo"])


def test_an_export_teaches_another_model_the_same(folder):
    other = shutil.copytree(folder, folder.with_name("other"))
    main(["learn", "model", "second.tsv"])
    main(["learn", "model", "first.po", "--export", "all.tmx"])
    main(["learn", "other", "all.tmx"])
    assert Corrections(other).pairs == [("the cat", "el minino & cía")]
    with pytest.raises(SystemExit, match=r"a new \.tmx file"):
        main(["learn", "model", "--export", "all.tmx"])


def test_a_file_and_its_translation_are_paired_by_key(folder):
    folder.with_name("en.json").write_text('{"a": "the cat", "b": "my dog"}')
    folder.with_name("es.json").write_text('{"b": "mi can"}')
    main(["learn", "model", "en.json", "es.json"])
    assert Corrections(folder).pairs == [("my dog", "mi can")]


def test_a_message_comes_back_with_its_line_breaks_and_spaces(folder):
    folder.with_name("c.po").write_text('msgid "my\\ndog\\n"\nmsgstr "mi\xa0buen\\ncan\\n"\n')
    main(["learn", "model", "c.po", "second.tsv"])
    assert load_translator(folder).messages(["my\ndog\n"])[0].text == "mi\xa0buen\ncan\n"


def test_nothing_is_learned_if_one_file_is_at_fault(folder):
    with pytest.raises(SystemExit, match=r"absent\.po"):
        main(["learn", "model", "first.po", "absent.po"])
    assert not (folder / LOG).exists()


def test_it_does_not_load_the_model(folder):
    script = (
        "import sys; from mtadapt.cli import main; main(['learn', 'model', 'first.po'])\n"
        "assert not {'torch', 'numba'} & sys.modules.keys()"
    )
    path = {"PYTHONPATH": str(ROOT / "src")}
    assert subprocess.run([sys.executable, "-c", script], env=path).returncode == 0

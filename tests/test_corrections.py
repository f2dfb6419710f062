import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT, pair_files

from mtadapt.adaptation.learning import add_corrections
from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_pairs
from mtadapt.models.memory.corrections import LOG, Corrections

STORED = ROOT / "tests/stored/phrase-1"
CAT, KITTY, DOG = ("the cat", "el gato"), ("the cat", "el minino"), ("my dog", "mi perro")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "model")


@pytest.fixture
def shipped(tmp_path):
    (tmp_path / "results/.store").mkdir(parents=True)
    return shutil.copytree(STORED, tmp_path / "results/shop/model")


def test_undoing_brings_back_the_correction_before(folder):
    for pairs in ([CAT, DOG], [KITTY], [CAT]):
        Corrections(folder).learn(pairs)
    for undone, left in ([CAT], [DOG, KITTY]), ([KITTY], [CAT, DOG]), ([CAT, DOG], []), ([], []):
        assert Corrections(folder).undo() == undone
        assert [entry.pair for entry in Corrections(folder).latest] == left


def test_named_pairs_are_undone_however_often_they_were_learned(folder):
    for pairs in ([CAT, DOG], [KITTY], [CAT]):
        Corrections(folder).learn(pairs)
    assert Corrections(folder).undo([CAT, ("never", "nunca")]) == [CAT]
    assert Corrections(folder).pairs == [DOG, KITTY]


def test_what_is_known_is_not_logged_again(folder):
    corrections = Corrections(folder)
    assert corrections.learn([KITTY, CAT, DOG]) == [CAT, DOG]
    assert corrections.learn([(" the  cat", "el gato ")]) == []
    assert len((folder / LOG).read_text().splitlines()) == 2


def test_a_translation_keeps_its_special_spaces_and_line_breaks(folder):
    Corrections(folder).learn([("Price:\nlow", "Prix\xa0:\r\nbas\x00\ud800")])
    assert Corrections(folder).pairs == [("Price: low", "Prix\xa0:\nbas")]


def test_a_kill_at_any_byte_loses_nothing_that_was_acknowledged(folder):
    Corrections(folder).learn([CAT])
    acknowledged = (folder / LOG).stat().st_size
    Corrections(folder).learn([("tree", "árbol")])
    content = (folder / LOG).read_bytes()
    for end in range(acknowledged, len(content) - 1):
        (folder / LOG).write_bytes(content[:end])
        assert Corrections(folder).pairs == [CAT]
        Corrections(folder).learn([DOG])
        assert Corrections(folder).pairs == [CAT, DOG]


def test_a_damaged_line_is_named_and_nothing_is_overwritten(folder):
    Corrections(folder).learn([CAT])
    content = b"<<<<<<< HEAD\n" + (folder / LOG).read_bytes()
    (folder / LOG).write_bytes(content)
    with pytest.raises(InputError, match=r"Line 1 of .* is damaged"):
        Corrections(folder).learn([DOG])
    assert (folder / LOG).read_bytes() == content


def test_several_processes_lose_nothing(shipped):
    script = (
        "import sys, pathlib; from mtadapt.models.memory.corrections import Corrections\n"
        "log = Corrections(pathlib.Path(sys.argv[1]))\n"
        "for n in range(20): log.learn([(f'{sys.argv[2]} {n}', 'x')])"
    )
    commands = [[sys.executable, "-c", script, shipped, name] for name in "abc"]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(subprocess.call, commands)) == [0, 0, 0]
    assert len(Corrections(shipped).pairs) == 60
    assert (shipped / LOG).read_bytes() == (shipped.parent / LOG).read_bytes()


def test_corrections_outlive_a_rebuild_and_travel_with_a_copy(shipped, tmp_path):
    running = Corrections(shipped)
    running.learn([CAT])
    assert Corrections(shutil.copytree(shipped, tmp_path / "copy")).pairs == [CAT]
    shutil.rmtree(shipped)
    running.learn([DOG])
    assert not shipped.exists()
    shutil.copytree(STORED, shipped)
    assert Corrections(shipped).pairs == [CAT, DOG]
    Corrections(shipped.parent).copy_to(shipped)
    assert Corrections(shutil.copytree(shipped, tmp_path / "later")).pairs == [CAT, DOG]


def test_a_copy_that_comes_back_brings_what_it_has_learned(shipped, tmp_path):
    Corrections(shipped).learn([CAT])
    away = shutil.move(shipped, tmp_path / "away")
    Corrections(away).learn([KITTY])
    shutil.move(away, shipped)
    Corrections(shipped).learn([DOG])
    assert Corrections(shipped.parent).pairs == [CAT, KITTY, DOG]


def test_the_models_of_a_domain_share_a_log(shipped):
    early = shutil.copytree(STORED, shipped.parent / "models/phrase+memory")
    Corrections(early).learn([CAT])
    assert Corrections(shipped).pairs == [CAT]


def test_training_gets_the_corrections_that_give_away_no_test_line(shipped, tmp_path):
    scored, tree = ("the big red house", "el gran hogar rojo"), ("tree", "árbol")
    Corrections(shipped).learn([KITTY, (scored[0], "la gran casa roja"), DOG])
    Corrections(shipped).undo([DOG])
    pairs = pair_files(tmp_path / "pairs", [])
    add_corrections(
        domain_folder=shipped.parent,
        memory=pair_files(tmp_path / "memory", [CAT, tree]),
        held_out=list(pair_files(tmp_path / "test", [scored])),
        pairs=pairs,
    )
    assert list(read_pairs(pairs)) == [tree, KITTY]

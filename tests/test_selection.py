import numpy as np
import pytest
from conftest import COMMON, HOME, SHOP, toy_pairs, write_pairs

from mtadapt.adaptation.selection import centroid_cosines, select
from mtadapt.adaptation.synthesis import pair_up
from mtadapt.config.stages import SelectionSettings
from mtadapt.corpus.lines import Bitext, read_lines, write_lines
from mtadapt.errors import InputError


def sources(count, words, seed):
    return list(dict(toy_pairs(count, words, seed)))


SHOP_LINES, OTHER_LINES = sources(60, SHOP, 1), sources(300, COMMON | HOME, 2)


def run_select(folder, guide, held_out=(), max_lines=1000):
    files = {"pool": OTHER_LINES + SHOP_LINES + ["zzz"], "guide": guide, "held_out": held_out}
    for name, lines in files.items():
        write_lines(folder / name, lines)
    select(
        pool=folder / "pool",
        guide=folder / "guide",
        held_out=[folder / "held_out"],
        settings=SelectionSettings(max_lines=max_lines),
        selection=folder / "selection",
        counts=folder / "counts",
    )
    return list(read_lines(folder / "selection"))


def test_radius_takes_in_the_domain_and_nothing_else(tmp_path):
    assert run_select(tmp_path, guide=[*SHOP_LINES, "words unknown there"]) == SHOP_LINES


def test_cap_keeps_the_nearest(tmp_path):
    selected = run_select(tmp_path, guide=SHOP_LINES, max_lines=10)
    pool = list(read_lines(tmp_path / "pool"))
    cosines, _ = centroid_cosines(tmp_path / "pool", len(pool), tmp_path / "guide")
    is_selected = np.isin(pool, selected)
    assert is_selected.sum() == 10
    assert cosines[is_selected].min() >= cosines[~is_selected].max()


def test_scored_lines_are_never_selected_even_when_they_guide(tmp_path):
    held_out = [line.upper() + "!" for line in SHOP_LINES[:20]]
    assert run_select(tmp_path, guide=SHOP_LINES, held_out=held_out) == SHOP_LINES[20:]


def test_guide_in_another_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="same language"):
        run_select(tmp_path, guide=["carro precio"])


def test_synthetic_pair_that_hits_a_reference_is_dropped(tmp_path):
    translated = write_pairs(tmp_path / "raw", [("a", "uno"), ("b", ""), ("c", "La prueba.")])
    write_lines(tmp_path / "reference", ["la prueba"])
    pairs = Bitext(tmp_path / "source", tmp_path / "target")
    pair_up(
        translated=translated, held_out=[tmp_path / "reference"], pairs=pairs, counts=tmp_path / "n"
    )
    assert [list(read_lines(side)) for side in pairs] == [["a"], ["uno"]]

import numpy as np
import pytest
from conftest import COMMON, HOME, SHOP, pair_files, toy_pairs

from mtadapt.adaptation.selection import SCORERS, score_pool, select
from mtadapt.adaptation.synthesis import pair_up
from mtadapt.base.errors import InputError
from mtadapt.base.lines import Bitext, read_lines, write_lines
from mtadapt.corpus.sieve import Sieve


def sources(count, words, seed):
    return list(dict(toy_pairs(count, words, seed)))


SHOP_LINES, OTHER_LINES = sources(60, SHOP, 1), sources(300, COMMON | HOME, 2)


def run_select(folder, guide, held_out=(), max_lines=1000, method="centroid"):
    files = {"pool": OTHER_LINES + SHOP_LINES + ["zzz"], "guide": guide, "held_out": held_out}
    for name, lines in files.items():
        write_lines(folder / name, lines)
    select(
        name="selection",
        pool=folder / "pool",
        guide=folder / "guide",
        held_out=[folder / "held_out"],
        method=method,
        max_lines=max_lines,
        selection=folder / "selection",
        counts=folder / "counts",
    )
    return list(read_lines(folder / "selection"))


def test_radius_takes_in_the_domain_and_nothing_else(tmp_path):
    assert run_select(tmp_path, guide=[*SHOP_LINES, "words unknown there"]) == SHOP_LINES


@pytest.mark.parametrize("method", ["centroid", "classifier", "moore-lewis"])
def test_cap_keeps_the_lines_most_like_the_sample(tmp_path, method):
    guide = sources(40, SHOP, 3)
    selected = run_select(tmp_path, guide, max_lines=30, method=method)
    assert len(selected) == 30
    assert set(selected) < set(SHOP_LINES)
    pool = list(read_lines(tmp_path / "pool"))
    scores = score_pool(Sieve.of("", [tmp_path / "pool"]), guide, method)
    is_selected = np.isin(pool, selected)
    assert scores[is_selected].min() >= scores[~is_selected].max()


def test_random_control_ignores_the_domain(tmp_path):
    selected = run_select(tmp_path, SHOP_LINES, max_lines=100, method="random")
    assert 5 < len(set(selected) & set(SHOP_LINES)) < 30


@pytest.mark.parametrize("method", ["centroid", "classifier", "moore-lewis"])
def test_a_lines_score_does_not_depend_on_its_neighbours(method):
    scorer = SCORERS[method](SHOP_LINES, OTHER_LINES + SHOP_LINES)
    lines = ["cart", "", "ñ the price", "my dog"]
    assert scorer(lines) == pytest.approx([scorer([line])[0] for line in lines], abs=1e-5)


def test_scored_lines_are_never_selected_even_when_they_guide(tmp_path):
    held_out = [line.upper() + "!" for line in SHOP_LINES[:20]]
    assert run_select(tmp_path, guide=SHOP_LINES, held_out=held_out) == SHOP_LINES[20:]


def test_self_training_finds_words_that_a_translated_guide_lacks(tmp_path):
    lines = [f"{line} checkout" for line in SHOP_LINES]
    write_lines(tmp_path / "pool", [*OTHER_LINES, *lines, "checkout"])
    pool = Sieve.of("", [tmp_path / "pool"])
    plain, grown = (score_pool(pool, SHOP_LINES, "classifier", t) for t in (False, True))
    assert plain[-1] < 0 < grown[-1]


def test_guide_in_another_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="one language"):
        run_select(tmp_path, guide=["carro precio"])


def test_synthetic_pair_that_hits_a_reference_is_dropped(tmp_path):
    translated = pair_files(tmp_path / "raw", [("a", "uno"), ("b", ""), ("c", "La prueba.")])
    write_lines(tmp_path / "reference", ["la prueba"])
    pairs = Bitext(tmp_path / "source", tmp_path / "target")
    pair_up(
        source=translated.source,
        shards=[translated.target],
        held_out=[tmp_path / "reference"],
        pairs=pairs,
        counts=tmp_path / "n",
    )
    assert [list(read_lines(side)) for side in pairs] == [["a"], ["uno"]]

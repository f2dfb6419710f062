import random

import pytest
from conftest import COMMON, HOME, LANGUAGES, pair_files, toy_pairs

from mtadapt.adaptation.mixture import mix_synthetic, vary_case
from mtadapt.adaptation.replay import covering_pairs
from mtadapt.adaptation.teacher import train_teacher
from mtadapt.base.lines import Bitext, read_pairs, write_lines
from mtadapt.config.stages import CleaningSettings
from mtadapt.loading import load_translator

WORDS = COMMON | HOME


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("my hypoallergenic dog", "mi hipoalergénico perro"),  # A cognate.
        ("my new cats", "mi nuevo gatos"),  # Another form of a known word.
        ("my big stroller", "mi gran cochecito"),  # Learned from the other teacher.
        ("my big HypoAllergenic", "mi gran HypoAllergenic"),  # Not an ordinary word.
    ],
)
def test_teacher_finds_words_that_the_general_corpus_lacks(tmp_path, line, expected):
    write_lines(tmp_path / "source", [" ".join(WORDS)])
    write_lines(tmp_path / "target", ["mi hipoalergénico perro", "mi nuevo gatos", "el sol"])
    synthetic = [
        ("the red stroller", "el rojo cochecito"),
        ("stroller and dog", "cochecito y perro"),
    ]
    train_teacher(
        general=pair_files(tmp_path / "general", toy_pairs(200, WORDS, 0)),
        source_text=tmp_path / "source",
        target_text=tmp_path / "target",
        synthetic=pair_files(tmp_path / "synthetic", synthetic),
        languages=LANGUAGES,
        model=tmp_path / "teacher",
    )
    assert load_translator(tmp_path / "teacher").translate([line]) == [expected]


def test_only_short_lines_become_titles():
    rng, long = random.Random(0), "one two three four five six seven eight nine"
    assert {vary_case("red USB hats", rng) for _ in range(20)} == {"red USB hats", "Red USB Hats"}
    assert {vary_case(long, rng) for _ in range(20)} == {long}


def test_each_word_is_covered_by_its_shortest_pairs(tmp_path):
    general = [
        ("a", "el gran perro"),
        ("b", "Perro."),
        ("c", "mi perro"),
        ("d", "sol"),
        ("e", "gato"),
    ]
    corpus, wanted = pair_files(tmp_path / "general", general), {"perro": 2, "gato": 2}
    assert covering_pairs(corpus, 1, wanted) == [general[1], general[2], general[4]]


def test_mixture_has_no_bad_or_scored_pair_and_replays_general_ones(tmp_path):
    general = toy_pairs(200, WORDS, 0)
    synthetic = [
        ("the good one", "el bueno"),
        ("of the of the of the", "de los otros productos"),
        ("x", "una frase que es demasiado larga para eso"),
        ("The test!", "otra cosa"),
        ("a house", "hogar"),
    ]
    write_lines(tmp_path / "scored", ["the test", "House"])
    pairs = Bitext(tmp_path / "source", tmp_path / "target")
    mix_synthetic(
        translated=pair_files(tmp_path / "forward", synthetic),
        back_translated=pair_files(tmp_path / "back", [("house", "casa"), ("my sun", "mi astro")]),
        general=pair_files(tmp_path / "general", general),
        held_out=[tmp_path / "scored"],
        cleaning=CleaningSettings(),
        pairs=pairs,
        counts=tmp_path / "counts",
    )
    mixture = {(source.lower(), target) for source, target in read_pairs(pairs)}
    assert mixture & {(s.lower(), t) for s, t in synthetic} == {synthetic[0], synthetic[4]}
    assert mixture & set(general)
    assert ("house", "casa") not in mixture
    assert ("my sun", "mi astro") in mixture

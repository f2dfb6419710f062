import random
from collections import Counter

from conftest import COMMON, HOME, pair_files, toy_pairs

from mtadapt.adaptation.gloss import gloss, vary_case
from mtadapt.adaptation.lexicon import aligned_words, cognates
from mtadapt.adaptation.mixture import mix_round
from mtadapt.adaptation.replay import covering_pairs
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.lines import Bitext, read_pairs, write_lines

WORDS = COMMON | HOME


def test_alignment_finds_the_dictionary_whatever_the_word_order():
    pairs = [(s, " ".join(t.split()[::-1])) for s, t in toy_pairs(300, WORDS, 0)]
    pairs += [("my zebra", "mi cebra"), ("123", "456")]
    expected = {target: source for source, target in WORDS.items()} | {"cebra": "zebra"}
    assert aligned_words(pairs) == expected
    assert aligned_words([]) == {}


def test_cognates_are_alike_and_each_others_best():
    spanish = Counter(["hipoalergénico", "binocular", "vincular", "mochila"])
    english = Counter(["hypoallergenic", "binocular", "backpack"])
    assert cognates(spanish, english) == {
        "hipoalergénico": "hypoallergenic",
        "binocular": "binocular",
    }


def test_gloss_looks_words_up_and_keeps_case_numbers_and_unknown_words():
    lexicon = {"gorros": "hats", "para": "with", "bebés": "babies"}
    glosses = {gloss("Gorros para BEBÉS Acme 12", lexicon, random.Random(n)) for n in range(20)}
    assert "Hats with BABIES Acme 12" in glosses
    assert len(glosses) > 1
    assert {tuple(sorted(line.lower().split())) for line in glosses} == {
        ("12", "acme", "babies", "hats", "with")
    }


def test_only_short_lines_become_titles():
    rng, long = random.Random(0), "one two three four five six seven eight nine"
    assert {vary_case("red USB hats", rng) for _ in range(20)} == {"red USB hats", "Red USB Hats"}
    assert {vary_case(long, rng) for _ in range(20)} == {long}


def test_each_word_is_covered_by_its_shortest_pairs():
    general = [
        ("a", "el gran perro"),
        ("b", "Perro."),
        ("c", "mi perro"),
        ("d", "sol"),
        ("e", "gato"),
    ]
    assert covering_pairs(general, {"perro", "gato"}, 2) == [general[1], general[2], general[4]]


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
    write_lines(tmp_path / "other", ["other products"])
    pairs = Bitext(tmp_path / "source", tmp_path / "target")
    mix_round(
        name="round",
        synthetic=pair_files(tmp_path / "synthetic", synthetic),
        general=pair_files(tmp_path / "general", general),
        other_text=tmp_path / "other",
        held_out=[tmp_path / "scored"],
        cleaning=CleaningSettings(),
        pairs=pairs,
        counts=tmp_path / "counts",
    )
    mixture = {(source.lower(), target) for source, target in read_pairs(pairs)}
    assert mixture & {(s.lower(), t) for s, t in synthetic} == {synthetic[0], synthetic[4]}
    assert mixture & set(general)
    assert ("house", "hogar") not in mixture
    assert any("products" in source.lower().split() for source, _ in mixture)

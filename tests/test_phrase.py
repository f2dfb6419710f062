import itertools
import math
import random
import re
from collections import defaultdict

import numpy as np
import pytest
from conftest import COMMON, HOME, LANGUAGES, ROOT, pair_files, toy_pairs
from hypothesis import given
from hypothesis import strategies as st

from mtadapt.base.lines import normalise
from mtadapt.loading import load_translator
from mtadapt.metrics.catalogue import bleu_scores
from mtadapt.models.memory.memory import Memory
from mtadapt.models.phrase.alignment import align
from mtadapt.models.phrase.decoder import decode, features_of
from mtadapt.models.phrase.features import DISTORTION, WORDS
from mtadapt.models.phrase.induction import induce
from mtadapt.models.phrase.language_model import NO_MODEL
from mtadapt.models.phrase.mert import best_step
from mtadapt.models.phrase.model import FORMAT_VERSION, PhraseModel
from mtadapt.models.phrase.table import (
    GENERAL,
    LONGEST_PHRASE,
    MONOTONE,
    SWAP,
    build_table,
    phrase_keys,
)
from mtadapt.models.phrase.training import add_domain, build_model, train_phrase_model, tune
from mtadapt.models.phrase.translator import PhraseTranslator
from mtadapt.models.phrase.words import Sentence, Text, true_cased
from mtadapt.text.words import join_words, keys_of, split_words


def swapped_pairs(count, seed):
    """The toy language, but with `rojo` after its noun."""
    pairs = []
    for source, target in toy_pairs(count, COMMON | HOME, seed):
        for noun in HOME.values():
            target = target.replace(f"rojo {noun}", f"{noun}_rojo")
        pairs.append((source, target.replace("_", " ")))
    return pairs


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrase")
    train, dev = (pair_files(folder / str(n), swapped_pairs(n, n)) for n in (600, 40))
    train_phrase_model(
        train=train, dev=dev, languages=LANGUAGES, max_words=10**6, model=folder / "model"
    )
    return folder / "model"


def table_of(source, target, links):
    texts = Text.of([Sentence(source, [])]), Text.of([Sentence(target, [])])
    ends = [(0, 0), (len(source) + 1, len(target) + 1)]
    links = np.array([*ends, *((i + 1, j + 1) for i, j in links)])
    return build_table(*texts, links, np.array([GENERAL])), texts[1]


def key_of(words):
    return phrase_keys(keys_of(words), np.array([0]), np.array([len(words)]))[0]


@given(st.text("ab ,.中文ไทย", max_size=20).map(normalise))
def test_words_join_into_the_same_text_but_for_spaces_in_unspaced_scripts(line):
    joined = join_words(split_words(line))
    assert joined.replace(" ", "") == line.replace(" ", "")
    assert joined == line or not line.isascii()


def test_only_names_keep_a_first_capital():
    lines = ["¿Ves a Ana?", "Ana ves", "Hola"]
    assert [line.spelled() for line in true_cased(lines)] == ["¿ves a Ana?", "Ana ves", "hola"]


@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=8))
def test_table_holds_exactly_the_consistent_pairs(links):
    source, target = "abcdefg", "ABCDEFG"
    spans = [range(a, b) for a in range(7) for b in range(a + 1, min(7, a + LONGEST_PHRASE) + 1)]
    expected = {
        (key_of([source[i] for i in s]), "".join(target[j] for j in t))
        for s, t in itertools.product(spans, spans)
        if any(i in s for i, _ in links) and all((i in s) == (j in t) for i, j in links)
    }
    table, text = table_of(list(source), list(target), links)
    spelled = ("".join(text.vocabulary[id_] for id_ in ids if id_) for ids in table["words"])
    assert set(zip(table["source"], spelled, strict=True)) == expected


def test_very_long_pair_shifts_no_other_links():
    pairs = [("the dog " * 600, "el perro " * 600), *toy_pairs(200, COMMON | HOME, 0)]
    source, target = (Text.of(map(Sentence.of, side)) for side in zip(*pairs, strict=True))
    links = align(source, target)
    links = links[links[:, 0] > 1200]
    assert len(links) > 1000
    assert np.mean(links[:, 0] == links[:, 1]) > 0.95


def test_scores_and_orientations_of_a_small_pair():
    links = [(0, 0), (1, 2), (2, 1), (3, 3)]
    table, text = table_of(["a", "red", "dog", "red"], ["un", "perro", "rojo", "roja"], links)
    rows = table[table["source"] == key_of(["red"])]
    (rojo,) = rows[rows["words"][:, 0] == text.vocabulary.index("rojo")]
    np.testing.assert_allclose(np.exp(rojo["scores"][:4]), [0.3 / 2, 0.3, 1 / 2, 1], 1e-5)
    (whole,) = table[table["source"] == key_of(["red", "dog"])]
    assert rojo["orientations"][0].argmax() == SWAP
    assert list(whole["orientations"].argmax(axis=1)) == [MONOTONE, MONOTONE]


@pytest.mark.parametrize("reach", [0, 2, 6])
@pytest.mark.parametrize("seed", range(3))
def test_decoder_finds_what_exhaustive_search_finds(folder, reach, seed):
    translator = PhraseTranslator(PhraseModel.load(folder))
    words = random.Random(seed).choices([*HOME, "red", "zebra"], k=4)
    translator.options.prepare(set(words))
    options, _ = translator.options.of(words)
    weights = np.random.default_rng(seed).normal(translator.model.weights, 0.02)
    hint = translator._rewarding([("el rojo perro", 1.0)])
    models = translator.model.general_model, NO_MODEL, NO_MODEL, hint

    def derivations(left, last_end):
        if not left:
            yield []
        for row, (start, end) in enumerate(options[["start", "end"]].tolist()):
            is_free = left and left >= set(range(start, end)) and abs(start - last_end) <= reach
            if is_free and (start == min(left) or end - min(left) <= reach):
                yield from (
                    [row, *rest] for rest in derivations(left - set(range(start, end)), end)
                )

    best_by_reading = defaultdict(lambda: -math.inf)
    for path in map(np.array, derivations(set(range(4)), 0)):
        reading = tuple(filter(None, options["words"][path].flat))
        score = features_of(options, models, path) @ weights
        best_by_reading[reading] = max(best_by_reading[reading], score)
    _, features = decode(options, np.zeros(4, bool), models, weights, 5000, reach, 3)
    assert features @ weights == pytest.approx(sorted(best_by_reading.values(), reverse=True)[:3])


def test_no_word_moves_across_a_comma(folder):
    translator = PhraseTranslator(PhraseModel.load(folder))
    for hypothesis in translator.propose(["my red, dog sun"], 30)[0]:
        assert re.fullmatch(r"(mi|rojo| )+, .*", hypothesis.text)


def test_what_is_learned_about_one_figure_holds_for_any():
    pairs = [
        (f"{n} red dog and {n + 9} cat", f"perro rojo {n} y gato {n + 9}") for n in range(2, 30)
    ]
    pairs += [("7 sun", "8 sol")] * 20 + swapped_pairs(200, 0)
    translator = PhraseTranslator(build_model(pairs, LANGUAGES))
    assert translator.translate(["%(count)d red dog and 451 cat", "7 sun"]) == [
        "perro rojo %(count)d y gato 451",
        "7 sol",
    ]


def test_close_match_decides_between_two_translations():
    words = COMMON | HOME
    pairs = toy_pairs(200, words, 0) + toy_pairs(100, words | {"dog": "can"}, 1)
    model, line = build_model(pairs, LANGUAGES), "the big dog and my new cat"
    for dog in ("perro", "can"):
        memory = Memory.of([("the big dog and my new sun", f"el gran {dog} y mi nuevo sol")])
        (translation,) = PhraseTranslator(model, memory=memory).translate([line])
        assert translation == f"el gran {dog} y mi nuevo gato"


def test_corrected_terms_reach_other_sentences_and_the_latest_wins(folder):
    translator = PhraseTranslator(PhraseModel.load(folder))
    translator.memory.add("my new stroller", "mi nuevo cochecito")
    for house in ("vivienda", "morada"):
        translator.memory.add("the big house and my cat", f"el gran {house} y mi gato")
        assert translator.translate(["sun and house", "houses", "dog and Stroller"]) == [
            f"sol y {house}",
            f"{house}s",
            "perro y cochecito",
        ]


def test_term_that_the_memory_has_settled_changes_after_two_corrections():
    pairs = toy_pairs(400, COMMON | HOME, 0)
    model = build_model([], LANGUAGES, memory=pairs)
    add_domain(model, [target for _, target in pairs])
    translator, translations = PhraseTranslator(model), []
    for source, target in ("my big house", "mi gran perro"), ("the red house", "el rojo perro"):
        translator.memory.add(source, target)
        translations += translator.translate(["sun and house and tree and cat"])
    assert [line.split()[2] for line in translations] == ["hogar", "perro"]


def test_translation_is_found_by_the_company_that_a_word_keeps():
    known = {f"s{a}{b}": f"t{a}{b}" for a in "abcdef" for b in "ghijkl"}
    unknown, rng = {"basket": "carrito", "voucher": "cupón", "refund": "abono"}, random.Random(0)
    words = known | unknown
    company = {word: rng.sample(list(known), 4) for word in words}
    source, target = (
        [[word, *rng.sample(company[word], 2)] for word in rng.choices(list(words), k=1500)]
        for _ in range(2)
    )
    found = induce(
        map(" ".join, source),
        (" ".join(map(words.get, line)) for line in target),
        {word: {translation: 1.0} for word, translation in known.items()},
        LANGUAGES,
    )
    assert {word: max(found[word], key=found[word].get) for word in unknown} == unknown


def test_line_search_finds_the_interval_with_the_best_bleu():
    poor, good = [4, 4, 1, 0, 0, 0, 4, 3, 2, 1], [4, 4, 4, 3, 2, 1, 4, 3, 2, 1]
    heights, slopes = np.array([0, -0.1, -0.3]), np.array([0.0, 1, 2])
    step = best_step(
        heights, slopes, np.array([poor, good, poor], float), np.array([0, 3]), (0.0, 0.0)
    )
    assert math.isclose(step, 0.15)


def test_tuning_raises_dev_bleu(folder):
    translator, dev = PhraseTranslator(PhraseModel.load(folder)), swapped_pairs(60, 7)
    translator.model.weights = translator.model.weights.copy()
    translator.model.weights[[WORDS, DISTORTION]] = -0.1, 0.3
    sources, references = zip(*dev, strict=True)
    before = translator.translate(sources)
    tune(translator, dev)
    before, after = bleu_scores([before, translator.translate(sources)], references, "es")
    assert after > max(90, before + 20)


@pytest.mark.parametrize("version", range(FORMAT_VERSION + 1))
def test_fresh_and_stored_systems_reorder_and_pass_unknown_words_through(folder, version):
    translator = load_translator(ROOT / f"tests/stored/phrase-{version}" if version else folder)
    lines = ["My red dog and the sun XJ9", "", "🙂", "the cat " * 200]
    expected = ["Mi perro rojo y el sol XJ9", "", "🙂", "el gato " * 200]
    assert translator.translate(lines) == expected

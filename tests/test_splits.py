import pandas as pd
import pytest
from conftest import pair_files

from mtadapt.adaptation.mixture import clean_memory
from mtadapt.base.errors import InputError
from mtadapt.base.lines import Bitext, read_lines, read_pairs, write_lines
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.domain_splits import IN_MEMORY, Origins, pool_memory, split_domain
from mtadapt.corpus.fingerprints import fingerprint_lines
from mtadapt.corpus.splits import mix_pool, split_general


def numbered(numbers):
    return [(f"line {number}", f"línea {number}") for number in numbers]


def pairs_in(bitext):
    return list(read_pairs(bitext))


def outputs(folder, *names):
    return {name: Bitext(folder / f"{name}.source", folder / f"{name}.target") for name in names}


def counts_of(folder, corpus):
    table = pd.read_csv(folder / "counts", sep="\t").query("corpus == @corpus and lines > 0")
    return dict(zip(table.step, table.lines, strict=True))


def domain(folder, general, corpus=None, **origins):
    sets = outputs(folder, "test", "dev", "memory", "set_aside", "halves")
    origins = {
        name: list(pair_files(folder / name, value)) if isinstance(value, list) else value
        for name, value in origins.items()
    }
    split_domain(
        name="shop",
        corpus=list(pair_files(folder / "corpus", corpus)) if corpus else [],
        general_train=pair_files(folder / "general", general),
        general_dev=pair_files(folder / "general_dev", [("news", "noticias")]),
        general_test=pair_files(folder / "general_test", [("weather", "tiempo")]),
        cleaning=CleaningSettings(),
        sample=folder / "sample",
        counts=folder / "counts",
        origins=Origins(**{name.removesuffix("_from"): it for name, it in origins.items()}),
        **sets,
    )
    return sets


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Don't go!", "do n't go"),
        ("¿Qué TAL…?", "qué tal"),
        ("Straße", "STRASSE"),
        ("«ＡＢ»", "a_b"),
        ("你好。", "你好"),
    ],
)
def test_fingerprints_ignore_case_punctuation_and_spacing(one, other):
    assert len(set(fingerprint_lines([one, other]))) == 1


@pytest.mark.parametrize(("one", "other"), [("año", "ano"), ("a 1", "a 2"), ("कि", "का")])
def test_fingerprints_tell_words_apart(one, other):
    assert len(set(fingerprint_lines([one, other]))) == 2


def test_general_corpus_is_cleaned_and_every_drop_is_counted(tmp_path):
    bad = [
        ("", "vacío"),
        ("long " * 81, "largo " * 81),
        ("yes", "una frase que es demasiado larga para eso"),
        ("Python", "python"),
        ("LINE 1.", "Línea 1."),
        ("The test!", "otra"),
        ("other", "LA PRUEBA"),
    ]
    sets = outputs(tmp_path, "train", "dev", "test")
    split_general(
        corpus=pair_files(tmp_path / "corpus", numbered(range(20)) + bad),
        dev_from=5,
        test_from=list(pair_files(tmp_path / "given", [("the test", "la prueba")])),
        cleaning=CleaningSettings(),
        counts=tmp_path / "counts",
        **sets,
    )
    assert sorted(pairs_in(sets["train"]) + pairs_in(sets["dev"])) == sorted(numbered(range(20)))
    assert counts_of(tmp_path, "general.train") == {
        "read": 27,
        "no words": 1,
        "too long": 1,
        "length ratio": 1,
        "untranslated": 1,
        "duplicate": 1,
        "in a dev or test set": 2,
        "cut as dev": 5,
        "kept": 15,
    }


def test_cut_sets_are_disjoint_and_scored_ones_avoid_the_general_corpus(tmp_path):
    corpus = [*numbered(range(100)), ("Line 70", "otra cosa"), ("something else", "Línea 71")]
    sets = domain(tmp_path, numbered(range(50)), corpus, test_from=20, dev_from=10, sample_from=10)
    files = [sets["test"].source, sets["dev"].source, tmp_path / "sample", *sets["halves"]]
    numbers = [[int(line.split()[1]) for line in read_lines(path)] for path in files]
    assert [len(part) for part in numbers] == [20, 10, 10, 30, 30]
    assert sorted(number for part in numbers for number in part) == list(range(100))
    assert min(numbers[0] + numbers[1]) >= 50


def test_given_sets_lose_what_the_general_model_saw_on_either_side(tmp_path):
    test = [("LINE 1!", "a"), ("b", "línea, 2"), ("News", "c"), ("", ""), ("new", "nuevo")]
    dev = [("New.", "d"), ("fresh", "fresco")]
    sets = domain(tmp_path, numbered(range(3)), test_from=test, dev_from=dev)
    assert pairs_in(sets["test"]) == [("new", "nuevo")]
    assert pairs_in(sets["dev"]) == [("fresh", "fresco")]
    assert counts_of(tmp_path, "shop.test")["in the general corpus"] == 3


def test_given_sets_give_way_to_a_memory_but_keep_their_close_matches(tmp_path):
    memory = [("Line 1", "otra"), ("other", "línea 2."), ("line 3 too", "línea 3 también")]
    memory += [("Acme", "Acme"), ("long " * 90, "largo " * 90), ("...", "…"), ("Line 1", "última")]
    sets = domain(tmp_path, numbered([0]), test_from=numbered([1, 2, 3]), memory_from=memory)
    assert pairs_in(sets["memory"]) == memory
    assert pairs_in(sets["test"]) == numbered([3])
    assert counts_of(tmp_path, "shop.test")[IN_MEMORY] == 1
    assert not pairs_in(sets["set_aside"])


def test_sets_cut_from_a_memory_have_its_latest_translations_and_are_set_aside(tmp_path):
    outdated = [(source, f"antigua {target}") for source, target in numbered(range(40))]
    memory = [*outdated, ("Acme", "Acme"), *numbered(range(40))]
    sets = domain(tmp_path, numbered([99]), test_from=10, dev_from=5, memory_from=memory)
    scored = dict(pairs_in(sets["test"]) + pairs_in(sets["dev"]))
    assert len(scored) == 15 and set(scored.items()) <= set(numbered(range(40)))
    assert pairs_in(sets["set_aside"]) == [pair for pair in memory if pair[0] in scored]
    assert pairs_in(sets["memory"]) == [pair for pair in memory if pair[0] not in scored]
    sample = set(read_lines(tmp_path / "sample"))
    assert sample == {source for source, _ in memory} - scored.keys()


def test_only_the_memory_itself_keeps_no_break_spaces(tmp_path):
    memory = [(f"line {number}!", f"ligne {number}\u202f!") for number in range(40)]
    sets = domain(tmp_path, numbered([99]), test_from=10, dev_from=5, memory_from=memory)
    assert set(pairs_in(sets["memory"]) + pairs_in(sets["set_aside"])) == set(memory)
    settings = {"name": "pool", "cleaning": CleaningSettings(), "counts": tmp_path / "counts"}
    pool_memory(parts=[sets["memory"].target], pool=tmp_path / "pool", **settings)
    pairs = clean_memory(sets["memory"], CleaningSettings(), held_out=[])
    pairs += pairs_in(sets["test"]) + pairs_in(sets["dev"])
    others = [*(target for _, target in pairs), *read_lines(tmp_path / "pool")]
    assert len(others) == 65 and all(line.endswith(" !") for line in others)


def test_what_teachers_tune_on_holds_no_test_text(tmp_path):
    test = [("Your order has now left our warehouse.", "Su pedido ha salido ya del almacén.")]
    dev = [(f"Thanks! {test[0][0]}", "Gracias."), ("Weather", "Clima"), ("fresh", "fresco")]
    sets = domain(tmp_path, numbered([0]), test_from=test, dev_from=dev)
    assert pairs_in(sets["dev"]) == [("fresh", "fresco")]


def test_domain_without_a_dev_set_borrows_the_general_one(tmp_path):
    sets = domain(tmp_path, numbered([0]), test_from=numbered([1]))
    assert pairs_in(sets["dev"]) == [("news", "noticias")]


def test_too_little_text_is_explained(tmp_path):
    with pytest.raises(InputError, match=r"`shop\.test` asks for 9 lines.*only 5"):
        domain(tmp_path, numbered(range(5)), numbered(range(10)), test_from=9)
    with pytest.raises(InputError, match=r"Nothing is left of `shop\.test`.*general corpus: 2"):
        domain(tmp_path, numbered(range(5)), test_from=numbered(range(2)))


def test_a_large_pool_loses_its_duplicates_and_nothing_else(tmp_path):
    lines = [f"line {number}" for number in range(400_000)]  # Enough for short hashes to collide.
    write_lines(tmp_path / "raw", lines + [line.upper() for line in lines[::1000]])
    files = {"parts": [tmp_path / "raw"], "pool": tmp_path / "pool", "counts": tmp_path / "counts"}
    mix_pool(name="pool", cleaning=CleaningSettings(), **files)
    assert counts_of(tmp_path, "pool") == {"read": 400_400, "duplicate": 400, "kept": 400_000}
    assert list(read_lines(tmp_path / "pool")) == lines

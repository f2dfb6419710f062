import pandas as pd
import pytest
from conftest import pair_files

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Bitext, read_lines, read_pairs, write_lines
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.fingerprints import fingerprint_lines
from mtadapt.corpus.splits import mix_pool, split_domain, split_general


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
    sets = outputs(folder, "test", "dev", "memory", "halves")
    origins = {"dev_from": None, "sample_from": None, "memory_from": None} | {
        name: list(pair_files(folder / name, value)) if isinstance(value, list) else value
        for name, value in origins.items()
    }
    split_domain(
        name="shop",
        corpus=list(pair_files(folder / "corpus", corpus)) if corpus else [],
        general_train=pair_files(folder / "general", general),
        general_dev=pair_files(folder / "general_dev", [("news", "noticias")]),
        cleaning=CleaningSettings(),
        sample=folder / "sample",
        counts=folder / "counts",
        **origins,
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


def test_memory_loses_the_scored_sentences(tmp_path):
    memory = [("Line 1", "otra"), ("other", "línea 2."), ("cart", "carro")]
    sets = domain(
        tmp_path, numbered([0]), test_from=numbered([1]), dev_from=numbered([2]), memory_from=memory
    )
    assert pairs_in(sets["memory"]) == [("cart", "carro")]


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

import io
import random

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from conftest import COMMON, HOME, SHARED, needs_shared, toy_pairs

from mtadapt.base.lines import write_lines
from mtadapt.cli import main
from mtadapt.metrics.catalogue import make_metrics
from mtadapt.metrics.comparison import Comparison
from mtadapt.metrics.diagnosis import diagnose

REFERENCE = [target for _, target in toy_pairs(300, COMMON | HOME, 0)]


def damaged(lines, share, seed):
    rng = random.Random(seed)
    return [" ".join("x" if rng.random() < share else w for w in line.split()) for line in lines]


def compare(systems, *references, only=("bleu", "ter", "chrf")):
    metrics = make_metrics("es", len(references))
    return Comparison(systems, references, {key: metrics[key] for key in only})


@pytest.fixture
def score(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, language="es"):
        main(["score", "--language", language, *map(str, arguments)])
        return pd.read_csv(io.StringIO(capsys.readouterr().out), sep="\t")

    return run


def test_scores_and_signatures_are_sacrebleus_with_several_references(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    lines, references = (
        damaged(REFERENCE * 2, 0.3, 1),
        [REFERENCE * 2, damaged(REFERENCE * 2, 0.2, 2)],
    )
    row = compare({"a": lines}, *references).table().loc["a"]
    for key, metric in {
        "bleu": sacrebleu.BLEU(),
        "ter": sacrebleu.TER(),
        "chrf": sacrebleu.CHRF(),
    }.items():
        assert row[key] == pytest.approx(metric.corpus_score(lines, references).score)
        assert row[f"{key}_signature"] == str(metric.get_signature())


def shuffled_phrases(rng, length, vocabulary):
    """A line and a reference that share phrases, in another order and with other words between."""
    words = [rng.choice(vocabulary) for _ in range(length)]
    line = list(words)
    for _ in range(rng.randrange(6)):
        start, size, place = rng.randint(0, len(line)), rng.randint(1, 12), rng.randint(0, length)
        phrase = line[start : start + size]
        del line[start : start + size]
        line[place:place] = rng.choice([phrase, phrase, [], rng.choices(vocabulary, k=size)])
    return " ".join(line), " ".join(words)


@pytest.mark.parametrize("language", ["es", "zh"])
def test_every_sentences_score_is_sacrebleus(language):
    rng = random.Random(language)
    vocabulary = [*"aAbcñ.,-猫狗", "1", "1.5", "it's", "&amp;", "(el", "the", "cat", "dog\u00a0"]
    pairs = [
        shuffled_phrases(rng, rng.randrange(16), vocabulary[: rng.randint(2, len(vocabulary))])
        for _ in range(150)
    ]
    # These pass TER's limits: its band, the distance of a move, and the number of trials.
    numbers = list(map(str, range(70)))
    pairs += [shuffled_phrases(rng, 70, numbers), shuffled_phrases(rng, 30, "ab")]
    pairs += [(" ".join(numbers[cut:] + numbers[:3]), " ".join(numbers)) for cut in (24, 30, 55)]
    pairs += [("69", " ".join(numbers)), (" ".join(numbers), "0"), ("a", ""), ("", "a")]
    pairs += [("b's", "b's's")]
    is_asian = language == "zh"
    theirs = {
        "bleu": sacrebleu.BLEU(trg_lang=language),
        "ter": sacrebleu.TER(normalized=is_asian, asian_support=is_asian),
        "chrf": sacrebleu.CHRF(),
    }
    ours = make_metrics(language)
    for (line, reference), (other, _) in zip(pairs, pairs[-1:] + pairs, strict=False):
        references = [[reference], [other]][: rng.randint(1, 2) if len(line) < 50 else 1]
        for key, metric in theirs.items():
            ((counts,),) = ours[key].statistics([[line]], references)
            expected = metric.corpus_score([line], references).score
            assert ours[key].score(counts) == pytest.approx(expected), (key, line, references)


def test_paired_test_tells_a_real_gain_from_chance():
    base = damaged(REFERENCE, 0.3, 1)
    systems = {"base": base, "same": base, "alike": damaged(REFERENCE, 0.3, 2)}
    table = compare(systems | {"better": damaged(REFERENCE, 0.2, 3)}, REFERENCE).table()
    assert np.isnan(table.bleu_p["base"])
    assert table.bleu_p["same"] == 1
    assert table.bleu_p["better"] < 0.01 < 0.05 < table.bleu_p["alike"]
    assert (table.bleu_low < table.bleu).all() and (table.bleu < table.bleu_high).all()


def test_interval_is_as_wide_as_theory_says():
    # TER is then a proportion of 400 trials, with a standard error of 2.5.
    row = compare({"a": ["a", "b"] * 200}, ["a"] * 400, only=["ter"]).table().loc["a"]
    assert row.ter_high - row.ter_low == pytest.approx(2 * 1.96 * 2.5, rel=0.08)


def test_disagreement_between_metrics_is_stated():
    systems = {
        "wordy": [f"{line} {line}" for line in REFERENCE],
        "rough": damaged(REFERENCE, 0.5, 1),
    }
    statement = compare(systems, REFERENCE).disagreement()
    assert statement.endswith("wordy beats rough on BLEU and chrF, but loses on TER.")
    assert compare(systems | {"wordy": REFERENCE}, REFERENCE).disagreement() is None


def test_diagnosis():
    lines = ["", "de la de la de la", "a b c d e f g h", "no no no no"]
    assert diagnose(lines, ["a b", "a b c d", "a b", "no no no no"]) == {
        "words": 18,
        "mean_length": 4.5,
        "length_ratio": 1.5,
        "empty": 25,
        "repeating": 25,
        "overlong": 25,
    }


def test_chinese_is_scored_by_character(score, tmp_path):
    write_lines(tmp_path / "ref", ["今天天气很好啊"])
    write_lines(tmp_path / "hyp", ["今天天气很差啊"])
    row = score("--reference", "ref", "hyp", language="zh_CN").iloc[0]
    assert "tok:zh" in row.bleu_signature
    assert row.ter == pytest.approx(100 / 7, abs=0.01)


def test_files_as_people_save_them_and_names_that_stay_text(score, tmp_path):
    write_lines(tmp_path / "ref", REFERENCE)
    (tmp_path / "=1+1").write_text("\ufeff" + "\r\n".join(REFERENCE) + "\r\n\r\n")
    row = score("--reference", "ref", "=1+1").iloc[0]
    assert (row.system, row.bleu, row.ter) == ("./=1+1", 100, 0)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a"], "hyp has 1 lines but ref has 2"),
        (["a", "b", "c"], "ref has 2 lines but hyp has 3"),
        (["a", "b " * 1001], "Line 2 of hyp has 1,001 words"),
    ],
)
def test_bad_files_are_refused_by_name(score, tmp_path, lines, message):
    write_lines(tmp_path / "ref", ["a", "b"])
    write_lines(tmp_path / "hyp", lines)
    with pytest.raises(SystemExit, match=message):
        score("--reference", "ref", "hyp")


@needs_shared
@pytest.mark.parametrize("language", ["de", "cs", "fi"])
def test_reproduces_the_character_decoders_published_scores(score, language):
    expected = pd.read_csv(SHARED / "scored/wmt16-expected.tsv", sep="\t", index_col="pair")
    folder, expected = SHARED / f"scored/wmt16-en-{language}", expected.loc[f"en-{language}"]
    files = (folder / f"{name}.{language}.gz" for name in ("reference", "nyu-umontreal"))
    row = score("--reference", *files, language=language).iloc[0]
    assert row.bleu == expected.sacrebleu_bleu_13a
    assert row.ter == pytest.approx(100 * expected.sacrebleu_ter_default)


@needs_shared
def test_reproduces_multeval(score):
    names = ("refs.test2010.lc.tok.en.0.gz", "hyps.lc.tok.en.baseline.opt0.gz")
    files = (SHARED / "scored/multeval" / name for name in names)
    row = score("--tokeniser", "none", "--reference", *files, language="en").iloc[0]
    assert row.bleu == 18.54
    assert 0.25 <= row.bleu_sd <= 0.35  # multeval prints one decimal: 0.3, and 0.4 for TER.
    assert 0.35 <= row.ter_sd <= 0.45

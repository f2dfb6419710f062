import pytest
from conftest import pair_files

from mtadapt.adaptation.selection import select
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.config.stages import CleaningSettings
from mtadapt.corpus.leaks import ScoredText
from mtadapt.corpus.sieve import Sieve

LONG = "We keep your card details for thirty days after the last order, and then delete them."
SCORED = [
    "Price",
    "Name",
    "Thank you",
    "Add to cart",
    "Your order has been sent today.",
    LONG,
    "",
    "您的订单已经发货请耐心等待快递送达",
]


@pytest.mark.parametrize(
    "line",
    [
        "we think that YOUR ORDER has been sent, today or so",
        "Note that our shops keep your card details for thirty days after the last order only",
        "Blue shirts | Add to cart | Contact",
        "It is in stock. Add to cart Other shirts",
        "Price Name",
        "Thank you Price",
        "你好您的订单已经发货请耐心等待快递送达谢谢",
    ],
)
def test_scored_text_is_found_inside_a_line(line):
    assert ScoredText(SCORED).leaking(["Other text", line, ""]).tolist() == [False, True, False]


@pytest.mark.parametrize(
    "line",
    [
        "Price name",
        "The price is low. Thank you.",
        "Click Add to cart to go on",
        "Your order has been lost.",
        "We keep your card details for a year",
        "您的订单已经取消",
    ],
)
def test_ordinary_phrases_are_no_leak(line):
    assert not ScoredText(SCORED).leaking([line]).any()


def test_a_run_does_not_reach_over_a_line_break():
    assert not ScoredText(SCORED).leaking(["so your order has", "been sent today"]).any()


def test_scored_lines_that_a_corpus_leaks_are_named():
    leaked = ScoredText(SCORED).leaked_by([f"Hello. {LONG} Bye.", "The price"])
    assert leaked.tolist() == [line == LONG for line in SCORED]


def test_scored_lines_two_to_a_line_change_no_selection(tmp_path):
    pool = [f"{word} number {n} is here" for n in range(40) for word in ("shirt", "storm", "cart")]
    paired = [f"{a} {b}" for a in SCORED for b in SCORED if a and b]
    write_lines(tmp_path / "scored", SCORED)
    write_lines(tmp_path / "guide", pool[:40:3])
    selections = []
    for lines in (pool, paired + pool):
        write_lines(tmp_path / "pool", lines)
        files = {name: tmp_path / name for name in ("pool", "guide", "selection", "counts")}
        select(name="", held_out=[tmp_path / "scored"], method="centroid", max_lines=30, **files)
        selections.append(list(read_lines(files["selection"])))
    assert selections[0] == selections[1]
    assert f"holds dev or test text\t{len(paired)}\n" in files["counts"].read_text()


@pytest.mark.parametrize("order", [1, -1])
def test_length_is_judged_against_the_usual_ratio_of_the_scripts(tmp_path, order):
    word = "ഉപയോക്താവിന്റെ"
    good = [(" ".join(["account"] * n), " ".join([word] * n)) for n in range(1, 60)]
    lopsided = [("a short one", " ".join([word] * 20)), (" ".join(["other"] * 20), word)]
    sieve = Sieve.of("", pair_files(tmp_path / "text", [p[::order] for p in good + lopsided]))
    sieve.clean(CleaningSettings())
    assert sieve.kept.tolist() == [True] * len(good) + [False] * 2

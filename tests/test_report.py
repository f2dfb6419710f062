import pandas as pd
import pytest
from conftest import COMMON, HOME, toy_pairs

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.report.outside import import_translation
from mtadapt.report.page import Provenance
from mtadapt.report.writing import write_report

MARKUP = '<script>alert("{{ 7 * 7 }}")</script>'
GOOD = [f"{target} {MARKUP}" for _, target in toy_pairs(50, COMMON | HOME, 0)]
BAD = [line.replace("el", "x").replace("mi", "y") for line in GOOD]


def report_on(folder, shipped, nmt, adapted):
    texts = {"reference": GOOD, "nmt": nmt, "adapted": adapted, "source": GOOD, "choice": [shipped]}
    texts["nmt+limit"] = nmt
    texts["curve"] = ["updates\tdev_loss", "1\t2.5"]
    texts["counts"] = ["corpus\tstep\tlines", "general.train\ttoo long\t1234"]
    for name, lines in texts.items():
        write_lines(folder / name, lines)
    scored = [folder / name for name in ("reference", "nmt", "nmt+limit", "adapted")]
    curves = {"model": folder / "curve"}
    write_report(
        domain="shop",
        language="es",
        source=folder / "source",
        test=scored,
        dev=scored,
        general=scored,
        guides={"adapted": "sample"},
        has_own_dev=True,
        choice=folder / "choice",
        provenance=Provenance(curves, curves, {"lines": folder / "source"}, [folder / "counts"]),
        report=folder / "report",
        page=folder / "page",
        digest=folder / "digest",
    )
    return pd.read_csv(folder / "report", sep="\t", index_col=0), (folder / "page").read_text()


def test_verdict_gives_the_gain_and_corpus_text_stays_text(tmp_path):
    table, page = report_on(tmp_path, "adapted", nmt=BAD, adapted=GOOD)
    assert f"Ship adapted: +{100 - table.bleu['nmt']:.1f} BLEU" in page
    assert "a significant gain" in page
    assert f"alone gives the general model {table.bleu['nmt+limit']:.1f}" in page
    assert "<script>" not in page
    assert "&lt;script&gt;alert(&#34;{{ 7 * 7 }}" in page
    assert "<del>x</del>" in page and "<ins>el</ins>" in page
    assert "too long&nbsp;1,234" in page


@pytest.mark.parametrize(
    ("shipped", "adapted", "words"),
    [
        ("nmt", BAD, "No other network beat it on the dev set"),
        ("adapted", GOOD, "which could be chance"),
        ("adapted", BAD, "a significant loss"),
    ],
)
def test_verdict_does_not_flatter(tmp_path, shipped, adapted, words):
    assert words in report_on(tmp_path, shipped, nmt=GOOD, adapted=adapted)[1]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["1", "2", "3"], ["1", "2", "3"]),
        (["1", "2", "3", "4", ""], ["1", "3", "4"]),
        (["1"], None),
    ],
)
def test_outside_translation_may_follow_the_scored_or_the_original_lines(tmp_path, lines, expected):
    texts = {"file": lines, "scored": ["a", "a", "c"], "original": ["a", "leaked", "a", "c"]}
    for name, text in texts.items():
        write_lines(tmp_path / name, text)
    files = {name: tmp_path / name for name in ("file", "scored", "translation")}
    if expected:
        import_translation(**files, original=[tmp_path / "original"])
        assert list(read_lines(files["translation"])) == expected
    else:
        with pytest.raises(InputError, match=r"file has 1 lines but .*scored has 3"):
            import_translation(**files, original=[tmp_path / "original"])

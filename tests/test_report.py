import json
import shutil

import pandas as pd
import pytest
from conftest import COMMON, HOME, LANGUAGES, ROOT, pair_files, toy_pairs

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.corpus.domain_splits import IN_MEMORY
from mtadapt.engine.confidence import Calibration, Term
from mtadapt.loading import load_translator
from mtadapt.metrics.catalogue import bleu_scores
from mtadapt.models.folder import copy_model, settings_of
from mtadapt.models.memory.corrections import Corrections
from mtadapt.models.memory.memory import Memory
from mtadapt.report.findings import Provenance
from mtadapt.report.outside import import_translation
from mtadapt.report.shipping import ship
from mtadapt.report.writing import write_report, write_summary
from mtadapt.text.translation import Translation

MARKUP = '<script>alert("{{ x * x }}")</script>'
PAIRS = [(f"{s} {MARKUP} 12", f"{t} {MARKUP} 12") for s, t in toy_pairs(50, COMMON | HOME, 0)]
SOURCE, GOOD = map(list, zip(*PAIRS, strict=True))
BAD = [line.replace("el", "x").replace("mi", "y") for line in GOOD]
STORED = ROOT / "tests/stored/pretrained-1"


def write_details(path, lines, fallback=""):
    """A line's one signal says whether it is right."""
    details = (
        Translation(line, fallback=fallback, signals={"right": float(line in GOOD)})
        for line in lines
    )
    write_lines(path, (json.dumps(translation._asdict()) for translation in details))
    return path


def report_on(folder, shipped, steps=(), has_test=True, **options):
    """Lists among `options` are systems' translations, which serve for every set."""
    systems = {name: options.pop(name) for name in list(options) if type(options[name]) is list}
    texts = {"reference": GOOD, "source": SOURCE, "choice": [shipped], **systems}
    texts["curve"] = ["updates\tdev_loss", "1\t2.5"]
    texts["counts"] = ["corpus\tstep\tlines", "general.train\ttoo long\t1234", *steps]
    for name, lines in texts.items():
        write_lines(folder / name, lines)
    shutil.copytree(STORED, folder / "model")
    Calibration(60, {"right": Term(0.5, 60)}).save(folder / "model")
    if has_test:
        scored = [folder / name for name in ("reference", *systems)]
        details = [
            write_details(folder / f"{name}.jsonl", lines, "pieces" if name == "nmt" else "")
            for name, lines in systems.items()
        ]
        options |= {"test": scored, "dev": scored, "general": scored, "details": details}
    curves = {"model": folder / "curve"}
    write_report(
        domain="shop",
        languages=LANGUAGES,
        systems=list(systems),
        source=folder / "source",
        guides={"adapted": "sample"},
        has_own_dev=has_test,
        model=folder / "model",
        choice=folder / "choice",
        provenance=Provenance(curves, curves, {"lines": folder / "source"}, [folder / "counts"]),
        report=folder / "report",
        page=folder / "page",
        digest=folder / "digest",
        **options,
    )
    return pd.read_csv(folder / "report", sep="\t", index_col=0), (folder / "page").read_text()


def test_verdict_gives_the_gain_and_corpus_text_stays_text(tmp_path):
    table, page = report_on(tmp_path, "adapted", **{"nmt": BAD, "nmt+limit": BAD, "adapted": GOOD})
    assert f"Ship adapted: +{100 - table.bleu['nmt']:.1f} BLEU" in page
    assert "a significant gain" in page
    assert f"alone gives the general model {table.bleu['nmt+limit']:.1f}" in page
    assert "<script>" not in page
    assert "&lt;script&gt;alert(&#34;{{ x * x }}" in page
    assert "<del>x</del>" in page and "<ins>el</ins>" in page
    assert "too long&nbsp;1,234" in page


@pytest.mark.parametrize(
    ("shipped", "adapted", "headline", "reason"),
    [
        ("nmt", BAD, "Ship nmt, the general model", "did best on the dev set"),
        ("adapted", GOOD, "Ship adapted: +0.0", "which could be chance"),
        ("adapted", BAD, "adapted is not fit to use", "worse on the test set than the general"),
        ("adapted", ["la 12"] * 50, "adapted is not fit to use", "expect to rewrite most lines"),
        ("adapted", [g[:-1] for g in GOOD], "adapted is not fit", "100% of its lines are marked"),
        ("adapted", ["a " * 1001, *GOOD[1:]], "Ship adapted: -", "which could be chance"),
    ],
)
def test_verdict_does_not_flatter(tmp_path, shipped, adapted, headline, reason):
    _, page = report_on(tmp_path, shipped, nmt=GOOD, adapted=adapted)
    assert f"<h1>{headline}" in page and reason in page


def test_faults_fallbacks_and_confidence_are_counted(tmp_path):
    broken = [line.replace("12", "13") for line in GOOD[:2]] + [f"%s {GOOD[2]}"]
    table, page = report_on(tmp_path, "adapted", nmt=GOOD, adapted=broken + GOOD[3:])
    assert list(table.reference_figure_lost) == [0, 0]
    counted = ["figure_lost", "figure_invented", "placeholder_lost", "placeholder_invented"]
    assert table[[*counted, "fallback_pieces"]].to_numpy().tolist() == [
        [0, 0, 0, 0, 100],
        [4, 4, 0, 2, 0],
    ]
    assert "<th>reference</th><td>0</td>" in page
    assert table.confidence_spearman["adapted"] > 0.99
    assert "<th>85–100</th><td>47</td>" in page and "<th>0–39</th><td>3</td>" in page
    assert "6% have a warning or a confidence below 55" in page
    assert "lost or invented: 5, against 0 in the references" in page
    assert page.count("<small>confidence ") == 20


def test_a_memory_alone_is_reported_by_match_band(tmp_path):
    close = [(source.replace("12", "13"), target.replace("12", "13")) for source, target in PAIRS]
    steps = ("domains.shop.test\tread\t80", f"domains.shop.test\t{IN_MEMORY}\t30")
    memory = pair_files(tmp_path / "memory", close[:10])
    table, page = report_on(tmp_path, "combined", steps, memory=memory, combined=GOOD)
    assert "<h1>Ship combined: 100.0 BLEU on new text" in page
    assert "37.5% of the test lines (30 of 80) have an exact match" in page
    assert table.exact_matches["combined"] == 37.5
    assert "<th>85–94%<small>" in page and "<th>closest match alone</th>" in page
    assert "It has seen no general text" in page


def test_a_model_that_the_closest_match_beats_is_not_fit(tmp_path):
    memory = pair_files(tmp_path / "memory", [(f"{source}!", target) for source, target in PAIRS])
    _, page = report_on(tmp_path, "combined", memory=memory, combined=BAD)
    assert "not fit to use" in page and "The closest match alone scores 100.0 BLEU" in page


def test_without_test_pairs_the_report_says_what_it_could_measure(tmp_path):
    scored, _ = report_on(tmp_path / "a", "adapted", nmt=GOOD, adapted=GOOD)
    table, page = report_on(tmp_path / "b", "adapted", has_test=False, nmt=[], adapted=[])
    assert list(table) == list(scored)
    assert table.bleu.isna().all() and list(table.shipped) == ["no", "yes"]
    assert table.figure_lost["adapted"] == 0
    assert "It was not chosen by measurement" in page and "Without test pairs" in page
    assert page.count("<small>confidence ") == 20
    reports = [tmp_path / name / "report" for name in "ab"]
    write_summary(reports=reports, summary=tmp_path / "summary", page=tmp_path / "page")
    assert list(pd.read_csv(tmp_path / "summary", sep="\t").domain) == ["a", "a", "b", "b"]


def shipped_of(folder, systems, tuned=(), **options):
    for name in systems:
        copy_model(STORED, folder / name, name=name)
    write_lines(folder / "reference", GOOD)
    ship(
        models=[folder / name for name in systems],
        searches=dict.fromkeys(systems),
        tuned=list(tuned),
        language="es",
        model=folder / "model",
        choice=folder / "choice",
        details=[write_details(folder / f"{name}.jsonl", systems[name]) for name in systems],
        reference=folder / "reference",
        **options,
    )
    assert list(read_lines(folder / "choice")) == [settings_of(folder / "model")["name"]]
    return settings_of(folder / "model")["name"]


def test_chrf_has_a_say_in_what_is_shipped(tmp_path):
    # The first loses a long word and so little BLEU. The second is off by two letters.
    systems = {
        "lossy": [line.replace("alert", "z" * 40) for line in GOOD],
        "near": [line.replace("alert", "alerts").replace("12", "12s") for line in GOOD],
    }
    lossy, near = bleu_scores(list(systems.values()), GOOD, "es")
    assert lossy > near
    assert shipped_of(tmp_path, systems) == "near"


@pytest.mark.parametrize(("worse", "expected"), [(1, "network"), (50, "tuned")])
def test_what_tuning_gained_on_the_dev_set_does_not_count(tmp_path, worse, expected):
    systems = {"tuned": GOOD, "network": [f"{line} y" for line in GOOD[:worse]] + GOOD[worse:]}
    assert shipped_of(tmp_path, systems, ["tuned"]) == expected


def test_shipped_folder_takes_corrections_along_in_its_log_alone(tmp_path):
    Corrections(tmp_path).learn([("my dog", "mi can")])
    Memory.of([("my dog", "mi can")]).save(tmp_path / "a")
    shipped_of(tmp_path, {"a": GOOD}, memory=pair_files(tmp_path / "memory", []))
    moved = shutil.move(tmp_path / "model", tmp_path / "elsewhere")
    assert load_translator(moved).translate(["my dog"]) == ["mi can"]
    assert load_translator(moved, corrections=False).details(["my dog"])[0].origin == "machine"


def test_shipped_folder_is_calibrated_and_holds_the_whole_memory(tmp_path):
    memory = pair_files(tmp_path / "memory", [("my dog", "antes"), ("my dog", "mi can")])
    set_aside = pair_files(tmp_path / "cut", [("the cat", "el\xa0minino")])
    shipped_of(tmp_path, {"a": GOOD[:25] + BAD[25:]}, memory=memory, set_aside=set_aside)
    assert Calibration.load(tmp_path / "model").terms["right"].weight > 0
    found = load_translator(tmp_path / "model").details(["my dog", "the cat", "the red tree"])
    assert [line.origin for line in found] == ["memory", "memory", "machine"]
    assert [line.text for line in found[:2]] == ["mi can", "el\xa0minino"]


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

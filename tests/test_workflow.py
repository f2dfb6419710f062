"""The whole DAG on a tiny corpus, through the commands that users type."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from conftest import (
    COMMON,
    HOME,
    LIKE_CHUNG,
    ROOT,
    SHOP,
    SMALL,
    needs_shared,
    pair_files,
    tar_of,
    toy_pairs,
)

from mtadapt.base.lines import read_lines, write_lines
from mtadapt.base.parallel import usable_cores
from mtadapt.corpus.fingerprints import fingerprint_files
from mtadapt.models.memory.corrections import Corrections
from mtadapt.pipeline.store import listing

REPORT = "results/shop/report.tsv"
SYSTEMS = [
    "nmt",
    "nmt+limit",
    "ensemble",
    "nmt+synthetic",
    "ensemble+synthetic",
    "adapted",
    "adapted+memory",
    "phrase",
    "phrase+domain",
    "phrase+memory",
    "combined",
    "combined+memory",
]
GENERAL = "general {v2} [a]"
ONLINE = "online {v2}.es"


def run(program, *arguments, folder=None, text_in=None):
    return subprocess.run(
        [Path(sys.executable).with_name(program), *map(str, arguments)],
        cwd=folder,
        input=text_in,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def snakemake(folder, *arguments, configfile="tiny.yaml"):
    options = ["--snakefile", ROOT / "Snakefile", "--configfile", configfile, "--cores", 8]
    return run("snakemake", *options, *arguments, folder=folder)


def planned_jobs(result):
    assert result.returncode == 0, result.stdout
    table = re.search(r"^job +count\n-.*?\n(.*?)^total", result.stdout, re.S | re.M)
    return {row.split()[0]: int(row.split()[1]) for row in table[1].splitlines()} if table else {}


def make_experiment(folder):
    """In general text, two of the shop's words usually have another sense."""
    elsewhere = SHOP | {"order": "orden", "price": "valor"}
    general = toy_pairs(1100, COMMON | HOME | elsewhere, 1) + toy_pairs(
        400, COMMON | HOME | SHOP, 2
    )
    test = toy_pairs(39, COMMON | SHOP, 3)
    test.insert(0, ("my <script>price</script> & gift", "mi <script>precio</script> & regalo"))
    pair_files(folder / GENERAL, general)
    pair_files(folder / "test", [*test, (general[0][0].upper() + "!", "otra cosa")])
    pair_files(folder / "shop", toy_pairs(400, COMMON | SHOP, 4) + test)
    pool = [source for source, _ in toy_pairs(300, COMMON | HOME, 5)]
    write_lines(folder / "pool.en", [*pool, *(f"{source.title()}." for source, _ in test)])
    write_lines(folder / ONLINE, [*(target for _, target in test), "not scored"])
    config = {
        "languages": {"source": "en", "target": "es"},
        "general": {"train": {"source": f"{GENERAL}.en", "target": f"{GENERAL}.es"}},
        "pool": {"source": "pool.en"},
        "domains": {
            "shop": {
                "corpus": {"source": "shop.en", "target": "shop.es"},
                "test": {"source": "test.en", "target": "test.es"},
                "dev": 30,
                "sample": 30,
                "memory": 30,
                "outside_systems": {"online": ONLINE},
            }
        },
        "subwords": {"merges": 100},
        "network": SMALL,
        "training": {"epochs": 6, "batch_tokens": 200, "learning_rate": 0.02},
        "selection": {"max_lines": 150},
        "adaptation": {"training": {"epochs": 4, "batch_tokens": 200, "learning_rate": 0.01}},
    }
    config["general"] |= {"dev": 30, "test": 30}
    (folder / "tiny.yaml").write_text(yaml.safe_dump(config))
    return config


@pytest.fixture(scope="module")
def finished(tmp_path_factory, serve):
    folder = tmp_path_factory.mktemp("it's a folder")
    config = make_experiment(folder)
    download = serve("pool.tgz", tar_of({"data/pool.en": (folder / "pool.en").read_bytes()}))
    config["pool"]["source"] = download | {"member": "data/*.en"}
    (folder / "tiny.yaml").write_text(yaml.safe_dump(config))
    result = snakemake(folder)
    assert result.returncode == 0, result.stdout
    (folder / "terminal.txt").write_text(result.stdout)
    return folder


@pytest.fixture(scope="module")
def report(finished):
    return pd.read_csv(finished / REPORT, sep="\t", index_col="system")


def test_every_system_learns_the_toy_language(report):
    assert list(report.index) == [*SYSTEMS, "online"]
    assert report.bleu.min() > 35
    assert report.general_bleu.min() > 35


@pytest.mark.parametrize(
    ("adapted", "general"),
    [
        ("adapted", "nmt+limit"),
        ("adapted+memory", "nmt+limit"),
        ("phrase+domain", "phrase"),
        ("phrase+memory", "phrase"),
        ("combined", "nmt+limit"),
        ("combined+memory", "nmt+limit"),
    ],
)
def test_adaptation_learns_the_senses_of_the_domain(report, adapted, general):
    assert report.bleu[adapted] > report.bleu[general] + 15


@pytest.mark.parametrize("system", ["nmt", "ensemble+synthetic"])
def test_sacrebleu_command_gives_the_reported_scores(finished, report, system):
    options = ["-i", f"{system}.txt", "-m", "bleu", "chrf", "ter", "-b", "-w", "2"]
    result = run("sacrebleu", "reference.txt", *options, folder=finished / "results/shop/test")
    assert json.loads(result.stdout) == list(report.loc[system, ["bleu", "chrf", "ter"]])


def test_shipped_model_is_the_best_on_dev_and_complete_in_itself(finished, report, tmp_path):
    (shipped,) = report.index[report.shipped == "yes"]
    merits = ((report.dev_bleu + report.dev_chrf) / 2).filter(regex="^(?!ensemble)")
    assert merits[shipped] > merits.max() - 1  # Tuned systems are allowed for.
    model = shutil.copytree(finished / "results/shop/model", tmp_path / "moved")
    test = finished / "results/shop/test"
    result = run("mtadapt", "translate", model, text_in=(test / "source.txt").read_text())
    assert result.stdout == (test / f"{shipped}.txt").read_text()


def test_no_scored_line_was_trained_on(finished):
    results = finished / "results"
    scored = [f"shop/{s}/{side}.txt" for s in ("dev", "test") for side in ("source", "reference")]
    trained_on = ("general/train", "shop/synthetic", "shop/adapted", "shop/adapted+memory")
    seen = [f"{folder}/{side}.txt" for folder in trained_on for side in ("source", "target")]
    scored, seen = (set(fingerprint_files(results / p for p in ps)) for ps in (scored, seen))
    assert scored and seen and not scored & seen
    assert "otra cosa" not in read_lines(results / "shop/test/reference.txt")


def test_outside_system_is_a_row_scored_on_the_same_lines(report):
    assert (report.bleu["online"], report.ter["online"]) == (100, 0)


def test_page_opens_with_the_verdict_and_loads_nothing(finished, report):
    (shipped,) = report.index[report.shipped == "yes"]
    page = (finished / "results/shop/report.html").read_text()
    assert f"<h1>Ship {shipped}" in page
    assert not re.search(r"<script|src=|href=", page)
    assert "Report: results/shop/report.html" in (finished / "terminal.txt").read_text()


def test_default_target_summarises_all_domains(finished, report):
    summary = pd.read_csv(finished / "results/summary.tsv", sep="\t", index_col=[0, 1])
    pd.testing.assert_frame_equal(summary.loc["shop"], report)


def test_every_scored_translation_has_its_details(finished):
    details = list(read_lines(finished / "results/shop/details/test/combined.jsonl"))
    lines = list(read_lines(finished / "results/shop/test/combined.txt"))
    assert [json.loads(line)["text"] for line in details] == lines


def test_jobs_use_no_more_threads_than_there_are_cores(finished):
    log = (finished / "results/logs/shop/translate-selection-0.log").read_text()
    assert 1 <= int(re.search(r"CPU threads: (\d+)", log)[1]) <= min(8, usable_cores())


TRAINING = {"train", "train_phrase", "train_teacher", "train_memory_phrases", "fine_tune", "adapt"}
MORE_DOMAINS = "domains={second: {test: {source: test.en, target: test.es}, sample: pool.en}}"


@pytest.mark.parametrize(
    ("edit", "trains", "also"),
    [
        ("evaluation={synonyms: test.es}", {}, "report"),
        ("decoding={beam_size: 2}", {}, "translate"),
        ("selection={max_lines: 99}", {"fine_tune": 2}, "select"),
        ("adaptation={training: {epochs: 2}}", {"adapt": 2}, "ship"),
        ("ensemble={members: 3}", {"train": 1, "fine_tune": 1}, "translate"),
        (MORE_DOMAINS, {}, None),
    ],
)
def test_an_edit_reruns_only_what_depends_on_it(finished, edit, trains, also):
    jobs = planned_jobs(snakemake(finished, REPORT, "--dry-run", "--config", edit))
    assert {rule: jobs[rule] for rule in TRAINING & jobs.keys()} == trains
    assert also in jobs if also else not jobs


def test_moving_and_retyping_rerun_nothing_but_a_replaced_file_is_noticed(finished, tmp_path):
    moved = shutil.copytree(finished, tmp_path / "moved")
    config = yaml.safe_load((moved / "tiny.yaml").read_text())
    retyped = yaml.safe_dump(dict(reversed(config.items())), sort_keys=False)
    (moved / "tiny.yaml").write_text(f"# A comment.\n{retyped}")
    (moved / f"{GENERAL}.en").touch()
    elsewhere = ["--cores", 1, "--config", "hardware={gpus: 0}"]
    assert planned_jobs(snakemake(moved, REPORT, "--dry-run", *elsewhere)) == {}

    (moved / f"{GENERAL}.en").write_text(
        (moved / f"{GENERAL}.en").read_text().replace("dog", "pug")
    )
    os.utime(moved / f"{GENERAL}.en", (0, 0))
    assert planned_jobs(snakemake(moved, REPORT, "--dry-run"))["train"] == 2


def test_folder_copied_without_the_records_is_not_taken_for_fresh(finished, tmp_path):
    copy = shutil.copytree(finished, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    pair_files(copy / "test", toy_pairs(41, COMMON | SHOP, 9))
    jobs = planned_jobs(snakemake(copy, REPORT, "--dry-run"))
    assert {"fetch_pairs", "translate", "report"} <= jobs.keys()
    assert "download_url" not in jobs


def test_a_change_of_code_translates_again_and_trains_nothing(finished, tmp_path, monkeypatch):
    package = shutil.copytree(ROOT / "src/mtadapt", tmp_path / "src/mtadapt")
    with (package / "engine/engine.py").open("a") as file:
        file.write("# A change.\n")
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    jobs = planned_jobs(snakemake(finished, REPORT, "--dry-run"))
    assert {"translate", "ship", "report"} <= jobs.keys()
    assert not {*TRAINING, "teach", "combine"} & jobs.keys()


def test_next_run_trains_on_corrections_but_not_on_those_of_scored_lines(finished, tmp_path):
    copy = shutil.copytree(finished, tmp_path / "copy")
    shop = copy / "results/shop"
    scored = next(read_lines(shop / "test/source.txt"))
    Corrections(shop / "model").learn([("my new voucher", "mi nuevo vale"), (scored, "otra")])
    jobs = planned_jobs(snakemake(copy, REPORT, "--dry-run"))
    assert {r: jobs[r] for r in TRAINING & jobs.keys()} == {"train_memory_phrases": 1, "adapt": 1}
    assert snakemake(copy, "results/shop/corrected/target.txt").returncode == 0
    memory = list(read_lines(shop / "memory/target.txt"))
    assert list(read_lines(shop / "corrected/target.txt")) == [*memory, "mi nuevo vale"]


def test_undoing_an_edit_reuses_the_result_unless_the_job_is_forced(finished, tmp_path):
    copy, target = shutil.copytree(finished, tmp_path / "copy"), "results/general/subwords.json"
    original = (copy / target).read_bytes()
    snakemake(copy, target, "--config", "subwords={merges: 9}")
    assert (copy / target).read_bytes() != original
    assert "Reusing" in snakemake(copy, target).stdout
    assert (copy / target).read_bytes() == original
    forced = snakemake(copy, "--force", target).stdout
    assert "1 of 1 steps" in forced and "Reusing" not in forced

    store = copy / "results/.store"
    assert [line.split()[0] for line in listing(store) if "superseded" in line] == [
        "learn_subwords"
    ]
    assert "Freed" in run("mtadapt", "kept", copy / "results", "--prune").stdout
    assert {line.split()[-1] for line in listing(store)} == {"current"}


def test_character_model_without_domains_keeps_its_script(tmp_path):
    words = dict(zip(COMMON, ["ёж", "да", "ří", "äy", "ü", "ющ"], strict=True))
    pair_files(tmp_path / "general", toy_pairs(1500, words, 1))
    config = {
        "languages": {"source": "en", "target": "ru"},
        "general": {
            "train": {"source": "general.en", "target": "general.es"},
            "dev": 30,
            "test": 30,
        },
        "subwords": {"target": "characters"},
        "network": SMALL | LIKE_CHUNG,
        "training": {"epochs": 8, "batch_tokens": 500, "learning_rate": 0.02},
        "ensemble": {"members": 1},
        "phrase": {"enabled": False},
        "cleaning": {"check_languages": False},
    }
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(config))
    result = snakemake(tmp_path, "--cores", 1)  # More threads only slow so small a network.
    assert result.returncode == 0, result.stdout
    report = pd.read_csv(tmp_path / "results/general/report.tsv", sep="\t", index_col="system")
    assert list(report.index) == ["nmt", "nmt+limit"]
    assert report.bleu.min() > 60


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda folder: (folder / "tiny.yaml").open("a").write("decoding: {beam: 3}\n"),
            "The config has an unknown key `decoding.beam`; did you mean `beam_size`?",
        ),
        (
            lambda folder: (folder / "test.es").unlink(),
            "The file test.es, which the config names at `domains.shop.test`, does not exist.",
        ),
        (
            lambda folder: write_lines(folder / "test.es", ["uno", "dos"]),
            "test.en has 41 lines but test.es has 2, so they cannot be aligned.",
        ),
        (
            # Only one line changes, or the outside system's file would be at fault too.
            lambda folder: write_lines(
                folder / "test.en", ["red gift " * 550, *list(read_lines(folder / "test.en"))[1:]]
            ),
            "A line of the test set of `shop` has 1,100 words",
        ),
    ],
)
def test_bad_input_stops_the_run_before_training(tmp_path, spoil, message):
    make_experiment(tmp_path)
    spoil(tmp_path)
    result = snakemake(tmp_path, REPORT)
    assert result.returncode != 0
    assert message in result.stdout
    assert "Traceback" not in result.stdout
    assert not list(tmp_path.glob("results/logs/general/train*"))


def test_quick_start_plans_from_wheels_alone(tmp_path):
    result = snakemake(tmp_path, "-n", "results/ecom/report.tsv", configfile=ROOT / "config.yaml")
    assert planned_jobs(result)["download_wheel"] == 14


def test_paper_experiment_needs_only_the_test_set_being_built(tmp_path):
    pair_files(tmp_path / "data/paper/xerox/test", [("paper jam", "atasco de papel")])
    experiment = ROOT / "workflow/experiments/paper.yaml"
    result = snakemake(tmp_path, "-n", "results/paper/xerox/report.tsv", configfile=experiment)
    jobs = planned_jobs(result)
    assert (jobs["download_url"], jobs["train"], jobs["fine_tune"]) == (3, 4, 4)


def test_character_experiment_plans_eight_models(tmp_path):
    experiment = ROOT / "workflow/experiments/wmt16-char.yaml"
    assert planned_jobs(snakemake(tmp_path, "-n", configfile=experiment))["train"] == 8


@needs_shared
def test_open_experiment_takes_nothing_from_the_quick_start(tmp_path):
    shutil.copy(ROOT / "config.yaml", tmp_path)
    data = f"data={ROOT.parent / 'shared/corpora/en-es'}"
    experiment = ROOT / "workflow/experiments/open.yaml"
    jobs = planned_jobs(snakemake(tmp_path, "-n", "--config", data, configfile=experiment))
    assert jobs["report"] == 3
    assert "download_wheel" not in jobs


def test_second_model_replaces_the_teacher_and_real_pairs_the_own_ones(tmp_path):
    config = make_experiment(tmp_path)
    config["general"] |= {"model": "some/en-es", "reverse_model": "some/es-en"}
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(config))
    jobs = planned_jobs(snakemake(tmp_path, REPORT, "--dry-run"))
    assert (jobs["import_model"], jobs["teach"], jobs["train_phrase"]) == (2, 1, 1)
    assert not {"train", "translate_general_text"} & jobs.keys()


@needs_shared
def test_pretrained_experiment_trains_nothing_from_scratch(tmp_path):
    data = f"data={ROOT.parent / 'shared/corpora/other-pairs'}"
    experiment = ROOT / "workflow/experiments/pretrained.yaml"
    jobs = planned_jobs(snakemake(tmp_path, "-n", "--config", data, configfile=experiment))
    assert (jobs["import_model"], jobs["clean_own_pairs"]) == (1, 1) and "train" not in jobs

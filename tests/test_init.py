"""New working folders, from each kind of thing that people have."""

import json
import shutil

import pandas as pd
import pytest
import yaml
from conftest import COMMON, ROOT, SHOP, SMALL, pair_files, toy_pairs
from test_workflow import planned_jobs, run

from mtadapt.base.lines import read_lines, write_lines
from mtadapt.cli import main
from mtadapt.loading import load_translator

MEMORY = toy_pairs(600, COMMON | SHOP, 4)
TINY_MARIAN = ROOT / "tests/stored/pretrained-1/transformers"
QUICK = {
    "network": SMALL,
    "subwords": {"merges": 100},
    "training": {"epochs": 6, "batch_tokens": 200, "learning_rate": 0.02},
}


def init(folder, *options):
    main(["init", str(folder), "--source", "en", "--target", "es", *map(str, options)])
    return yaml.safe_load((folder / "config.yaml").read_text())


def build(folder, *targets, **sections):
    settings = [f"{name}={json.dumps(section)}" for name, section in sections.items()]
    options = ["--config", *settings] if settings else []
    result = run("snakemake", *targets, "--cores", 1, *options, folder=folder)
    assert result.returncode == 0, result.stdout
    return result.stdout


def report_of(folder):
    return pd.read_csv(folder / "results/mine/report.tsv", sep="\t", index_col="system")


def test_new_folder_trains_on_a_corpus_and_plans_everything_by_default(tmp_path):
    folder = tmp_path / "it's: mine"
    general = pair_files(tmp_path / "general #1", [("a", "b")])
    options = ["--general", *general, "--corpus", *pair_files(folder / "data/shop", MEMORY)]
    domain = init(folder, *options, "--target", "no")["domains"]["mine"]
    memory = {"source": "data/shop.en", "target": "data/shop.es"}
    size = len(dict(MEMORY)) // 10
    assert domain == {"memory": memory, "test": size, "dev": size}
    assert '"target": "no"' in (folder / "config.yaml").read_text()
    jobs = planned_jobs(run("snakemake", "-n", "--cores", 1, folder=folder))
    assert (jobs["adapt"], jobs["combine"], jobs["summary"]) == (2, 2, 1)
    with pytest.raises(SystemExit, match="exists already"):
        init(folder, *options)


def test_two_memories_are_not_taken_for_the_sides_of_one(tmp_path):
    unit = '<tu><tuv lang="en"><seg>{}</seg></tuv><tuv lang="es"><seg>{}</seg></tuv></tu>'
    for name, pairs in {"a.xml": MEMORY[:300], "b.xml": MEMORY[300:]}.items():
        units = "".join(unit.format(*pair) for pair in pairs)
        (tmp_path / name).write_text(f"<tmx><body>{units}</body></tmx>")
    config = init(tmp_path, "--memory", tmp_path / "a.xml", tmp_path / "b.xml")
    assert config["domains"]["mine"]["memory"] == ["a.xml", "b.xml"]


def test_bad_arguments_make_nothing(tmp_path):
    few = pair_files(tmp_path / "few", MEMORY[:20])
    with pytest.raises(SystemExit, match="Give --memory, or else"):
        init(tmp_path / "new", "--general", *few)
    with pytest.raises(SystemExit, match="has 20 pairs, and at least 200"):
        init(tmp_path / "new", "--memory", *few)
    assert not (tmp_path / "new").exists()


def test_memory_alone_is_enough(tmp_path):
    paragraph = ("big " * 90 + "gift", "gran " * 90 + "obsequio")
    memory = [("my order", "mi orden"), *MEMORY, ("Acme", "Acme"), paragraph]
    memory.append(("my order", "mi encargo"))
    init(tmp_path, "--memory", *pair_files(tmp_path / "memory", memory))
    terminal = build(tmp_path, **QUICK)
    told = terminal.index("mtadapt translate results/mine/models/phrase+memory")
    assert told < terminal.index("rule train_on_memory")
    report = report_of(tmp_path)
    assert list(report.index) == ["nmt+memory", "phrase+memory", "combined+memory"]
    assert report.bleu["combined+memory"] > 80

    test = [tmp_path / f"results/mine/test/{side}.txt" for side in ("source", "reference")]
    scored = next(zip(*map(read_lines, test), strict=True))
    known = [("my order", "mi encargo"), ("Acme", "Acme"), paragraph, scored]
    found = load_translator(tmp_path / "results/mine/model").details([s for s, _ in known])
    assert [(t.text, t.origin) for t in found] == [(target, "memory") for _, target in known]


def test_pretrained_model_and_untranslated_text_alone_ship_a_model(tmp_path):
    sources, targets = zip(*MEMORY, strict=True)
    write_lines(tmp_path / "text.en", sources[:150])
    write_lines(tmp_path / "text.es", targets[150:300])
    texts = ["--source-text", tmp_path / "text.en", "--target-text", tmp_path / "text.es"]
    init(tmp_path, "--model", TINY_MARIAN, *texts)
    build(tmp_path, "results/mine/report.tsv")
    assert report_of(tmp_path).bleu.isna().all()
    back_translations = read_lines(tmp_path / "results/mine/rounds/2.txt")
    assert sum(line in sources for line in back_translations) > 90
    shipped = load_translator(tmp_path / "results/mine/model")
    assert shipped.translate(["my red gift and the cart"]) == ["mi rojo regalo y el carro"]


def test_pretrained_model_joins_a_memory_before_it_is_fine_tuned(tmp_path):
    shutil.copytree(TINY_MARIAN, tmp_path / "my marian")
    memory = pair_files(tmp_path / "memory", toy_pairs(400, COMMON | SHOP | {"cart": "cesta"}, 4))
    init(tmp_path, "--model", tmp_path / "my marian", "--memory", *memory)
    terminal = build(tmp_path, "results/mine/report.tsv")
    assert terminal.index("translate results/mine/models/nmt+phrase") < terminal.index("rule adapt")
    report = report_of(tmp_path)
    assert list(report.index[-3:]) == ["phrase+memory", "nmt+phrase+memory", "combined+memory"]
    assert report.bleu[report.shipped == "yes"].item() > report.bleu["nmt"] + 10
    assert report.model["nmt"] == "my marian"
    assert report.general_bleu.isna().all()

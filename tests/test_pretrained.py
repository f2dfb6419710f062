import json
import shutil
import subprocess
import sys
import tomllib
from statistics import mean

import pandas as pd
import pytest
import torch
import transformers
import yaml
from conftest import (
    COMMON,
    FP32,
    HOME,
    LANGUAGES,
    ROOT,
    SHOP,
    SMALL,
    needs_shared,
    pair_files,
    toy_pairs,
)
from test_workflow import REPORT, make_experiment, planned_jobs, run, snakemake
from tiny_pretrained import PAIRS, write_marian, write_t5

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.config.corpora import Languages, Published
from mtadapt.config.experiment import Experiment
from mtadapt.config.stages import FineTuningSettings
from mtadapt.loading import load_translator
from mtadapt.models.folder import settings_of
from mtadapt.models.kinds import open_trainable
from mtadapt.models.neural import checkpoint
from mtadapt.models.neural.batches import Pairs
from mtadapt.models.neural.training import Trainer, fine_tune_model
from mtadapt.models.pretrained.importing import import_model

BACKWARDS = Languages(source="es", target="en")
UNSEEN = toy_pairs(40, COMMON | HOME | SHOP, 8)
SOURCES, TARGETS = map(list, zip(*UNSEEN, strict=True))


def imported(folder, languages=LANGUAGES, **options):
    model = folder.with_name("imported")
    published = Published(name=folder.name, **options)
    import_model(published=published, languages=languages, model=model, folder=folder)
    return model


def tuned(parent, name="tuned", pairs=PAIRS, epochs=12, **options):
    folder = parent.parent
    fine_tune_model(
        parent=parent,
        train=pair_files(folder / "train", pairs),
        dev=pair_files(folder / "dev", pairs[:20]),
        settings=FineTuningSettings(learning_rate=0.05, epochs=epochs, batch_tokens=300),
        seed=1,
        model=folder / name,
        curve=folder / "curve.tsv",
        **options,
    )
    return folder / name


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    return tuned(imported(write_marian(tmp_path_factory.mktemp("marian") / "published")))


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return tuned(imported(write_t5(tmp_path_factory.mktemp("t5") / "published")))


@pytest.fixture(params=["marian", "t5"])
def folder(request):
    return request.getfixturevalue(request.param)


def as_users_would_load(folder):
    return (
        transformers.AutoModelForSeq2SeqLM.from_pretrained(folder / "transformers"),
        transformers.AutoTokenizer.from_pretrained(folder / "transformers"),
        [settings_of(folder)["prefix"] + line for line in SOURCES],
    )


def test_loss_and_gradients_are_those_of_transformers(folder, tmp_path):
    theirs, tokeniser, sources = as_users_would_load(folder)
    batch = tokeniser(sources, text_target=TARGETS[::-1], padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokeniser.pad_token_id] = -100
    expected = theirs(**batch).loss
    expected.backward()

    model = open_trainable(folder)
    text = pair_files(tmp_path / "text", list(zip(SOURCES, TARGETS[::-1], strict=True)))
    pairs = Pairs.encode_files(text, model.vocabulary, None)
    trainer = Trainer(model.network, FineTuningSettings(label_smoothing=0), FP32)
    (whole,) = pairs.batches(10_000, FP32.device)
    torch.testing.assert_close(trainer.accumulate(whole) / pairs.target_tokens, expected)
    trained = [(n, w) for n, w in model.network.inner.named_parameters() if w.requires_grad]
    assert len(trained) > 10
    for name, weights in trained:
        torch.testing.assert_close(weights.grad, theirs.get_parameter(name).grad, atol=1e-4, rtol=0)


def test_both_standard_folders_hold_the_tuned_model(folder):
    model, tokeniser, sources = as_users_would_load(folder)
    inputs = tokeniser(sources, padding=True, return_tensors="pt")
    outputs = model.generate(**inputs, num_beams=6, max_new_tokens=30)
    generated = tokeniser.batch_decode(outputs, skip_special_tokens=True)
    ours = load_translator(folder).translate(SOURCES)
    assert sum(map(str.__eq__, ours, generated)) >= 34  # int8 breaks a few near ties.
    assert sum(map(str.__eq__, ours, TARGETS)) >= 30
    assert len({path.stat().st_mode for path in folder.rglob("*") if path.is_file()}) == 1


def test_unseen_text_and_special_tokens_are_carried_over(folder):
    lines = ["", "the red 猫 and my dog", "my </s> dog <pad> and the cat", "the %(name)s " * 150]
    empty, unseen, special, long = load_translator(folder, beam_size=1).translate(lines)
    assert not empty and "猫" in unseen
    assert "</s>" in special and "<pad>" in special
    assert long.count("%(name)s") == 150
    assert load_translator(folder).translate([]) == []


def test_interrupted_tuning_resumes_to_the_same_weights(marian, monkeypatch):
    options = {"pairs": PAIRS[:200], "epochs": 2}
    unbroken = tuned(marian, "unbroken", **options)
    save = checkpoint.Checkpoint.save

    def save_then_die(self, run):
        save(self, run)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint, "LEAST_SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(checkpoint.Checkpoint, "save", save_then_die)
        tuned(marian, "resumed", scratch=marian.parent / "scratch", **options)
    resumed = tuned(marian, "resumed", scratch=marian.parent / "scratch", **options)
    weights = "transformers/model.safetensors"
    assert (resumed / weights).read_bytes() == (unbroken / weights).read_bytes()


def test_a_models_own_code_is_never_run(tmp_path):
    folder = write_marian(tmp_path / "published")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    own = dict.fromkeys(["AutoConfig", "AutoModelForSeq2SeqLM"], "own.Own")
    for name, classes in (
        ("config", own),
        ("tokenizer_config", {"AutoTokenizer": ["own.Own", None]}),
    ):
        path = folder / f"{name}.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"auto_map": classes}))
    assert load_translator(imported(folder)).translate(["my dog"])
    assert not (tmp_path / "ran").exists()


def test_unsuitable_models_are_refused(tmp_path):
    with pytest.raises(InputError, match="translates into en, not from it"):
        imported(write_marian(tmp_path / "backwards", ("es", "en")))
    with pytest.raises(InputError, match="lists no task from en to fi"):
        imported(t5 := write_t5(tmp_path / "t5"), Languages(source="en", target="fi"))
    transformers.T5EncoderModel.from_pretrained(t5).save_pretrained(t5)
    with pytest.raises(InputError, match="t5 could not be read: its weights lack decoder"):
        imported(t5, prefix="")
    (t5 / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="t5 could not be read"):
        imported(t5)
    (t5 / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="is of type bert"):
        imported(t5)


def test_stored_format_1_still_opens():
    folder = ROOT / "tests/stored/pretrained-1"
    assert load_translator(folder).translate(["my dog and the cat"]) == ["mi perro y el gato"]
    assert open_trainable(folder).settings.name == "published"


def test_base_install_needs_none_of_the_extra():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert not set(project["optional-dependencies"]["pretrained"]) & set(project["dependencies"])
    without = "import sys; sys.modules.update(transformers=None, ctranslate2=None); "
    command = [sys.executable, "-c", without + "from mtadapt.cli import main; main()", "translate"]
    ours, theirs = (
        subprocess.run([*command, ROOT / "tests/stored" / n], input=b"dog\n", capture_output=True)
        for n in ("format-2", "pretrained-1")
    )
    assert ours.returncode == 0
    assert theirs.stderr.endswith(b"install mtadapt with its `pretrained` extra.\n")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"general": {"model": "a/b"}}, "`general.text` is needed"),
        ({"general": {"model": "=a", "text": "t"}}, "wrong at `general.model.name`"),
        ({"domains": {}}, "`domains` is needed"),
        ({"domains": {"a": {"test": "t.tmx", "sample": "s"}}}, "`domains.a.dev` is needed"),
    ],
)
def test_config_says_what_is_missing(changes, message):
    config = {
        "languages": dict(LANGUAGES),
        "general": {"model": "a/b", "text": "t"},
        "domains": {"a": {"test": "t.tmx", "dev": "d.tmx", "sample": "s"}},
    }
    Experiment.parse(config)
    with pytest.raises(InputError, match=message):
        Experiment.parse(config | changes)


def build(folder, target, **sections):
    sections["domains"] = {"shop": {"test": 30, "dev": 30, "sample": 30}}
    settings = [f"{name}={json.dumps(section)}" for name, section in sections.items()]
    result = run("snakemake", target, "--cores", 8, "--config", *settings, folder=folder)
    assert result.returncode == 0, result.stdout


@pytest.fixture(scope="module")
def project(marian, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    pair_files(folder / "shop", toy_pairs(800, COMMON | SHOP, 4))
    write_lines(folder / "news.en", (line for line, _ in toy_pairs(200, COMMON | HOME, 5)))
    shutil.copytree(marian / "transformers", folder / "my marian")
    options = ["--source", "en", "--target", "es", "--domain", "shop", "--model", "my marian"]
    options += ["--general-text", "news.en", "--corpus", "shop.en", "shop.es"]
    assert run("mtadapt", "init", ".", *options, folder=folder).returncode == 0
    return folder


def test_workflow_adapts_with_no_general_pairs(project):
    build(project, REPORT)
    report = pd.read_csv(project / REPORT, sep="\t", index_col="system")
    assert list(report.index) == ["nmt", "nmt+synthetic", "adapted"]
    assert report.bleu.min() > 60
    assert report.general_bleu.isna().all()
    assert report.model["nmt"] == "my marian"
    shop = project / "results/shop"
    assert report.revision["nmt"] == settings_of(shop / "model")["revision"]
    assert "<small>my marian</small>" in (shop / "report.html").read_text()
    (shipped,) = report.index[report.shipped == "yes"]
    result = run("mtadapt", "translate", shop / "model", shop / "test/source.txt")
    assert result.stdout == (shop / f"test/{shipped}.txt").read_text()


def back_translation_accuracy(project, **sections):
    build(project, "results/shop/rounds/2.txt", **sections)
    files = (project / f"results/shop/{name}.txt" for name in ("selected/target", "rounds/2"))
    right = {target: source for source, target in toy_pairs(800, COMMON | SHOP, 4)}
    return mean(right[text] == back for text, back in zip(*map(read_lines, files), strict=True))


def test_own_network_back_translates(project):
    training = {"epochs": 25, "batch_tokens": 300, "learning_rate": 0.02}
    sections = {"adaptation": {"back_translator": "network"}, "network": SMALL}
    assert back_translation_accuracy(project, training=training, **sections) > 0.6
    assert settings_of(project / "results/shop/models/reverse")["kind"] == "neural"


def test_second_model_back_translates(project, tmp_path):
    untrained = imported(write_marian(tmp_path / "published", ("es", "en")), BACKWARDS)
    reverse = str(tuned(untrained, pairs=[pair[::-1] for pair in PAIRS]) / "transformers")
    assert back_translation_accuracy(project, general={"reverse_model": reverse}) > 0.6
    assert settings_of(project / "results/general/models/reverse")["name"] == reverse


def test_second_model_replaces_the_teacher_and_real_pairs_the_own_ones(tmp_path):
    config = make_experiment(tmp_path)
    config["general"] |= {"model": "some/en-es", "reverse_model": "some/es-en"}
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(config))
    jobs = planned_jobs(snakemake(tmp_path, REPORT, "--dry-run"))
    assert (jobs["import_model"], jobs["teach"], jobs["train_phrase"]) == (2, 1, 1)
    assert not {"train", "train_teacher", "translate_general_text"} & jobs.keys()


@needs_shared
def test_shipped_experiment_trains_nothing_from_scratch(tmp_path):
    data = f"data={ROOT.parent / 'shared/corpora/other-pairs'}"
    experiment = ROOT / "workflow/experiments/pretrained.yaml"
    jobs = planned_jobs(snakemake(tmp_path, "-n", "--config", data, configfile=experiment))
    assert jobs["import_model"] == 1 and "train" not in jobs

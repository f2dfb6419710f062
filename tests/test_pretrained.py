import json
import shutil
import subprocess
import sys
import tomllib

import ctranslate2
import pytest
import torch
import transformers
from conftest import (
    COMMON,
    FP32,
    HOME,
    LANGUAGES,
    ROOT,
    SHOP,
    pair_files,
    toy_pairs,
)
from tiny_pretrained import PAIRS, write_m2m, write_marian, write_mbart, write_nllb, write_t5

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages, Published
from mtadapt.config.stages import FineTuningSettings
from mtadapt.loading import load_translator
from mtadapt.models.folder import settings_of
from mtadapt.models.kinds import open_trainable
from mtadapt.models.neural import checkpoint
from mtadapt.models.neural.batches import Pairs
from mtadapt.models.neural.training import Trainer, fine_tune_model
from mtadapt.models.pretrained.importing import import_model
from mtadapt.models.pretrained.language_tokens import token_for
from mtadapt.models.pretrained.translator import PretrainedTranslator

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


@pytest.fixture(scope="module", params=[write_marian, write_t5, write_nllb, write_m2m, write_mbart])
def folder(request, tmp_path_factory):
    if request.param is write_marian:
        return request.getfixturevalue("marian")
    return tuned(imported(request.param(tmp_path_factory.mktemp("family") / "published")))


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
    assert sum(map(str.__eq__, ours, TARGETS)) >= 25
    assert len({path.stat().st_mode for path in folder.rglob("*") if path.is_file()}) == 1


def test_log_probabilities_are_those_of_transformers(folder):
    model, tokeniser, sources = as_users_would_load(folder)
    translator, given = PretrainedTranslator(folder), bool(settings_of(folder)["target_token"])
    proposals = translator.propose(SOURCES[:5], 3)
    assert max(map(len, proposals)) in (2, 3)
    for sentence, source, found in zip(SOURCES, sources, proposals, strict=False):
        assert len({hypothesis.text for hypothesis in found}) == len(found)
        assert found == sorted(found, key=lambda hypothesis: -hypothesis.score)
        expected = []
        for hypothesis in found:
            batch = tokeniser(source, text_target=hypothesis.text, return_tensors="pt")
            chances = model(**batch).logits[0].detach().log_softmax(-1)
            expected.append(chances.gather(1, batch.labels.T)[given:])
        scores = translator.score([sentence] * len(found), [h.text for h in found])
        assert scores == pytest.approx([float(e.sum()) for e in expected], rel=0.1, abs=0.1)
        fluency = found[0].signals["mean_log_probability"]
        assert fluency == pytest.approx(float(expected[0].mean()), abs=0.02)


def test_lines_beyond_the_models_positions_are_translated_and_trained_on(marian):
    line = "q " * 280 + "my dog"
    translator = PretrainedTranslator(marian)
    assert len(translator.source.tokens(line)) > 512
    long, short = translator.translate([line, "my dog and the cat"])
    assert long and short == "mi perro y el gato"
    assert translator.score([line], [line])[0] < 0
    assert tuned(marian, "long", [(line, line), *PAIRS[:5]], epochs=1).exists()


def test_curly_quotes_are_made_plain_for_a_model_that_lacks_them(marian):
    translator = PretrainedTranslator(marian)
    assert translator.source.tokens("my dog’s cat") == translator.source.tokens("my dog's cat")
    assert translator.knows("’") and not translator.knows("猫")


def test_a_gpu_without_its_libraries_gives_way_to_the_cpu(marian, monkeypatch, caplog):
    class WithoutCublas(ctranslate2.Translator):
        def __init__(self, folder, device, **options):
            super().__init__(folder, "cpu", **options)
            self.is_broken = device == "cuda"

        def translate_batch(self, *arguments, **options):
            if self.is_broken:
                raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")
            return super().translate_batch(*arguments, **options)

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2, "Translator", WithoutCublas)
    assert PretrainedTranslator(marian).translate(["my dog and the cat"]) == ["mi perro y el gato"]
    assert "Translating on the CPU" in caplog.text and "libcublas" in caplog.text


def test_the_optimiser_gets_few_groups(marian):
    network = open_trainable(marian).network
    groups = network.parameter_groups()
    assert len(groups) < sum(len(tensors) for tensors, _ in groups) / 3
    for tensors, scale in groups:
        for weights in tensors:
            assert max(1e-3, weights.square().mean().sqrt().item()) == pytest.approx(
                scale, rel=0.25
            )


def test_translating_imports_neither_transformers_nor_torch():
    code = (
        "import sys; from mtadapt.loading import load_translator; "
        "load_translator('tests/stored/pretrained-1').translate(['my dog']); "
        "assert not {'torch', 'transformers'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize(
    ("code", "tokens", "expected"),
    [
        ("es", ">>fra<< >>spa<<", ">>spa<<"),
        ("pt_BR", ">>pt<< >>pt_PT<< >>pt_br<<", ">>pt_br<<"),
        ("pt-BR", ">>por<< >>pob<<", ">>pob<<"),
        ("pt", ">>por<< >>pob<<", ">>por<<"),
        ("zh", ">>cmn_Hant<< >>cmn<< >>cmn_Hans<<", ">>cmn_Hans<<"),
        ("zh_TW", "yue_Hant zho_Hans zho_Hant", "zho_Hant"),
        ("zh_TW", "zh_CN", None),
        ("ar", "arb_Arab arb_Latn arz_Arab", "arb_Arab"),
        ("sr-Latn", "srp_Cyrl", None),
        ("ko", "kor_Hang", "kor_Hang"),
        ("no", "nno_Latn nob_Latn", "nob_Latn"),
        ("nb", "__no__", "__no__"),
        ("es_MX", "es_XX et_EE", "es_XX"),
        ("twi", "aka_Latn twi_Latn", "twi_Latn"),
        ("eu", "es_XX", None),
    ],
)
def test_a_language_is_found_among_a_models_tokens(code, tokens, expected):
    assert token_for(code, tokens.split()) == expected


def test_a_multi_target_model_gets_its_prefix_and_no_other(tmp_path):
    folder = write_marian(tmp_path / "published", ("en", "roa"), [">>fra<<", ">>spa<<"])
    assert PretrainedTranslator(imported(folder)).source.tokens("my")[:2] == [">>spa<<", "▁my"]
    for prefix in ("", ">>fra<< ", ">>es<< "):
        with pytest.raises(InputError, match="needs a `prefix` that stands for es"):
            imported(folder, prefix=prefix)
    with pytest.raises(InputError, match="only these: >>fra<< >>spa<<"):
        imported(folder, Languages(source="en", target="it"))


def test_unseen_text_and_special_tokens_are_carried_over(marian):
    lines = ["", "the red 猫 and my dog", "my </s> dog <pad> and the cat", "the %(name)s " * 150]
    empty, unseen, special, long = load_translator(marian, beam_size=1).translate(lines)
    assert not empty and "猫" in unseen
    assert "</s>" in special and "<pad>" in special
    assert long.count("%(name)s") == 150
    assert load_translator(marian).translate([]) == []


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
    with pytest.raises(InputError, match="from es to en, not from en to es"):
        imported(write_marian(tmp_path / "backwards", ("es", "en")))
    with pytest.raises(InputError, match="from en to es, not from en to fr"):
        imported(marian := write_marian(tmp_path / "marian"), Languages(source="en", target="fr"))
    assert imported(marian, Languages(source="en", target="gl"), prefix="").exists()
    config = json.loads((marian / "tokenizer_config.json").read_text())
    (marian / "tokenizer_config.json").write_text(json.dumps(config | {"separate_vocabs": True}))
    shutil.copy(marian / "vocab.json", marian / "target_vocab.json")
    with pytest.raises(InputError, match="has a vocabulary for each side"):
        imported(marian)
    with pytest.raises(InputError, match="has no eu, only: af_ZA"):
        imported(write_mbart(tmp_path / "mbart"), Languages(source="en", target="eu"))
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


@pytest.mark.parametrize("version", [1, 2])
def test_stored_formats_still_open(version):
    folder = ROOT / f"tests/stored/pretrained-{version}"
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

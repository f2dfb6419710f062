import io
import json
import sys

import pytest
import torch
from conftest import COMMON, FP32, HOME, ROOT, toy_pairs

from mtadapt.base.errors import InputError
from mtadapt.cli import main
from mtadapt.config.stages import SearchSettings
from mtadapt.engine.engine import Engine, load_translator
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.model import FORMAT_VERSION, NeuralModel
from mtadapt.models.neural.translator import NeuralTranslator
from mtadapt.text.subwords import FIRST_BYTE


def translate_command(monkeypatch, capsys, text, *arguments):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    main(["translate", *map(str, arguments)])
    return capsys.readouterr().out


def test_stored_model_is_whole(model, tmp_path):
    model.search = SearchSettings(beam_size=2, length_limit=1.25)
    model.save(tmp_path)
    loaded = NeuralModel.load(tmp_path)
    assert (loaded.search, loaded.languages) == (model.search, model.languages)
    torch.testing.assert_close(loaded.network.state_dict(), model.network.state_dict())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_released_format_still_translates(version):
    translator = load_translator(ROOT / f"tests/stored/format-{version}")
    assert translator.model.search == SearchSettings(beam_size=4, length_limit=2)
    assert translator.translate(["My big dog and the tree.", "the new red house"]) == [
        "Mi gran perro y el árbol.",
        "el nuevo rojo hogar",
    ]


def test_unusable_model_folder_is_explained(model, tmp_path):
    with pytest.raises(InputError, match="not a model folder"):
        NeuralModel.load(tmp_path)
    model.save(tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        NeuralModel.load(tmp_path)
    model.network.settings = model.network.settings.model_copy(update={"decoder_size": 8})
    model.save(tmp_path)
    with pytest.raises(InputError, match="do not fit"):
        NeuralModel.load(tmp_path)
    (tmp_path / "settings.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="format 99"):
        NeuralModel.load(tmp_path)


def test_lack_of_memory_is_not_blamed_on_the_model(model, tmp_path, monkeypatch):
    model.save(tmp_path)
    monkeypatch.setattr("safetensors.torch.load_file", lambda _: torch.empty(1 << 50))
    with pytest.raises(RuntimeError, match="allocate memory"):
        NeuralModel.load(tmp_path)


def test_command_gives_a_line_for_a_line(model, tmp_path, monkeypatch, capsys):
    model.save(tmp_path)
    text = "\ufeffthe dog\r\n\n \nthe\u2028dog\nmy\rcat".encode()
    output = translate_command(monkeypatch, capsys, text, tmp_path, "--line-by-line")
    dog, empty, blank, dog_again, cat, end = output.split("\n")
    assert dog == dog_again != cat
    assert empty == blank == end == ""
    assert translate_command(monkeypatch, capsys, b"", tmp_path) == ""
    with pytest.raises(SystemExit, match="Line 2 of standard input is not UTF-8"):
        translate_command(monkeypatch, capsys, b"ok\n\xe9\n", tmp_path)


def test_model_that_writes_line_breaks_shifts_nothing(model):
    with torch.no_grad():
        model.network.output.bias[FIRST_BYTE + ord("\n")] = 50
    assert "\n" not in Engine(NeuralTranslator([model])).translate(["the dog"])[0]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_search_runs_in_either_precision(model, dtype):
    (dog,) = model.vocabulary.target.encode("perro")
    with torch.no_grad():
        model.network.output.bias[dog] = 50
    search, hardware = SearchSettings(length_limit=1, length_slack=0), Hardware(FP32.device, dtype)
    translations = NeuralTranslator([model], search, hardware).translate(["dog", "my dog"])
    assert translations == ["perro", "perro perro"]


def test_batches_searched_side_by_side_give_the_same_lines(model):
    lines = [source for source, _ in toy_pairs(250, COMMON | HOME, 0)]
    translator = NeuralTranslator([model], SearchSettings(length_limit=1, length_slack=0), FP32)
    in_turn = translator.translate(lines)
    torch.set_num_threads(2)
    try:
        assert translator.translate(lines) == in_turn
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(1)

"""Kills, full disks and memory, divergence, and several processes."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
from conftest import COMMON, FP32, HOME, ROOT, encode, pair_files, random_network, toy_pairs

from mtadapt.base.errors import InputError
from mtadapt.base.files import staged
from mtadapt.base.lines import read_lines
from mtadapt.config.stages import TrainingSettings
from mtadapt.engine.corpora import write_translation
from mtadapt.models.neural import checkpoint, translator
from mtadapt.models.neural.hardware import process_group
from mtadapt.models.neural.network import Network
from mtadapt.models.neural.training import Trainer
from mtadapt.pipeline import stages
from mtadapt.pipeline.gpus import claim_gpus
from mtadapt.pipeline.job import Job
from mtadapt.text.subwords import Subwords
from mtadapt.text.translation import Translation

SETTINGS = TrainingSettings(epochs=3, batch_tokens=60, validate_every=4)
BYTES = Subwords([], [], fold_case=False)


class Killed(BaseException):
    pass


def train(scratch, at_update=0, mishap=None):
    """Gives the trainer, its curve and the number of updates that this call made."""
    trainer, calls = Trainer(tiny_network(dropout=0.2), SETTINGS, FP32), []
    update = trainer.update

    def counted(*arguments):
        calls.append(1)
        if len(calls) == at_update:
            mishap(trainer)
        return update(*arguments)

    trainer.update = counted
    pairs = encode(toy_pairs(10, COMMON | HOME, 0), BYTES)
    return trainer, trainer.fit(pairs, pairs, seed=1, scratch=scratch), len(calls)


def tiny_network(**changes):
    sizes = dict.fromkeys(["embedding_size", "encoder_size", "decoder_size", "attention_size"], 4)
    return random_network(len(BYTES), **sizes | changes)


def kill(_):
    raise Killed


@pytest.fixture
def always_saving(monkeypatch):
    monkeypatch.setattr(checkpoint.Checkpoint, "is_due", True)


def assert_resumes_exactly(scratch, updates_done):
    whole, whole_curve, total = train(None)
    resumed, curve, updates = train(scratch)
    assert updates == total - updates_done
    assert [point[2:] for point in curve] == [point[2:] for point in whole_curve]
    for ours, expected in zip(
        resumed.network.parameters(), whole.network.parameters(), strict=True
    ):
        assert torch.equal(ours, expected)


@pytest.mark.parametrize("at_update", [2, 5, 8])
def test_training_resumes_bit_for_bit_after_a_kill(tmp_path, always_saving, at_update):
    with pytest.raises(Killed):
        train(tmp_path, at_update, kill)
    assert_resumes_exactly(tmp_path, at_update - 1)


def test_sigterm_saves_at_once(tmp_path):
    with pytest.raises(SystemExit):
        train(tmp_path, 7, lambda _: os.kill(os.getpid(), signal.SIGTERM))
    assert_resumes_exactly(tmp_path, 7)


@pytest.mark.parametrize("version", range(1, checkpoint.FORMAT_VERSION + 1))
def test_every_released_checkpoint_format_still_resumes(tmp_path, version):
    shutil.copy(ROOT / f"tests/stored/checkpoint-{version}.pt", tmp_path / "checkpoint.pt")
    (_, curve, updates), (_, whole_curve, total) = train(tmp_path), train(None)
    assert updates == total - 7
    assert curve[-1].dev_loss == pytest.approx(whole_curve[-1].dev_loss, rel=0.02)


def test_nan_stops_training_and_spares_the_checkpoint(tmp_path, always_saving):
    with pytest.raises(InputError, match=r"diverged by update 6.*checkpoint\.pt"):
        train(tmp_path, 6, lambda trainer: trainer.network.energy.data.fill_(torch.nan))
    assert_resumes_exactly(tmp_path, 5)


def gradients(rows):
    trainer = Trainer(tiny_network(noise=0), SETTINGS, FP32)
    (batch,) = encode(toy_pairs(rows, COMMON | HOME, 0), BYTES).batches(999, FP32.device)
    return [trainer.accumulate(batch), *(p.grad for p in trainer.network.parameters())]


def short_of_memory(monkeypatch):
    encode = Network.encode

    def encode_few(network, source):
        if len(source) > 2:
            torch.empty(1 << 50)
        return encode(network, source)

    monkeypatch.setattr(Network, "encode", encode_few)


def test_batch_that_runs_out_of_memory_is_split(monkeypatch, model):
    lines = [source for source, _ in toy_pairs(7, HOME, 0)]
    search = translator.NeuralTranslator([model], hardware=FP32).translate
    whole, translations = gradients(7), search(lines)
    short_of_memory(monkeypatch)
    torch.testing.assert_close(gradients(7), whole)
    assert search(lines) == translations


def test_two_processes_give_the_gradients_of_one(tmp_path):
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    subprocess.run([sys.executable, *torchrun, __file__, tmp_path], check=True)
    for rank in "01":
        torch.testing.assert_close(torch.load(tmp_path / rank), [gradients(7), gradients(1)])


def test_job_with_two_gpus_trains_in_two_processes(tmp_path, monkeypatch, model):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    model.network = random_network(len(model.vocabulary.source), noise=0)
    model.save(tmp_path / "parent")
    text = list(map(str, pair_files(tmp_path / "text", toy_pairs(40, COMMON | HOME, 0))))
    inputs = {"parent": str(tmp_path / "parent"), "train": text, "dev": text}
    settings = {"settings": {"batch_tokens": 60, "learning_rate": 0.01}, "seed": 1}
    curves = []
    for gpus in (1, 2):
        outputs = {name: str(tmp_path / f"{name}{gpus}") for name in ("model", "curve")}
        log, store = tmp_path / f"{gpus}.log", tmp_path / f"store{gpus}"
        Job(
            stages.fine_tune,
            inputs,
            outputs,
            settings,
            "",
            log,
            store,
            gpus,
        ).run()
        curves.append(pd.read_csv(outputs["curve"], sep="\t").dev_loss)
    assert "processes: 2" in log.read_text()
    assert curves[1].iloc[-1] < curves[1].iloc[0]
    assert list(curves[1]) == pytest.approx(list(curves[0]), abs=0.01)  # bf16 rounds.


def test_translation_resumes_by_block(tmp_path, monkeypatch):
    monkeypatch.setattr("mtadapt.engine.corpora.BLOCK_LINES", 2)
    seen = []

    class DiesOnce:
        def details(self, lines):
            seen.extend(lines)
            if len(seen) == 4:
                raise Killed
            return [Translation(line.upper()) for line in lines]

    with pytest.raises(Killed):
        write_translation(DiesOnce(), "abcde", 5, tmp_path / "out", tmp_path / "scratch")
    write_translation(DiesOnce(), "abcde", 5, tmp_path / "out", tmp_path / "scratch")
    assert ("".join(seen), "".join(read_lines(tmp_path / "out"))) == ("abcdcde", "ABCDE")


def test_failed_write_leaves_nothing_that_passes_for_finished(tmp_path):
    outputs = {"model": str(tmp_path / "model"), "sides": [str(tmp_path / "source")]}
    with pytest.raises(OSError, match="No space"), staged(outputs) as partial:
        Path(partial["model"]).mkdir()
        Path(partial["sides"][0]).write_text("half")
        assert all(path.name.startswith(".") for path in tmp_path.iterdir())
        raise OSError("No space left on device")
    assert not list(tmp_path.iterdir())


def test_concurrent_jobs_get_different_gpus(monkeypatch):
    def claim(count):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "a,b,c")
        return claim_gpus(count)

    with claim(1) as first, claim(2) as second, claim(0) as none:
        assert (first, second, none) == (["a"], ["b", "c"], [])
    with claim(8):
        assert os.environ["CUDA_VISIBLE_DEVICES"] == "a,b,c"


if __name__ == "__main__":  # One of the two processes.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    with process_group():
        torch.save([gradients(7), gradients(1)], Path(sys.argv[1], os.environ["RANK"]))

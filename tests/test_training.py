import numpy as np
import pytest
import torch
from conftest import COMMON, FP32, HOME, LIKE_CHUNG, encode, pair_files, random_network, toy_pairs

from benchmarks.plain import plain_loss
from mtadapt.base.errors import InputError
from mtadapt.config.stages import FineTuningSettings, TrainingSettings
from mtadapt.models.neural.batches import group_by_length
from mtadapt.models.neural.graphs import bucket_length
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.loss import output_loss
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.training import Trainer, fine_tune_model


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.08)])
@pytest.mark.parametrize(
    "changes",
    [{}, {"tie_embeddings": False, "lexical_shortcut": False}, LIKE_CHUNG, {"decoder_layers": 2}],
)
def test_fast_path_gives_the_plain_loss_and_gradients(
    subwords, dtype, tolerance, changes, monkeypatch
):
    monkeypatch.setattr("mtadapt.models.neural.loss._LOGITS_PER_CHUNK", {"cpu": 1})
    monkeypatch.setattr("mtadapt.models.neural.loss._FEWEST_ROWS", 100)
    if dtype != Hardware.best().dtype == torch.float32:  # Emulate bf16 where the CPU lacks it.
        monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    network = random_network(len(subwords), **changes)
    (batch,) = encode(toy_pairs(60, COMMON | HOME, 0), subwords).batches(1000, FP32.device)
    trainer = Trainer(network, TrainingSettings(), Hardware(FP32.device, dtype))

    fast, plain = trainer.loss(batch, 0.1), plain_loss(network, batch, 0.1)
    assert fast.item() == pytest.approx(plain.item(), rel=tolerance / 10)
    gradients = (torch.autograd.grad(loss / 7, network.parameters()) for loss in (fast, plain))
    for (name, _), ours, expected in zip(network.named_parameters(), *gradients, strict=True):
        assert (ours - expected).norm() < tolerance * expected.norm(), name


def test_loss_of_a_hopeless_token_is_finite():
    weight, target = torch.tensor([[500.0], [-500.0]]), torch.tensor([1])
    features = torch.ones(1, 1, requires_grad=True)
    loss = output_loss(features, weight, torch.zeros(2), target, target > 0, smoothing=0)
    loss.backward()
    assert 80 < loss < torch.inf
    assert features.grad == 1000


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
def test_updates_on_fixed_shapes_equal_ordinary_ones(subwords, optimiser):
    pairs = toy_pairs(60, COMMON | HOME, 0)
    pairs += [(f"{source} " * 3, target) for source, target in pairs]

    def losses(cuda_graphs):
        settings = TrainingSettings(optimiser=optimiser, batch_tokens=120, cuda_graphs=cuda_graphs)
        trainer = Trainer(random_network(len(subwords), noise=0), settings, FP32)
        batches = encode(pairs, subwords).batches(120, FP32.device, np.random.default_rng(0))
        return [trainer.update(batch, 0.001 * n).item() for n, batch in enumerate(batches)]

    assert losses(True) == pytest.approx(losses(False), rel=1e-4)


def test_buckets_are_few_and_tight():
    lengths = range(1, 257)
    assert all(length <= bucket_length(length) <= length * 1.125 for length in lengths)
    assert len(set(map(bucket_length, lengths))) == 48


def test_noise_acts_in_training_only(subwords):
    network = random_network(len(subwords))
    tokens = torch.tensor([[5, 6, 2]])
    assert torch.equal(network(tokens, tokens), network(tokens, tokens))
    assert not torch.equal(network.train()(tokens, tokens), network(tokens, tokens))


def test_batches_hold_every_row_once_within_the_budget():
    lengths = np.random.default_rng(0).integers(1, 60, 500)
    groups = group_by_length(lengths, 50, np.random.default_rng(1))
    assert sorted(np.concatenate(groups)) == list(range(500))
    assert all(len(rows) * lengths[rows].max() <= 50 or len(rows) == 1 for rows in groups)
    assert len(groups) == len(group_by_length(lengths, 50))


def test_training_stops_early_and_keeps_the_best_weights(subwords):
    train = toy_pairs(100, HOME, 0)
    wrong = dict(zip(HOME, COMMON.values(), strict=False))
    dev = encode(toy_pairs(20, wrong, 1), subwords)
    settings = TrainingSettings(epochs=50, patience=2, learning_rate=0.02, schedule="constant")
    trainer = Trainer(random_network(len(subwords)), settings, FP32)
    losses = [point.dev_loss for point in trainer.fit(encode(train, subwords), dev, seed=0)]
    assert len(losses) == np.argmin(losses) + 3
    assert trainer.measure(dev) == pytest.approx(min(losses))


def test_fine_tuning_keeps_a_share_of_the_parent(model, tmp_path):
    model.save(tmp_path / "parent")
    text = pair_files(tmp_path / "text", toy_pairs(40, HOME, 0))

    def change(share):
        fine_tune_model(
            parent=tmp_path / "parent",
            train=text,
            dev=text,
            settings=FineTuningSettings(parent_share=share),
            seed=0,
            model=tmp_path / "tuned",
            curve=tmp_path / "curve",
        )
        return (
            (NeuralModel.load(tmp_path / "tuned").network.energy - model.network.energy)
            .norm()
            .item()
        )

    assert change(0.25) == pytest.approx(0.75 * change(0), rel=0.01)
    assert change(0) > 0


def test_seed_decides_the_model(subwords):
    pairs = encode(toy_pairs(40, HOME, 0), subwords)

    def dev_loss(seed):
        settings = TrainingSettings(epochs=1, batch_tokens=50)
        trainer = Trainer(random_network(len(subwords)), settings, FP32)
        return trainer.fit(pairs, pairs, seed)[-1].dev_loss

    assert dev_loss(1) == dev_loss(1) != dev_loss(2)


def test_divergence_is_an_error_and_not_a_model(subwords):
    pairs = encode(toy_pairs(40, HOME, 0), subwords)
    settings = TrainingSettings(optimiser="sgd", learning_rate=1e38, batch_tokens=50)
    with pytest.raises(InputError, match="diverged"):
        Trainer(random_network(len(subwords)), settings, FP32).fit(pairs, pairs, seed=0)

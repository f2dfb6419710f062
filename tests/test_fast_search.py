"""Each shortcut that search takes, against the plain computation."""

import copy
from functools import partial

import pytest
import torch
from conftest import LIKE_CHUNG, random_network

from mtadapt.models.neural.attention import energies, scorer
from mtadapt.models.neural.extensions import extend
from mtadapt.models.neural.int8 import quantise
from mtadapt.text.subwords import END

needs_x86 = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="needs AVX2")


@pytest.fixture(autouse=True)
def small_layers_count_as_large(monkeypatch):
    monkeypatch.setattr("mtadapt.models.neural.int8._FEWEST_WEIGHTS", 0)
    monkeypatch.setattr("mtadapt.models.neural.int8._TILES", [(0, 128)])


@torch.no_grad()
def logits(network, source):
    memory, state = network.encode(source)
    for tokens in source.split(1, dim=1):
        features, state = network.advance(tokens, state, memory)
    return network.output(features)


@pytest.mark.parametrize("scale", [1, 8])
def test_fused_attention_gives_the_plain_energies_and_gradients(scale):
    torch.manual_seed(0)
    shapes = (3, 5, 20), (3, 2, 20), (20,)
    keys, queries, weight = inputs = [(scale * torch.randn(s)).requires_grad_() for s in shapes]
    fused, plain = (
        score(queries).log_softmax(-1) * score(-queries).log_softmax(-1)
        for score in (scorer(keys, weight), partial(energies, keys, weight))
    )
    for ours, expected in zip(
        *([x, *torch.autograd.grad(x.sum(), inputs)] for x in (fused, plain)), strict=True
    ):
        assert (ours - expected).norm() < 1e-5 * expected.norm()


def test_fused_cell_gives_the_plain_features():
    network, tokens = random_network(300, decoder_layers=2), torch.randint(3, 300, (8, 6))
    with torch.no_grad():
        fused = network(tokens, tokens)
    torch.testing.assert_close(fused, network(tokens, tokens))


@pytest.mark.parametrize("changes", [{}, LIKE_CHUNG])
def test_tables_change_nothing(changes):
    network, source = random_network(300, **changes), torch.randint(3, 300, (8, 6))
    computed = logits(network, source)
    network.tabulate()
    assert network.tables
    torch.testing.assert_close(logits(network, source), computed)


@needs_x86
@pytest.mark.parametrize("changes", [{}, LIKE_CHUNG])
def test_int8_predicts_as_fp32_does_whatever_the_batch(changes):
    network, source = random_network(300, **changes), torch.randint(3, 300, (8, 6))
    quantise(int8 := copy.deepcopy(network))
    exact, rounded = logits(network, source), logits(int8, source)
    assert 0 < (rounded - exact).norm() < 0.05 * exact.norm()
    torch.testing.assert_close(logits(int8, source[:1]), rounded[:1], atol=0.01, rtol=0)


@needs_x86
@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize("offset", [0, 200, -200])
@torch.no_grad()
def test_extensions_are_the_best_of_the_whole_vocabulary(members, offset):
    network = random_network(300)
    network.output.bias += offset
    network.output.bias[[0, END, 310]] += 4  # Likely, but never extensions.
    quantise(network)
    features, scores = torch.randn(5, 3, 32).tanh(), -torch.rand(5, 3)
    found = extend([network] * members, [features] * members, scores, beam=4)

    candidates = scores[..., None] + network.output(features).log_softmax(-1)
    best, where = candidates[..., END + 1 : 300].flatten(1).topk(4)
    expected = best, where // 297, where % 297 + END + 1, candidates[..., END]
    torch.testing.assert_close(tuple(found), expected, atol=1e-4, rtol=0)

import pytest
import torch
from scipy import stats

from mtadapt.models.neural.noise import Dropout, NoisyNorm


def noise(seed, calls=1):
    torch.manual_seed(seed)
    norm = NoisyNorm(64, noise=0.5)
    return torch.stack([norm(torch.zeros(500, 64)).detach().flatten() for _ in range(calls)])


def test_noise_is_gaussian_and_independent():
    first, second = noise(0, calls=2)
    assert stats.kstest(first, stats.norm(0, 0.5).cdf).pvalue > 0.01
    others = [second, *(first.roll(lag) for lag in (1, 2, 64, 4096))]
    assert torch.stack([first, *others]).corrcoef()[0, 1:].abs().max() < 0.02


def test_noise_follows_the_seed():
    assert torch.equal(noise(1), noise(1))
    assert not torch.equal(noise(1), noise(2))


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(share):
    torch.manual_seed(0)
    dropout, ones = Dropout(share), torch.ones(100_000)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean() == pytest.approx(share, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)

"""Weights that maximise expected BLEU and chrF over lists of candidates.

Unlike MERT's, this objective is smooth, so a few hundred sentences give steady weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Floats = NDArray[np.float64]


class Lists(NamedTuple):
    """Sentence i has candidates `starts[i] : starts[i + 1]`."""

    features: Floats
    bleu_counts: Floats  # sacreBLEU's: both lengths, four orders' matches, then their totals.
    chrf: Floats  # Each candidate's own, from 0 to 1, times its reference's share of the text.
    starts: NDArray[np.intp]


def maximise_expected(lists: Lists, priors: Sequence[Floats], pull: float) -> Floats:
    """Candidates are drawn by the softmax of their scores.

    The search starts from each of `priors`, as it cannot leave one that is too sure of itself.
    `pull` is what a unit of squared distance from there costs, in standardised features.
    """
    return min((_from(prior, lists, pull) for prior in priors), key=lambda found: found[0])[1]


def _from(prior: Floats, lists: Lists, pull: float) -> tuple[float, Floats]:
    firsts, sizes = lists.starts[:-1], np.diff(lists.starts)
    sentence = np.arange(len(sizes)).repeat(sizes)
    means = np.add.reduceat(lists.features, firsts) / sizes[:, None]
    centred = lists.features - means[sentence]
    spread = centred.std(axis=0) + 1e-6
    standard, start = centred / spread, centred @ prior

    def loss(change: Floats) -> tuple[float, Floats]:
        scores = start + standard @ change
        chances = np.exp(scores - np.maximum.reduceat(scores, firsts)[sentence])
        chances /= np.add.reduceat(chances, firsts)[sentence]
        log_bleu, d_counts = _log_bleu(chances @ lists.bleu_counts)
        chrf = chances @ lists.chrf + 1e-6
        worth = lists.bleu_counts @ d_counts + lists.chrf / chrf
        d_scores = chances * (worth - np.add.reduceat(chances * worth, firsts)[sentence])
        cost = pull * change @ change - log_bleu - np.log(chrf)
        return float(cost), 2 * pull * change - d_scores @ standard

    found = minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B", tol=1e-7)
    return found.fun, prior + found.x / spread


def _log_bleu(counts: Floats) -> tuple[float, Floats]:
    """And its gradient. The brevity penalty's corner is rounded off."""
    length, wanted, matches, totals = (
        counts[0] + 1e-6,
        counts[1],
        counts[2:6] + 0.01,
        counts[6:] + 1,
    )
    shortfall = 100 * (wanted / length - 1)
    penalty, d_penalty = np.logaddexp(0, shortfall) / 100, (1 + np.tanh(shortfall / 2)) / 2
    gradient = np.concatenate([[d_penalty * wanted / length**2, 0], 0.25 / matches, -0.25 / totals])
    return float(np.log(matches / totals).mean() - penalty), gradient

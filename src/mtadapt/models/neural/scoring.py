"""The log probabilities of given translations. Those of a sentence share their common prefixes.

Shapes: B sentences, N translations of each, K distinct prefixes, T target positions.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from mtadapt.models.neural.network import Network
from mtadapt.models.neural.search import Member
from mtadapt.text.subwords import PAD, START

_ROWS_IN_CACHE = 128


@torch.inference_mode()
def log_probabilities(networks: Sequence[Network], source: Tensor, targets: Tensor) -> Tensor:
    """[B, N] for `targets` [B, N, T], which end in END and PAD, and are in sorted order."""
    members = [Member(network, source) for network in networks]
    totals = torch.zeros(targets.shape[:2], device=source.device)
    sentences = torch.arange(len(source), device=source.device)  # [B]: rows of `totals`
    prefixes = torch.zeros_like(targets[..., 0])  # [B, N]: which of the K each translation has
    tokens = torch.full((len(source), 1), START, device=source.device)  # [B, K]: the last of each
    is_new = torch.zeros_like(prefixes, dtype=torch.bool)  # [B, N]: unlike the one before
    is_new[:, 0] = True

    for position in range(targets.shape[2] - 1):
        wanted = targets[sentences, :, position]
        rows, columns = (wanted != PAD).nonzero(as_tuple=True)
        # The output layer is the costly one, so it skips the slots that only pad a sentence's K.
        slots, slot_of = (rows * tokens.shape[1] + prefixes[rows, columns]).unique_consecutive(
            return_inverse=True
        )
        asked = slot_of, wanted[rows, columns]
        chances = torch.stack(
            [_chances(m.network, m.advance(tokens).flatten(0, 1)[slots], *asked) for m in members]
        )
        totals[sentences[rows], columns] += chances.logsumexp(dim=0) - math.log(len(members))

        goes_on = targets[sentences, :, position + 1] != PAD
        is_new[:, 1:] |= wanted[:, 1:] != wanted[:, :-1]
        if not len(kept := goes_on.any(dim=1).nonzero()[:, 0]):
            break
        if len(kept) < len(sentences):
            sentences, prefixes, is_new, wanted, goes_on = (
                part[kept] for part in (sentences, prefixes, is_new, wanted, goes_on)
            )
            for member in members:
                member.keep(kept)
        opens = is_new & goes_on
        longer = opens.cumsum(dim=1) - 1
        rows, columns = opens.nonzero(as_tuple=True)
        parents, tokens = prefixes.new_zeros(2, len(sentences), int(longer.max()) + 1)
        parents[rows, longer[rows, columns]] = prefixes[rows, columns]
        tokens[rows, longer[rows, columns]] = wanted[rows, columns]
        prefixes = longer
        for member in members:
            member.follow(parents)
    return totals


def _chances(network: Network, features: Tensor, rows: Tensor, tokens: Tensor) -> Tensor:
    """The log probability of each token after its row of `features`. `rows` is sorted."""
    size = _ROWS_IN_CACHE if features.is_cpu else len(features)
    parts = []
    for first in range(0, len(features), size):
        logits = network.output(features[first : first + size]).float()
        inside = (rows >= first) & (rows < first + size)
        parts.append(logits.log_softmax(dim=-1)[rows[inside] - first, tokens[inside]])
    return torch.cat(parts)

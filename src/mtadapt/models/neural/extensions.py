"""The best one-token extensions of a beam, found without ranking the whole vocabulary.

Shapes: B sentences, K hypotheses for each, V vocabulary.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mtadapt.models.neural.int8 import Int8Linear
from mtadapt.models.neural.kernels import rank_tile
from mtadapt.models.neural.network import VOCABULARY_BLOCK, Network, take_rows
from mtadapt.text.subwords import END

_LOWEST = math.log(torch.finfo().tiny)  # So that a hypothesis can always be made to end.


class Extensions(NamedTuple):
    scores: Tensor  # [B, beam]: log probabilities, best first
    parents: Tensor  # [B, beam]
    tokens: Tensor  # [B, beam]
    ending: Tensor  # [B, K]: the score of each old hypothesis if it ends here


def extend(
    networks: Sequence[Network], features: Sequence[Tensor], scores: Tensor, beam: int
) -> Extensions:
    """Extend hypotheses with `scores` [B, K] by what the networks predict from their features."""
    allowed = END + 1, networks[0].vocabulary_size
    if len(networks) == 1 and isinstance(networks[0].output, Int8Linear):
        return _from_tiles(networks[0].output, features[0], scores, allowed, beam)
    logits = (network.output(x).float() for network, x in zip(networks, features, strict=True))
    total, *others = (torch.softmax(member, dim=-1, out=member) for member in logits)
    for probabilities in others:
        total += probabilities
    return _from_probabilities(total, scores - math.log(len(networks)), allowed, beam)


def _from_probabilities(
    probabilities: Tensor, scores: Tensor, allowed: tuple[int, int], beam: int
) -> Extensions:
    """The winners must lie in the blocks with the highest maxima, so only those are ranked."""
    ending = scores + probabilities[..., END].log().clamp_min(_LOWEST)
    probabilities[..., : allowed[0]] = 0
    probabilities[..., allowed[1] :] = 0
    blocks = probabilities.unflatten(-1, (-1, VOCABULARY_BLOCK))  # [B, K, blocks, block size]
    per_parent = blocks.shape[2]
    chosen = _best(scores[..., None] + blocks.amax(dim=-1).log(), beam)[1]
    candidates = take_rows(blocks.flatten(1, 2), chosen).log()
    scores, winners = _best(candidates + scores.gather(1, chosen // per_parent)[..., None], beam)
    block = chosen.gather(1, winners // VOCABULARY_BLOCK)
    tokens = block % per_parent * VOCABULARY_BLOCK + winners % VOCABULARY_BLOCK
    return Extensions(scores, block // per_parent, tokens, ending)


def _from_tiles(
    output: Int8Linear, features: Tensor, scores: Tensor, allowed: tuple[int, int], beam: int
) -> Extensions:
    """One network needs no probabilities, so its logits are ranked while they are in cache."""
    rows, first = scores.numel(), 0
    top, tokens = np.full((rows, beam), -np.inf, np.float32), np.zeros((rows, beam), np.int64)
    sums = np.full((rows, 2), [-np.inf, 0], np.float32)
    for tile in map(Tensor.numpy, output.tiles(features)):
        if not first:
            end = tile[:, END]
        rank_tile(tile, first, allowed, top, tokens, sums)
        first += tile.shape[1]
    normaliser = sums[:, 0] + np.log(sums[:, 1])
    ending = scores + torch.from_numpy((end - normaliser).clip(_LOWEST)).view_as(scores)
    candidates = torch.from_numpy(top - normaliser[:, None]).view(*scores.shape, beam)
    scores, winners = _best(candidates + scores[..., None], beam)
    chosen = torch.from_numpy(tokens).view(len(scores), -1).gather(1, winners)
    return Extensions(scores, winners // beam, chosen, ending)


def _best(candidates: Tensor, beam: int) -> tuple[Tensor, Tensor]:
    """The highest values for each sentence, and their flat positions."""
    candidates = candidates.flatten(1)
    return candidates.topk(min(beam, candidates.shape[1]))

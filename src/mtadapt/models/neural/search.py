"""Batched beam search over one network or several, averaged in probability.

Shapes: B unfinished sentences, K hypotheses for each.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from mtadapt.config.stages import SearchSettings
from mtadapt.models.neural.extensions import extend
from mtadapt.models.neural.network import Memory, Network, take_rows
from mtadapt.text.subwords import PAD, START


class Ended(NamedTuple):
    ids: list[int]  # Without the END.
    score: float  # Normalised for length.
    log_probability: float


class Member:
    """One network's view of the search."""

    def __init__(self, network: Network, source: Tensor) -> None:
        self.network = network
        self.memory, self.state = network.encode(source)

    def advance(self, tokens: Tensor) -> Tensor:
        features, self.state = self.network.advance(tokens, self.state, self.memory)
        return features

    def follow(self, parents: Tensor) -> None:
        self.state = [take_rows(part, parents) for part in self.state]

    def keep(self, sentences: Tensor) -> None:
        self.state = [part[sentences] for part in self.state]
        self.memory = Memory(*(part[sentences] for part in self.memory))


@torch.inference_mode()
def beam_search(
    networks: Sequence[Network],
    source: Tensor,
    settings: SearchSettings,
    lengths: Tensor | None = None,
) -> list[list[Ended]]:
    """The hypotheses that ended for each row of `source`, best first.

    The length limit is a multiple of `lengths`, or else of each row's count of tokens.
    """
    device, beam = source.device, settings.beam_size
    members = [Member(network, source) for network in networks]
    limits = output_limits((source != PAD).sum(dim=1) - 1 if lengths is None else lengths, settings)
    found: list[list[Ended]] = [[] for _ in source]

    sentences = torch.arange(len(source), device=device)  # [B]: rows of `source`
    prefixes = torch.full((len(source), 1, 1), START, device=device)  # [B, K, length + 1]
    scores = torch.zeros(len(source), 1, device=device)  # [B, K]: log probabilities
    best_scores = torch.full((len(source),), -math.inf, device=device)  # [B]: normalised
    finished = torch.zeros_like(sentences)  # [B]: hypotheses that have ended

    for length in range(int(limits.max()) + 1):
        features = [member.advance(prefixes[..., -1]) for member in members]
        scores, parents, tokens, ending = extend(networks, features, scores, beam)

        # A hypothesis may end if that beats the worst one to go on; at the limit, all must.
        at_limit = limits == length
        may_end = ((ending > scores[:, -1:]) | at_limit[:, None]) & (length > 0)
        finished += may_end.sum(dim=1)
        normaliser = (length + 1) ** settings.length_penalty
        ending = (ending / normaliser).where(may_end, -math.inf)
        best_scores = torch.maximum(best_scores, ending.amax(dim=1))
        rows, slots = (ending > -math.inf).nonzero(as_tuple=True)
        ended = sentences[rows], prefixes[rows, slots, 1:], ending[rows, slots]
        for sentence, ids, score in zip(*(part.tolist() for part in ended), strict=True):
            found[sentence].append(Ended(ids, score, score * normaliser))

        is_behind = scores[:, 0] / normaliser <= best_scores
        cannot_win = scores[:, 0] / (limits + 1) ** settings.length_penalty <= best_scores
        going_on = (~(at_limit | cannot_win | (is_behind & (finished >= beam)))).nonzero()[:, 0]
        if not len(going_on):
            break
        prefixes = torch.cat([take_rows(prefixes, parents), tokens[..., None]], dim=-1)
        for member in members:
            member.follow(parents)
        if len(going_on) < len(sentences):
            sentences, limits, prefixes, scores, best_scores, finished = (
                part[going_on]
                for part in (sentences, limits, prefixes, scores, best_scores, finished)
            )
            for member in members:
                member.keep(going_on)
    return [sorted(hypotheses, key=lambda ended: -ended.score) for hypotheses in found]


def output_limits(source_lengths: Tensor, settings: SearchSettings) -> Tensor:
    # The margin keeps a product such as 1.1 * 10 from rounding up past its true value.
    scaled = (source_lengths.double() * settings.length_limit - 1e-9).ceil().long()
    return (scaled + settings.length_slack).clamp_min(1)

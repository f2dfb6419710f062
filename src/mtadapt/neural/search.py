"""Batched beam search over one network or several, averaged in probability.

Shapes: B unfinished sentences, K hypotheses for each.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from mtadapt.config.stages import SearchSettings
from mtadapt.neural.extensions import extend
from mtadapt.neural.network import Memory, Network, take_rows
from mtadapt.text.subwords import PAD, START


class _Member:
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
) -> list[list[int]]:
    """The best translation of each row of `source`, without its END.

    The length limit is a multiple of `lengths`, or else of each row's count of tokens.
    """
    device, beam = source.device, settings.beam_size
    members = [_Member(network, source) for network in networks]
    limits = output_limits((source != PAD).sum(dim=1) - 1 if lengths is None else lengths, settings)
    best = torch.full((len(source), int(limits.max())), PAD, device=device)

    sentences = torch.arange(len(source), device=device)  # [B]: rows of `source` and `best`
    prefixes = torch.full((len(source), 1, 1), START, device=device)  # [B, K, length + 1]
    scores = torch.zeros(len(source), 1, device=device)  # [B, K]: log probabilities
    best_scores = torch.full((len(source),), -math.inf, device=device)  # [B]: normalised
    finished = torch.zeros_like(sentences)  # [B]: hypotheses that have ended

    for length in range(best.shape[1] + 1):
        features = [member.advance(prefixes[..., -1]) for member in members]
        scores, parents, tokens, ending = extend(networks, features, scores, beam)

        # A hypothesis may end if that beats the worst one to go on; at the limit, all must.
        at_limit = limits == length
        may_end = ((ending > scores[:, -1:]) | at_limit[:, None]) & (length > 0)
        finished += may_end.sum(dim=1)
        normaliser = (length + 1) ** settings.length_penalty
        top, which = (ending / normaliser).where(may_end, -math.inf).max(dim=1, keepdim=True)
        is_better = top > best_scores[:, None]
        ended = take_rows(prefixes, which)[:, 0, 1:]
        best[sentences, :length] = ended.where(is_better, best[sentences, :length])
        best_scores = torch.maximum(best_scores, top[:, 0])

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
    return [[token for token in row if token != PAD] for row in best.tolist()]


def output_limits(source_lengths: Tensor, settings: SearchSettings) -> Tensor:
    # The margin keeps a product such as 1.1 * 10 from rounding up past its true value.
    scaled = (source_lengths.double() * settings.length_limit - 1e-9).ceil().long()
    return (scaled + settings.length_slack).clamp_min(1)

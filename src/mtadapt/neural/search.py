"""Batched beam search over one network or several, averaged in probability.

Shapes: B unfinished sentences, K hypotheses for each, V vocabulary.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from mtadapt.config.stages import SearchSettings
from mtadapt.neural.network import VOCABULARY_BLOCK, Memory, Network, State, take_rows
from mtadapt.text.subwords import END, PAD, START


class _Member:
    """One network's view of the search."""

    def __init__(self, network: Network, source: Tensor) -> None:
        self.network = network
        self.memory, self.state = network.encode(source)

    def predict(self, tokens: Tensor) -> Tensor:
        """The probabilities [B, K, V] of the token after `tokens` [B, K]."""
        features, self.state = self.network.advance(tokens, self.state, self.memory)
        logits = self.network.output(features).float()
        return torch.softmax(logits, dim=-1, out=logits)

    def follow(self, parents: Tensor) -> None:
        self.state = State(*(take_rows(part, parents) for part in self.state))

    def keep(self, sentences: Tensor) -> None:
        self.state = State(*(part[sentences] for part in self.state))
        self.memory = Memory(*(part[sentences] for part in self.memory))


@torch.inference_mode()
def beam_search(
    networks: Sequence[Network], source: Tensor, settings: SearchSettings
) -> list[list[int]]:
    """The best translation of each row of `source`, without its END."""
    device, beam = source.device, settings.beam_size
    members = [_Member(network, source) for network in networks]
    limits = output_limits((source != PAD).sum(dim=1) - 1, settings)
    best = torch.full((len(source), int(limits.max())), PAD, device=device)

    sentences = torch.arange(len(source), device=device)  # [B]: rows of `source` and `best`
    prefixes = torch.full((len(source), 1, 1), START, device=device)  # [B, K, length + 1]
    scores = torch.zeros(len(source), 1, device=device)  # [B, K]: log probabilities
    best_scores = torch.full((len(source),), -math.inf, device=device)  # [B]: normalised
    finished = torch.zeros_like(sentences)  # [B]: hypotheses that have ended

    for length in range(best.shape[1] + 1):
        probabilities = members[0].predict(prefixes[..., -1])
        for member in members[1:]:
            probabilities += member.predict(prefixes[..., -1])
        scores = scores - math.log(len(members))
        ending = scores + probabilities[..., END].clamp_min(torch.finfo().tiny).log()
        probabilities[..., : END + 1] = 0
        probabilities[..., networks[0].vocabulary_size :] = 0
        scores, parents, tokens = _best_extensions(scores, probabilities, beam)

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


def _best_extensions(
    scores: Tensor, probabilities: Tensor, beam: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The scores, parents and tokens [B, beam] of the best one-token extensions, best first.

    A top-k over all K x V candidates would cost as much as the softmax. The winners must lie in
    the blocks with the highest maxima, which are cheap to find, so only those are ranked.
    """
    blocks = probabilities.unflatten(-1, (-1, VOCABULARY_BLOCK))  # [B, K, blocks, block size]
    per_parent = blocks.shape[2]
    peaks = (scores[..., None] + blocks.amax(dim=-1).log()).flatten(1)
    chosen = peaks.topk(min(beam, peaks.shape[1])).indices
    candidates = take_rows(blocks.flatten(1, 2), chosen).log()
    candidates += scores.gather(1, chosen // per_parent)[..., None]
    candidates = candidates.flatten(1)
    scores, winners = candidates.topk(min(beam, candidates.shape[1]))
    block = chosen.gather(1, winners // VOCABULARY_BLOCK)
    tokens = block % per_parent * VOCABULARY_BLOCK + winners % VOCABULARY_BLOCK
    return scores, block // per_parent, tokens

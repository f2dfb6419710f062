"""The encoder-decoder. Training and search run the same `step`.

Shapes: B sentences, S source positions, T target positions, K hypotheses (1 in training).
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mtadapt.config.stages import NetworkSettings
from mtadapt.neural.attention import Scorer
from mtadapt.neural.deferred import DeferredProduct
from mtadapt.text.subwords import PAD, START

# The vocabulary is padded to a multiple of this, for matrix kernels and the search's top-k.
VOCABULARY_BLOCK = 64

_SOURCE, _TARGET = 0, 1
_LARGEST_TABLE = 1 << 24

Product = Callable[[Tensor], Tensor]


class Memory(NamedTuple):
    """An encoded source, which all hypotheses of a sentence share."""

    embeddings: Tensor  # [B, S, embedding]
    annotations: Tensor  # [B, S, 2 encoder]
    keys: Tensor  # [B, S, attention]
    padding: Tensor  # [B, 1, S]: minus infinity at padding, else zero


class State(NamedTuple):
    hidden: Tensor  # [B, K, decoder]
    cell: Tensor  # [B, K, decoder]
    context: Tensor  # [B, K, 2 encoder]


class NoisyNorm(nn.LayerNorm):
    """Layer normalisation, then Gaussian noise in training."""

    def __init__(self, size: int, noise: float) -> None:
        super().__init__(size)
        self.noise = noise

    def forward(self, input: Tensor) -> Tensor:
        output = super().forward(input)
        if self.training and self.noise:
            return output.add(torch.randn_like(output), alpha=self.noise)
        return output


class Network(nn.Module):
    def __init__(self, settings: NetworkSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary_size = vocabulary_size
        rows = -(-vocabulary_size // VOCABULARY_BLOCK) * VOCABULARY_BLOCK
        embedding, decoder = settings.embedding_size, settings.decoder_size
        annotation, attention = 2 * settings.encoder_size, settings.attention_size

        def norm(size: int) -> NoisyNorm:
            return NoisyNorm(size, settings.noise)

        def projection(size_in: int, size_out: int) -> nn.Sequential:
            return nn.Sequential(nn.Linear(size_in, size_out), norm(size_out))

        self.output = nn.Linear(embedding, rows)
        nn.init.normal_(self.output.weight, std=embedding**-0.5)
        # Source and target embeddings. Tied, both are the output layer's weights.
        self.embeddings = nn.ParameterList(
            torch.randn(rows, embedding) * embedding**-0.5
            for _ in range(0 if settings.tie_embeddings else 2)
        )
        self.dropout = nn.Dropout(settings.dropout)

        self.source_norm = norm(embedding)
        self.rightward = nn.LSTM(embedding, settings.encoder_size, batch_first=True)
        self.leftward = nn.LSTM(embedding, settings.encoder_size, batch_first=True)
        self.annotation_norm = norm(annotation)
        self.initial_state = projection(annotation, 2 * decoder)

        self.key = nn.Linear(annotation, attention)
        self.query = nn.Linear(decoder, attention, bias=False)
        self.energy = nn.Parameter(torch.randn(attention) * attention**-0.5)

        self.target_norm = norm(embedding)
        self.input_gates = nn.Linear(embedding, 4 * decoder)
        self.recurrent_gates = nn.Linear(decoder + annotation, 4 * decoder, bias=False)
        self.hidden_norm = norm(decoder)

        self.from_hidden = projection(decoder, embedding)
        self.from_context = projection(annotation, embedding)
        self.from_previous = projection(embedding, embedding)
        self.tables: tuple[Tensor, ...] = ()

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """The features [B, T, embedding] from which the output layer predicts `target`."""
        memory, state = self.encode(source)
        input_gates, previous = self._read(F.pad(target[:, :-1], (1, 0), value=START))
        recur, query, attend = (
            DeferredProduct(weight, target.shape[1], len(target), input_gates.dtype)
            for weight in (self.recurrent_gates.weight.T, self.query.weight.T, memory.annotations)
        )
        score = Scorer(memory.keys, self.energy)
        steps = []
        for gates in input_gates.split(1, dim=1):
            state, weights = self._step(gates, state, memory, recur, query, score, attend)
            steps.append((state.hidden, state.context, weights))
        hidden, context, weights = (torch.cat(parts, dim=1) for parts in zip(*steps, strict=True))
        return self._read_out(previous, hidden, context, weights, memory)

    def advance(self, tokens: Tensor, state: State, memory: Memory) -> tuple[Tensor, State]:
        """The features [B, K, embedding] that predict what follows `tokens` [B, K]."""
        input_gates, previous = self._read(tokens)
        state, weights = self._step(
            input_gates,
            state,
            memory,
            recur=self.recurrent_gates,
            query=self.query,
            score=Scorer(memory.keys, self.energy),
            attend=lambda weights: weights @ memory.annotations,
        )
        return self._read_out(previous, state.hidden, state.context, weights, memory), state

    def encode(self, source: Tensor) -> tuple[Memory, State]:
        """Encode `source` [B, S], which is padded on the right."""
        is_token = source != PAD
        lengths = is_token.sum(dim=1, keepdim=True)
        embeddings = self._embed(source, _SOURCE)

        # Mirroring each sentence in place keeps its padding last, so that the fused LSTM
        # kernels, which packed sequences would rule out on a CPU, serve both directions.
        mirror = (lengths - 1 - torch.arange(source.shape[1], device=source.device)) % source.shape[
            1
        ]
        # CUDA's autocast would run these in fp16, whose gradients underflow.
        with torch.autocast("cuda", enabled=False):
            rightward = self.rightward(embeddings)[0]
            leftward = take_rows(self.leftward(take_rows(embeddings, mirror))[0], mirror)
        annotations = self.annotation_norm(torch.cat([rightward, leftward], dim=-1))

        mean = (annotations * is_token[..., None]).sum(dim=1, keepdim=True) / lengths[..., None]
        hidden, cell = _tanh(self.initial_state(mean)).chunk(2, dim=-1)
        keys = self.key(annotations)
        padding = is_token[:, None].to(keys.dtype).log()
        return Memory(embeddings, annotations, keys, padding), State(hidden, cell, mean)

    @torch.no_grad()
    def tabulate(self) -> None:
        """For search: work out once what depends on the previous token alone, if that fits."""
        rows, columns = len(self.output.weight), len(self.input_gates.weight)
        if rows * columns <= _LARGEST_TABLE:
            self.tables = self._read(torch.arange(rows, device=self.energy.device))

    def _read(self, tokens: Tensor) -> tuple[Tensor, ...]:
        """What the previous tokens add to the gates, and to the features."""
        if self.tables:
            return tuple(F.embedding(tokens, table) for table in self.tables)
        previous = self._embed(tokens, _TARGET)
        return self.input_gates(previous), self.from_previous(previous)

    def _embed(self, tokens: Tensor, side: int) -> Tensor:
        table = self.embeddings[side] if self.embeddings else self.output.weight
        norm = (self.source_norm, self.target_norm)[side]
        embeddings: Tensor = self.dropout(norm(F.embedding(tokens, table)))
        return embeddings

    def _step(
        self,
        input_gates: Tensor,
        state: State,
        memory: Memory,
        recur: Product,
        query: Product,
        score: Product,
        attend: Product,
    ) -> tuple[State, Tensor]:
        """One LSTM update, then attention from the new state. Also gives its weights [B, K, S]."""
        gates = input_gates + recur(torch.cat([state.hidden, state.context], dim=-1))
        # tanh(x) = 2 sigmoid(2x) - 1. With the inner factor left to the weights, one sigmoid
        # serves all four gates. So too in the attention, where softmax cancels the constant.
        enter, forget, leave, candidate = gates.sigmoid().chunk(4, dim=-1)
        cell = torch.addcmul(forget * state.cell, enter, 2 * candidate - 1)
        hidden = leave * _tanh(cell)

        weights = torch.add(memory.padding, score(query(hidden)), alpha=4).softmax(dim=-1)
        return State(hidden, cell, attend(weights)), weights

    def _read_out(
        self, previous: Tensor, hidden: Tensor, context: Tensor, weights: Tensor, memory: Memory
    ) -> Tensor:
        total = self.from_hidden(self.hidden_norm(hidden))
        total = total + self.from_context(context) + previous
        if self.settings.lexical_shortcut:
            total = total + weights @ memory.embeddings
        features: Tensor = self.dropout(_tanh(total))
        return features


def _tanh(x: Tensor) -> Tensor:
    # On some CPUs, PyTorch's fp32 tanh takes four times as long as its sigmoid.
    if x.is_cpu and x.dtype == torch.float32:
        return (2 * x).sigmoid_().mul(2).sub_(1)
    return x.tanh()


def take_rows(values: Tensor, indices: Tensor) -> Tensor:
    """`values[b, indices[b, k]]` for values [B, N, size] and indices [B, K]; beats `gather`."""
    starts = torch.arange(len(values), device=values.device)[:, None] * values.shape[1]
    rows = values.flatten(0, 1).index_select(0, (starts + indices).flatten())
    return rows.view(*indices.shape, -1)

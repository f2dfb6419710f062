"""The encoder-decoder. Training and search run the same `step`.

Shapes: B sentences, S source positions, T target positions, K hypotheses (1 in training).
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mtadapt.config.stages import NetworkSettings
from mtadapt.models.neural.attention import scorer
from mtadapt.models.neural.cells import Apply, GruCell, LstmCell, tanh
from mtadapt.models.neural.deferred import DeferredProduct
from mtadapt.models.neural.loss import output_loss
from mtadapt.models.neural.noise import Dropout, NoisyNorm
from mtadapt.models.neural.trainable import Trainable
from mtadapt.text.subwords import PAD, START

# The vocabulary is padded to a multiple of this, for matrix kernels and the search's top-k.
VOCABULARY_BLOCK = 64

_SOURCE, _TARGET = 0, 1
_LARGEST_TABLE = 1 << 24
_CELLS: dict[str, tuple[Callable[..., nn.RNNBase], type[LstmCell | GruCell]]] = {
    "lstm": (nn.LSTM, LstmCell),
    "gru": (nn.GRU, GruCell),
}

Product = Callable[[Tensor], Tensor]


class Memory(NamedTuple):
    """An encoded source, which all hypotheses of a sentence share."""

    embeddings: Tensor  # [B, S, embedding]
    annotations: Tensor  # [B, S, 2 encoder]
    keys: Tensor  # [B, S, attention]
    padding: Tensor  # [B, 1, S]: minus infinity at padding, else zero


# The context [B, K, 2 encoder], then each part [B, K, decoder] of each layer's state.
State = list[Tensor]


class _Previous(NamedTuple):
    """What the previous token adds to the first layer's gates, the features and the query."""

    gates: Tensor
    features: Tensor
    query: Tensor | None = None


class Network(Trainable):
    def __init__(
        self, settings: NetworkSettings, vocabulary_size: int, source_size: int | None = None
    ) -> None:
        """`source_size` is that of the source's vocabulary, if it is not the target's."""
        super().__init__()
        self.settings = settings
        self.vocabulary_size = vocabulary_size
        rows = -(-vocabulary_size // VOCABULARY_BLOCK) * VOCABULARY_BLOCK
        embedding, decoder = settings.embedding_size, settings.decoder_size
        annotation, attention = 2 * settings.encoder_size, settings.attention_size
        layers = settings.decoder_layers

        def norm(size: int) -> NoisyNorm:
            return NoisyNorm(size, settings.noise)

        def projection(size_in: int, size_out: int) -> nn.Sequential:
            return nn.Sequential(nn.Linear(size_in, size_out), norm(size_out))

        self.output = nn.Linear(embedding, rows)
        nn.init.normal_(self.output.weight, std=embedding**-0.5)
        # Source and target embeddings. Those that are missing are the output layer's weights.
        untied = 2 if not settings.tie_embeddings else 1 if source_size else 0
        self.embeddings = nn.ParameterList(
            torch.randn(size, embedding) * embedding**-0.5
            for size in (source_size or rows, rows)[:untied]
        )
        self.dropout = Dropout(settings.dropout)

        encoder, cell = _CELLS[settings.cell]
        self.source_norm = norm(embedding)
        self.rightward = encoder(embedding, settings.encoder_size, batch_first=True)
        self.leftward = encoder(embedding, settings.encoder_size, batch_first=True)
        self.annotation_norm = norm(annotation)
        self.initial_state = projection(annotation, layers * cell.PARTS * decoder)

        self.key = nn.Linear(annotation, attention)
        self.query = nn.Linear(decoder, attention, bias=False)
        if settings.attention_sees_previous:
            self.previous_query = nn.Linear(embedding, attention, bias=False)
        self.energy = nn.Parameter(torch.randn(attention) * attention**-0.5)

        self.target_norm = norm(embedding)
        self.input_gates = nn.Linear(embedding, cell.GATES * decoder)
        self.cells = nn.ModuleList(
            cell(decoder if n else annotation, decoder) for n in range(layers)
        )
        self.upper_biases = nn.ParameterList(
            torch.zeros(cell.GATES * decoder) for _ in range(layers - 1)
        )
        self.hidden_norm = norm(decoder)

        self.from_hidden = projection(decoder, embedding)
        self.from_context = projection(annotation, embedding)
        self.from_previous = projection(embedding, embedding)
        self.tables: _Previous | None = None

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        memory, state = self.encode(source)
        previous = self._read(F.pad(target[:, :-1], (1, 0), value=START))
        shape = target.shape[1], len(target), previous.gates.dtype
        deferred = cache(lambda layer: DeferredProduct(layer.weight.T, *shape))
        score, attend = (
            scorer(memory.keys, self.energy),
            DeferredProduct(memory.annotations, *shape),
        )

        def apply(layer: nn.Module, x: Tensor) -> Tensor:
            return deferred(layer)(x)

        steps = []
        for parts in zip(*(p.split(1, dim=1) for p in previous if p is not None), strict=True):
            state, hidden, weights = self._step(
                _Previous(*parts), state, memory, apply, score, attend
            )
            steps.append((hidden, state[0], weights))
        hidden, context, weights = (torch.cat(parts, dim=1) for parts in zip(*steps, strict=True))
        return self._read_out(previous, hidden, context, weights, memory)

    def loss(self, features: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        weight, bias = self.output.weight, self.output.bias
        return output_loss(features, weight, bias, targets, targets != PAD, smoothing)

    def advance(self, tokens: Tensor, state: State, memory: Memory) -> tuple[Tensor, State]:
        """The features [B, K, embedding] that predict what follows `tokens` [B, K]."""
        previous = self._read(tokens)
        state, hidden, weights = self._step(
            previous,
            state,
            memory,
            apply=lambda layer, x: layer(x),
            score=scorer(memory.keys, self.energy),
            attend=lambda weights: weights @ memory.annotations,
        )
        return self._read_out(previous, hidden, state[0], weights, memory), state

    def encode(self, source: Tensor) -> tuple[Memory, State]:
        """Encode `source` [B, S], which is padded on the right."""
        is_token = source != PAD
        lengths = is_token.sum(dim=1, keepdim=True)
        embeddings = self._embed(source, _SOURCE)

        # Mirroring each sentence in place keeps its padding last, so that the fused LSTM
        # kernels, which packed sequences would rule out on a CPU, serve both directions.
        positions = torch.arange(source.shape[1], device=source.device)
        mirror = (lengths - 1 - positions) % len(positions)
        # CUDA's autocast would run these in fp16, whose gradients underflow.
        with torch.autocast("cuda", enabled=False):
            rightward = self.rightward(embeddings)[0]
            leftward = take_rows(self.leftward(take_rows(embeddings, mirror))[0], mirror)
        annotations = self.annotation_norm(torch.cat([rightward, leftward], dim=-1))

        mean = (annotations * is_token[..., None]).sum(dim=1, keepdim=True) / lengths[..., None]
        parts = tanh(self.initial_state(mean)).split(self.settings.decoder_size, dim=-1)
        keys = self.key(annotations)
        padding = is_token[:, None].to(keys.dtype).log()
        return Memory(embeddings, annotations, keys, padding), [mean, *parts]

    @torch.no_grad()
    def tabulate(self) -> None:
        """For search: work out once what depends on the previous token alone, if that fits."""
        rows, columns = len(self.output.weight), len(self.input_gates.weight)
        if rows * columns <= _LARGEST_TABLE:
            self.tables = self._read(torch.arange(rows, device=self.energy.device))

    def _read(self, tokens: Tensor) -> _Previous:
        if self.tables:
            return _Previous(*(F.embedding(tokens, t) for t in self.tables if t is not None))
        x = self._embed(tokens, _TARGET)
        query = self.previous_query(x) if self.settings.attention_sees_previous else None
        return _Previous(self.input_gates(x), self.from_previous(x), query)

    def _embed(self, tokens: Tensor, side: int) -> Tensor:
        table = self.embeddings[side] if side < len(self.embeddings) else self.output.weight
        norm = (self.source_norm, self.target_norm)[side]
        embeddings: Tensor = self.dropout(norm(F.embedding(tokens, table)))
        return embeddings

    def _step(
        self,
        previous: _Previous,
        state: State,
        memory: Memory,
        apply: Apply,
        score: Product,
        attend: Product,
    ) -> tuple[State, Tensor, Tensor]:
        """Update each layer, then attend. Also gives the top output, and the weights [B, K, S]."""
        x, *old = state
        new: list[Tensor] = []
        size = len(old) // len(self.cells)
        for cell, bias in zip(self.cells, [previous.gates, *self.upper_biases], strict=True):
            parts = cell(x, bias, old[len(new) : len(new) + size], apply)
            x, new = parts[0], new + parts
        query = apply(self.query, x)
        energies = score(query if previous.query is None else query + previous.query)
        weights = (energies + memory.padding).softmax(dim=-1)
        context = attend(weights)
        return [context, *new], x, weights

    def _read_out(
        self, previous: _Previous, hidden: Tensor, context: Tensor, weights: Tensor, memory: Memory
    ) -> Tensor:
        total = self.from_hidden(self.hidden_norm(hidden))
        total = total + self.from_context(context) + previous.features
        if self.settings.lexical_shortcut:
            total = total + weights @ memory.embeddings
        features: Tensor = self.dropout(tanh(total))
        return features


def take_rows(values: Tensor, indices: Tensor) -> Tensor:
    """`values[b, indices[b, k]]` for values [B, N, size] and indices [B, K]; beats `gather`."""
    starts = torch.arange(len(values), device=values.device)[:, None] * values.shape[1]
    rows = values.flatten(0, 1).index_select(0, (starts + indices).flatten())
    return rows.view(*indices.shape, -1)

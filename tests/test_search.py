import itertools
import math
import random
from dataclasses import replace

import pytest
import torch
from conftest import FP32, random_network

from mtadapt.config.stages import SearchSettings
from mtadapt.models.neural.search import beam_search, output_limits
from mtadapt.models.neural.translator import NeuralTranslator
from mtadapt.text.subwords import END, PAD


def best_ids(*arguments):
    return [hypotheses[0].ids for hypotheses in beam_search(*arguments)]


def opinionated_network(vocabulary_size, seed):
    """Random, but with sharp predictions that depend on the input."""
    network = random_network(vocabulary_size, seed, tie_embeddings=False)
    with torch.no_grad():
        network.output.weight.mul_(4)
        network.output.bias[END] = 1
        network.output.bias[vocabulary_size:] = -30
    return network


@torch.no_grad()
def log_probabilities(networks, source, target):
    """[T, V] by teacher forcing, which shares nothing with the search's bookkeeping."""
    probabilities = [n.output(n(source, torch.tensor([target]))).softmax(-1)[0] for n in networks]
    return torch.stack(probabilities).mean(0).log()


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize("penalty", [0, 0.6, 1])
@pytest.mark.parametrize("seed", range(3))
def test_wide_beam_finds_what_exhaustive_search_finds(members, penalty, seed):
    networks = [opinionated_network(6, 10 * seed + member) for member in range(members)]
    source = torch.tensor([[3, 5, 4, 3 + seed, END]])

    def score(tokens):
        target = [*tokens, END]
        total = log_probabilities(networks, source, target)[range(len(target)), target].sum()
        return total / len(target) ** penalty

    candidates = [c for n in range(1, 5) for c in itertools.product(range(3, 6), repeat=n)]
    settings = SearchSettings(
        beam_size=3**5, length_penalty=penalty, length_limit=1, length_slack=0
    )
    assert best_ids(networks, source, settings) == [list(max(candidates, key=score))]


@pytest.mark.parametrize("seed", range(3))
def test_beam_of_one_is_greedy(seed):
    networks = [opinionated_network(300, seed)]
    source = torch.tensor([[7, 200, 31, END]])
    greedy = []
    while len(greedy) < 6:
        scores = log_probabilities(networks, source, [*greedy, END])[-1]
        first = END if greedy else END + 1
        token = first + int(scores[first:300].argmax())
        if token == END:
            break
        greedy.append(token)
    assert best_ids(
        networks, source, SearchSettings(beam_size=1, length_limit=2, length_slack=0)
    ) == [greedy]


@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize("vocabulary_size", [12, 200])
def test_batched_search_equals_one_at_a_time(members, vocabulary_size):
    networks = [opinionated_network(vocabulary_size, seed) for seed in range(members)]
    rows = [[*torch.randint(3, vocabulary_size, (n,)).tolist(), END] for n in (5, 1, 9, 3, 3, 7)]
    batch = torch.tensor([row + [PAD] * (10 - len(row)) for row in rows])
    alone = [best_ids(networks, torch.tensor([row]), SearchSettings())[0] for row in rows]
    assert best_ids(networks, batch, SearchSettings()) == alone
    assert len({len(output) for output in alone}) > 1


@pytest.mark.parametrize("members", [1, 2])
def test_given_translations_score_as_they_do_one_by_one(model, members):
    vocabulary, rng = model.vocabulary.source, random.Random(0)
    networks = [opinionated_network(len(vocabulary), seed) for seed in range(members)]
    translator = NeuralTranslator([replace(model, network=n) for n in networks], hardware=FP32)
    pairs = [
        (
            rng.choice(["my dog", "the big red cat", "sun"]),
            " ".join(rng.choices(["el", "sol"], k=n)),
        )
        for n in rng.choices(range(5), k=40)
    ]

    def alone(source, translation):
        source, target = ([*vocabulary.encode(line), END] for line in (source, translation))
        chances = log_probabilities(networks, torch.tensor([source]), target)
        return float(chances[range(len(target)), target].sum())

    scores = translator.score(*zip(*pairs, strict=True))
    assert scores == pytest.approx([alone(*pair) for pair in pairs], rel=1e-4)
    assert translator.score([], []) == []


def test_model_that_never_ends_stops_at_the_limit():
    network = opinionated_network(20, 0)
    with torch.no_grad():
        network.output.bias[END] = -math.inf
    source = torch.tensor([[5, 6, 7, 8, END], [5, END, PAD, PAD, PAD]])
    for limit, slack, lengths in [(3, 10, [22, 13]), (1.5, 0, [6, 2]), (0.1, 0, [1, 1])]:
        settings = SearchSettings(length_limit=limit, length_slack=slack)
        outputs = best_ids([network], source, settings)
        assert [len(output) for output in outputs] == lengths


def test_limit_is_not_inflated_by_rounding():
    settings = SearchSettings(length_limit=1.1, length_slack=0)
    assert output_limits(torch.tensor([10, 50]), settings).tolist() == [11, 55]

import math
import random
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest

from mtadapt.models.phrase.language_model import BOUNDARY_KEY, advance, estimate, start_state
from mtadapt.models.phrase.words import Sentence, Text
from mtadapt.text.words import keys_of


def babble(count, seed):
    """Sentences in which each word depends on the last, with a long tail of rare words."""
    rng = random.Random(seed)
    sentences = []
    for _ in range(count):
        word, words = 0, []
        for _ in range(rng.randint(1, 9)):
            word = (word * rng.randint(0, 1) + int(rng.paretovariate(0.8))) % 400
            words.append(str(word))
        sentences.append(words)
    return sentences


def text_of(sentences):
    return Text.of(Sentence(words, []) for words in sentences)


def log_probabilities(model, words):
    state = start_state(model)
    for key in [*keys_of(words), BOUNDARY_KEY]:
        value, state = advance(model, state, key)
        yield value


def textbook_model(sentences, order):
    """Chen and Goodman's recursion on dictionaries, sharing nothing with the product."""
    raw = Counter(
        tuple(words[at : at + n])
        for words in (["<s>", *sentence, "</s>"] for sentence in sentences)
        for n in range(1, order + 1)
        for at in range(len(words) - n + 1)
    )
    del raw["<s>",]
    preceded = Counter(ngram[1:] for ngram in raw)
    after = defaultdict(dict)
    for ngram, count in raw.items():
        is_raw = len(ngram) == order or ngram[0] == "<s>"
        after[ngram[:-1]][ngram[-1]] = count if is_raw else preceded[ngram]

    @cache
    def discounts(size):
        n = Counter(c for context in after if len(context) == size for c in after[context].values())
        return [0, *(k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3))]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / (len(after[()]) + 1)
        if not (counts := after.get(context)):
            return lower
        count, taken = counts.get(word, 0), discounts(len(context))
        freed = sum(taken[min(c, 3)] for c in counts.values())
        return (count - taken[min(count, 3)] + freed * lower) / sum(counts.values())

    return probability


@pytest.mark.parametrize("size", [1, 3, 2000])
def test_probabilities_sum_to_one(size):
    text = text_of(babble(size, 0))
    model, words = estimate(text), keys_of([*text.vocabulary, "unknown"])
    state = start_state(model)
    for key in text.keys()[1:40]:
        assert sum(math.exp(advance(model, state, word)[0]) for word in words) == pytest.approx(1)
        state = advance(model, state, key)[1]


@pytest.mark.parametrize("order", [2, 5])
def test_probabilities_are_the_textbook_ones(order):
    train = babble(3000, 0)
    model, probability = estimate(text_of(train), order), textbook_model(train, order)
    for sentence in [*babble(30, 1), *train[:5], ["1", "unknown", "2"]]:
        words = ["<s>", *sentence, "</s>"]
        expected = [
            probability(tuple(words[max(0, at - order + 1) : at]), words[at])
            for at in range(1, len(words))
        ]
        np.testing.assert_allclose(list(log_probabilities(model, sentence)), np.log(expected), 1e-4)

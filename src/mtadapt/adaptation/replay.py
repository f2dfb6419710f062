"""General pairs to train on again: some to teach the domain's words, some against forgetting."""

import heapq
import random
from collections import defaultdict
from collections.abc import Collection, Iterable

from mtadapt.corpus.lines import Bitext, Pair, read_pairs
from mtadapt.text.words import words_of


def covering_pairs(
    general: Iterable[Pair], vocabulary: Collection[str], per_word: int
) -> list[Pair]:
    """For each word of `vocabulary`, the shortest pairs that have it on the target side."""
    shortest: dict[str, list[tuple[int, Pair]]] = defaultdict(list)
    for pair in general:
        entry = (-len(pair[1]), pair)
        for word in set(words_of(pair[1])):
            if word in vocabulary:
                heap = shortest[word]
                (heapq.heappush if len(heap) < per_word else heapq.heappushpop)(heap, entry)
    return sorted({pair for heap in shortest.values() for _, pair in heap})


def random_pairs(general: Bitext, target_bytes: float, rng: random.Random) -> list[Pair]:
    """About `target_bytes` of the corpus, or all of it if it is smaller."""
    share = target_bytes / general.target.stat().st_size
    return [pair for pair in read_pairs(general) if rng.random() < share]

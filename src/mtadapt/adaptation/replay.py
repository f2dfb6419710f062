"""General pairs to train on again: some to teach the domain's words, some against forgetting."""

import heapq
import random
from collections import defaultdict
from collections.abc import Mapping

from mtadapt.base.lines import Bitext, Pair, read_pairs
from mtadapt.text.words import words_of


def covering_pairs(general: Bitext, side: int, wanted: Mapping[str, int]) -> list[Pair]:
    """For each word, as many as are `wanted` of the shortest pairs that have it on `side`."""
    shortest: dict[str, list[tuple[int, Pair]]] = defaultdict(list)
    for pair in read_pairs(general):
        entry = (-len(pair[side]), pair)
        for word in set(words_of(pair[side])):
            if count := wanted.get(word):
                heap = shortest[word]
                (heapq.heappush if len(heap) < count else heapq.heappushpop)(heap, entry)
    return sorted({pair for heap in shortest.values() for _, pair in heap})


def random_pairs(general: Bitext, target_bytes: float) -> list[Pair]:
    """About `target_bytes` of the corpus, or all of it if it is smaller."""
    rng, share = random.Random(0), target_bytes / general.target.stat().st_size
    return [pair for pair in read_pairs(general) if rng.random() < share]

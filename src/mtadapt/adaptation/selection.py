"""Find a domain's kind of text in a mixed pool."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.adaptation.centroid import Centroid
from mtadapt.adaptation.ngrams import Classifier, MooreLewis
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.base.parallel import map_blocks
from mtadapt.config.stages import Selector
from mtadapt.corpus.fingerprints import fingerprint_lines
from mtadapt.corpus.sieve import Sieve, lowest, write_counts

# Higher is nearer to the domain, and a score of zero or more accepts the line.
Scorer = Callable[[list[str]], NDArray[np.float32]]

_LINES_TO_LEARN_FROM = 200_000
_SELF_TRAINING_ROUNDS = 3


def _random_scores(lines: list[str]) -> NDArray[np.float32]:
    return fingerprint_lines(lines).astype(np.float32)


# Each learns a scorer from the domain's guide text and some of the pool.
SCORERS: dict[Selector, Callable[[Sequence[str], Sequence[str]], Scorer]] = {
    "centroid": Centroid,
    "classifier": Classifier,
    "moore-lewis": MooreLewis,
    "random": lambda guide, pool: _random_scores,
}


def select(
    *,
    name: str,
    pool: Path,
    guide: Path,
    held_out: list[Path],
    method: Selector,
    max_lines: int,
    selection: Path,
    counts: Path,
    is_guide_translated: bool = False,
    keeps_small_pool: bool = False,
    adds_guide: bool = False,
) -> None:
    """With `keeps_small_pool`, a pool within the cap is taken whole: it may all be in-domain."""
    sieve = Sieve.of(name, [pool])
    sieve.drop_held_out(held_out)
    if sieve.kept.sum() > (max_lines if keeps_small_pool else 0):
        guide_lines = list(read_lines(guide))
        scores = score_pool(sieve, guide_lines, method, is_guide_translated)
        sieve.drop("not like the domain", scores < 0)
        sieve.drop("over the cap", ~lowest(-scores, max_lines, among=sieve.kept))
    sieve.write([selection])
    if adds_guide:
        write_lines(selection, dict.fromkeys([*read_lines(selection), *read_lines(guide)]))
    write_counts(counts, [sieve])


def score_pool(
    pool: Sieve, guide: list[str], method: Selector, is_guide_translated: bool = False
) -> NDArray[np.float32]:
    """Lines that are already dropped do not teach the scorer either."""
    learn = SCORERS[method]
    if is_guide_translated and method == "classifier":
        learn = partial(Classifier, self_training=_SELF_TRAINING_ROUNDS)
    stride = 1 + int(pool.kept.sum()) // _LINES_TO_LEARN_FROM
    scorer = learn(guide, list(islice(pool.lines(0), 0, None, stride)))
    return np.concatenate(list(map_blocks(scorer, pool.sides[0])))

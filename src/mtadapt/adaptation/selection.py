"""The paper's selection: pool lines as near to a domain's centroid as its own farthest line."""

from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.adaptation.vectors import SentenceVectors, unit_length
from mtadapt.config.stages import SelectionSettings
from mtadapt.corpus.fingerprints import fingerprint_files
from mtadapt.corpus.lines import read_lines
from mtadapt.corpus.parallel import map_blocks
from mtadapt.corpus.sieve import Sieve, lowest, write_counts
from mtadapt.corpus.splits import HELD_OUT
from mtadapt.errors import InputError

_LINES_TO_LEARN_FROM = 200_000


def select(
    *,
    pool: Path,
    guide: Path,
    held_out: list[Path],
    settings: SelectionSettings,
    selection: Path,
    counts: Path,
) -> None:
    sieve = Sieve.of("selection", [pool])
    sieve.drop_matches(HELD_OUT, fingerprint_files(held_out))
    cosines, radius = centroid_cosines(pool, len(sieve.kept), guide)
    sieve.drop("outside the radius", cosines < radius)
    sieve.drop("over the cap", ~lowest(-cosines, settings.max_lines, among=sieve.kept))
    sieve.write([selection])
    write_counts(counts, [sieve])


def centroid_cosines(pool: Path, pool_lines: int, guide: Path) -> tuple[NDArray[np.float32], float]:
    """Each pool line's cosine to the guide's centroid, and the lowest of the guide's own."""
    stride = -(-pool_lines // _LINES_TO_LEARN_FROM)
    vectors = SentenceVectors(list(islice(read_lines(pool), 0, None, stride)))
    domain = vectors.embed(list(read_lines(guide)))
    domain = domain[domain.any(axis=1)]
    if not len(domain):
        raise InputError(f"No word of {guide} occurs in the pool; are they in the same language?")
    centroid = unit_length(domain.mean(axis=0))
    cosines = np.concatenate(list(map_blocks(partial(vectors.cosines, centroid), [pool])))
    return cosines, float((domain @ centroid).min())

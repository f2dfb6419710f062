"""The corrections that the workflow trains on."""

import logging
from itertools import chain
from pathlib import Path

from mtadapt.base.lines import Bitext, normalise, read_lines, write_lines, write_pairs
from mtadapt.corpus.sieve import Sieve
from mtadapt.models.memory.corrections import Corrections

log = logging.getLogger(__name__)


def add_corrections(
    *, domain_folder: Path, memory: Bitext, held_out: list[Path], pairs: Bitext
) -> None:
    """The memory, less the pairs that were corrected, and then the corrections.

    Those that would give away `held_out` text are left out, so that no score is flattered.
    """
    latest = Corrections(domain_folder).latest
    write_pairs(pairs, [(entry.source, normalise(entry.target)) for entry in latest])
    sieve = Sieve.of("corrections", pairs)
    sieve.drop_held_out(held_out)
    log.info("Training on %s corrections (%s)", f"{sieve.kept.sum():,}", sieve.summary())
    sides = [list(sieve.lines(side)) for side in (0, 1)]
    corrected = set(sides[0])
    for stored, added, output in zip(memory, sides, pairs, strict=True):
        rows = zip(read_lines(memory.source), read_lines(stored), strict=True)
        write_lines(output, chain((line for key, line in rows if key not in corrected), added))

"""Turn a selection and its machine translation into pairs that are safe to train on."""

from pathlib import Path

from mtadapt.base.lines import Bitext
from mtadapt.corpus.sieve import Sieve, write_counts


def pair_up(
    *, source: Path, shards: list[Path], held_out: list[Path], pairs: Bitext, counts: Path
) -> None:
    """A new source line may translate into a test reference, so the pairs are checked again."""
    sieve = Sieve("synthetic", [[source], shards])
    sieve.drop_empty()
    sieve.drop_held_out(held_out)
    sieve.write(pairs)
    write_counts(counts, [sieve])

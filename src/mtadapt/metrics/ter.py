"""sacreBLEU's TER, with its trial shifts measured by a compiled edit distance."""

from collections.abc import Iterator
from contextlib import contextmanager

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import lib_ter

_Original = lib_ter.BeamEditDistance


class _QuickEditDistance(_Original):
    def __call__(self, words_hyp: list[str]) -> "_Result":  # type: ignore[override]
        return _Result(self, words_hyp)


class _Result:
    """A (distance, trace) pair. sacreBLEU unpacks it for the trace, but for a trial shift only
    reads `[0]`, which then costs next to nothing."""

    def __init__(self, owner: _Original, words: list[str]) -> None:
        self.owner = owner
        self.words = words

    def __iter__(self) -> Iterator[int | str]:
        return iter(_Original.__call__(self.owner, self.words))

    def __getitem__(self, index: int) -> int | str:
        reference = self.owner._words_ref
        distance = Levenshtein.distance(self.words, reference)
        # sacreBLEU searches a band around the diagonal. This is how far a best path can stray.
        straying = (distance + abs(len(self.words) - len(reference))) / 2 + 1
        return distance if index == 0 and straying < lib_ter._BEAM_WIDTH else list(self)[index]


@contextmanager
def quick_ter() -> Iterator[None]:
    """Within this, sacreBLEU's TER is faster, and its results are the same."""
    lib_ter.BeamEditDistance = _QuickEditDistance  # type: ignore[misc]
    try:
        yield
    finally:
        lib_ter.BeamEditDistance = _Original  # type: ignore[misc]

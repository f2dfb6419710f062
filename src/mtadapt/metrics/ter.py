"""TER: the edits that turn a line into its reference, where moving a phrase is one edit.

The search for moves is greedy. Its limits and tie-breaks are those of Tercom as sacreBLEU has
them, so the scores are sacreBLEU's.
"""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mtadapt.metrics.metric import Counts, Metric
from mtadapt.text.words import Keys, keys_of

_LONGEST_PHRASE, _FARTHEST_MATCH, _MOST_TRIALS = 10, 50, 1000
_BAND = 25  # Edit distance looks this far to each side of the diagonal.
_UNREACHED = 1 << 30

Table = NDArray[np.int32]  # Edit distances, by [words of the line, words of the reference].


class Ter(Metric[Keys]):
    """Counts are the fewest edits to any reference, and the references' mean length."""

    def __init__(self, tokenise: Callable[[str], str], signature: str) -> None:
        self.tokenise, self.signature = tokenise, signature

    def prepare(self, line: str) -> Keys:
        return keys_of(self.tokenise(line.rstrip()).split())

    def prepare_reference(self, line: str) -> Keys:
        """sacreBLEU tokenises references twice, which can split more in Chinese and Japanese."""
        return self.prepare(self.tokenise(line.rstrip()))

    def count(self, line: Keys, references: Sequence[Keys]) -> Counts:
        edits = min(_edits(line, reference) for reference in references)
        return [edits, fmean(map(len, references))]

    def score(self, sums: Counts) -> float:
        edits, length = sums
        return 100 * (edits / length if length else min(edits, 1))


@njit(cache=True, nogil=True)
def _edits(words: Keys, reference: Keys) -> int:
    table = np.full((len(words) + 1, len(reference) + 1), _UNREACHED, np.int32)
    for column in range(len(reference) + 1):
        table[0, column] = column
    moves = trials = 0
    while True:
        distance = _fill(table, words, reference, 0)
        gain, moved, trials = _best_move(table, words, reference, trials)
        if gain <= 0 or trials >= _MOST_TRIALS:
            return moves + distance
        words, moves = moved, moves + 1


@njit(cache=True, nogil=True)
def _fill(table: Table, words: Keys, reference: Keys, known: int) -> int:
    """The edit distance, given a table that is right for the first `known` words."""
    slope = len(reference) / max(1, len(words))
    band = int(np.ceil(slope / 2 + _BAND)) if slope / 2 > _BAND else _BAND
    for row in range(known + 1, len(words) + 1):
        diagonal = int(row * slope)
        end = len(reference) + 1 if row == len(words) else min(len(reference) + 1, diagonal + band)
        table[row, 0] = table[row - 1, 0] + 1 if diagonal <= band else _UNREACHED
        for column in range(max(1, diagonal - band), end):
            table[row, column] = min(
                table[row - 1, column - 1] + (words[row - 1] != reference[column - 1]),
                table[row - 1, column] + 1,
                table[row, column - 1] + 1,
            )
    return int(table[-1, -1])


@njit(cache=True, nogil=True)
def _align(
    table: Table, words: Keys, reference: Keys
) -> tuple[NDArray[np.intp], NDArray[np.bool_], NDArray[np.bool_]]:
    """How many words go with each start of the reference, and which of both sides are matched."""
    places = np.zeros(len(reference) + 1, np.intp)
    is_right, is_found = np.zeros(len(words), np.bool_), np.zeros(len(reference), np.bool_)
    row, column = len(words), len(reference)
    while column:
        places[column] = row
        is_same = row > 0 and words[row - 1] == reference[column - 1]
        if row and table[row, column] == table[row - 1, column - 1] + (not is_same):
            row, column = row - 1, column - 1
            is_right[row] = is_found[column] = is_same
        elif row and table[row, column] == table[row - 1, column] + 1:
            row -= 1
        else:
            column -= 1
    return places, is_right, is_found


@njit(cache=True, nogil=True)
def _best_move(table: Table, words: Keys, reference: Keys, trials: int) -> tuple[int, Keys, int]:
    """The edits that it saves, the words after it, and the count of trials so far."""
    places, is_right, is_found = _align(table, words, reference)
    best_rank, best = (0, 0, 0, 0), words
    scratch, stale = table.copy(), len(words)  # Its rows after `stale` belong to an earlier trial.
    for start in range(len(words)):
        first, last = max(0, start - _FARTHEST_MATCH), start + _FARTHEST_MATCH
        for match in range(first, min(len(reference), last + 1)):
            longest = min(_LONGEST_PHRASE, len(words) - start, len(reference) - match)
            for length in range(1, longest + 1):
                end = start + length
                if words[end - 1] != reference[match + length - 1]:
                    break
                is_settled = is_right[start:end].all() or is_found[match : match + length].all()
                if is_settled or start < places[match + 1] <= end:
                    continue
                for column in range(match, match + length + 1):
                    place = places[column]
                    if column > match and place == places[column - 1]:
                        continue
                    moved, unchanged = _move(words, start, end, place), min(start, place)
                    distance = _fill(scratch, moved, reference, min(stale, unchanged))
                    stale, trials = unchanged, trials + 1
                    rank = (table[-1, -1] - distance, length, -start, -place)
                    if rank > best_rank:
                        best_rank, best = rank, moved
                if trials >= _MOST_TRIALS:
                    return 0, words, trials
    return best_rank[0], best, trials


@njit(cache=True, nogil=True)
def _move(words: Keys, start: int, end: int, place: int) -> Keys:
    """With the phrase from `start` to `end` put before the word at `place`."""
    rest = np.concatenate((words[:start], words[end:]))
    at = place - (end - start) if place > end else place
    return np.concatenate((rest[:at], words[start:end], rest[at:]))

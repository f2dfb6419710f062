"""Catch text that is not in the language that the config says, before anything trains on it."""

from collections import Counter
from collections.abc import Sequence

import py3langid

from mtadapt.base.errors import InputError
from mtadapt.text.languages import base_of

_CHUNKS, _CHUNK_CHARACTERS = 20, 400
_FEWEST_CHUNKS = 3


def check_language(lines: Sequence[str], expected: str, other: str, name: object) -> None:
    """Refuse only on clear evidence: nearly all of the text is surely in one other language."""
    text = " ".join(lines)
    stride = max(_CHUNK_CHARACTERS, len(text) // _CHUNKS)
    starts = range(0, len(text) - _CHUNK_CHARACTERS, stride)
    if len(starts) < _FEWEST_CHUNKS:
        return
    language, votes = base_of(expected), Counter[str]()
    for start in starts:
        chunk = text[start : start + _CHUNK_CHARACTERS].lower()
        ranking = [code for code, _ in py3langid.rank(chunk)]
        # Close relatives may come first, but the other language of the pair may not.
        is_doubtful = language not in ranking[: 1 if ranking[0] == base_of(other) else 3]
        if language in ranking and is_doubtful and ranking[0] != "zxx":
            votes[ranking[0]] += 1
    for found, count in votes.most_common(1):
        if count >= 0.9 * len(starts):
            hint = "are the sides swapped?" if found == base_of(other) else "is it the right file?"
            raise InputError(
                f"The `{expected}` text of {name} reads as `{found}`; {hint} "
                "If it is right, set `cleaning.check_languages` to false."
            )

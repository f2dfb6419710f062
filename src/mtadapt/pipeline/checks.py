"""Find out before any training whether the scores at the end of it can be made."""

from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.metrics.catalogue import make_metrics
from mtadapt.metrics.comparison import MAX_WORDS
from mtadapt.metrics.diagnosis import word_counts


def check_scored(*, texts: list[Path], language: str, synonyms: Path | None, passed: Path) -> None:
    make_metrics(language, synonyms=synonyms)
    for path in texts:
        lines = list(read_lines(path))
        if lines and (words := word_counts(lines)).max() > MAX_WORDS:
            raise InputError(
                f"A line of the {path.parent.name} set of `{path.parent.parent.name}` has "
                f"{words.max():,} words, but scoring takes at most {MAX_WORDS:,}. Split or remove "
                f"it; it begins: {lines[words.argmax()][:60]}"
            )
    write_lines(passed, [])

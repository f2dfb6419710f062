"""How many of each system's lines are faulty, and how many needed a fallback."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

import pandas as pd

from mtadapt.config.corpora import Languages
from mtadapt.metrics.metric import Lines
from mtadapt.text.faults import Fault, faults_of
from mtadapt.text.translation import FALLBACKS, Translation


def count_faults(source: Lines, texts: Mapping[str, Lines], languages: Languages) -> pd.DataFrame:
    """A row for each text, and a column for each fault."""
    faults = cache(lambda line, translation: faults_of(line, translation, languages))
    counts = {
        name: Counter(fault for pair in zip(source, lines, strict=True) for fault in faults(*pair))
        for name, lines in texts.items()
    }
    return _table(counts, list(map(str, Fault)))


def count_fallbacks(details: Mapping[str, Sequence[Translation]]) -> pd.DataFrame:
    counts = {name: Counter(line.fallback for line in lines) for name, lines in details.items()}
    return _table(counts, list(filter(None, FALLBACKS)))


def _table(counts: Mapping[str, Counter[str]], columns: list[str]) -> pd.DataFrame:
    rows = [[row[column] for column in columns] for row in counts.values()]
    return pd.DataFrame(rows, list(counts), columns)

"""How many of each system's lines are faulty, and how many needed a fallback."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd

from mtadapt.base.lines import Pair, in_blocks
from mtadapt.base.parallel import map_in_processes
from mtadapt.config.corpora import Languages
from mtadapt.metrics.metric import Lines
from mtadapt.text.faults import Fault, faults_of
from mtadapt.text.translation import FALLBACKS, Translation

_BLOCK_PAIRS = 250


def count_faults(source: Lines, texts: Mapping[str, Lines], languages: Languages) -> pd.DataFrame:
    """A row for each text, and a column for each fault."""
    # Systems often agree, so each distinct pair is judged once.
    pairs = sorted({pair for lines in texts.values() for pair in zip(source, lines, strict=True)})
    judged = map_in_processes(partial(_judge, languages), list(in_blocks(pairs, _BLOCK_PAIRS)))
    faults = dict(zip(pairs, chain.from_iterable(judged), strict=True))
    counts = {
        name: Counter(fault for pair in zip(source, lines, strict=True) for fault in faults[pair])
        for name, lines in texts.items()
    }
    return _table(counts, list(map(str, Fault)))


def count_fallbacks(details: Mapping[str, Sequence[Translation]]) -> pd.DataFrame:
    counts = {name: Counter(line.fallback for line in lines) for name, lines in details.items()}
    return _table(counts, list(filter(None, FALLBACKS)))


def _judge(languages: Languages, pairs: list[Pair]) -> list[list[Fault]]:
    return [faults_of(*pair, languages) for pair in pairs]


def _table(counts: Mapping[str, Counter[Any]], columns: list[str]) -> pd.DataFrame:
    rows = [[row[column] for column in columns] for row in counts.values()]
    return pd.DataFrame(rows, list(counts), columns)

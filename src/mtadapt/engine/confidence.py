"""How good a translation probably is, from 0 to 100, as a regression on its signals."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from mtadapt.base.errors import InputError
from mtadapt.models.folder import reading_model
from mtadapt.text.translation import Translation

FILE = "confidence.json"
FORMAT_VERSION = 1

_RIDGE = 50  # As many lines' worth of evidence that a signal means nothing.


class Term(NamedTuple):
    mean: float  # Which a line that lacks the signal is taken to have.
    weight: float


# Fitted to the quick start's models, on the dev sets of three domains.
_BUILT_IN = {
    "mean_log_probability": Term(-0.81, 33),
    "phrase_score": Term(-0.61, 44),
    "phrases": Term(0.68, -10),
    "agreement": Term(0.78, 7),
    "log_probability_per_character": Term(-0.49, 4),
    "log_words": Term(1.92, -11),
    "log_characters": Term(3.8, 12),
    "one_word": Term(0.02, 6),
    "likeness": Term(0.56, 22),
    "shortness": Term(0.04, -37),
    "longness": Term(0.09, 10),
    "copied_words": Term(0.14, -7),
    "unknown_words": Term(0.24, -23),
    "carried_over": Term(0.03, 39),
    "repeated": Term(0.02, -5),
}


class Calibration(NamedTuple):
    """The expected sentence chrF: `mean`, plus a term for each signal."""

    mean: float = 50
    terms: Mapping[str, Term] = _BUILT_IN

    @classmethod
    def fit(cls, translations: Sequence[Translation], quality: Sequence[float]) -> Self:
        """`quality` is each translation's sentence chrF, from 0 to 100."""
        rows = [row for row, translation in enumerate(translations) if translation.signals]
        if not rows:
            return cls()
        signals = [translations[row].signals for row in rows]
        names = sorted({name for line in signals for name in line})
        values = np.array([[line.get(name, np.nan) for name in names] for line in signals])
        means, scales = np.nanmean(values, axis=0), np.nanstd(values, axis=0).clip(min=1e-6)
        inputs, wanted = np.nan_to_num((values - means) / scales), np.array(quality)[rows]
        gram = inputs.T @ inputs + _RIDGE * np.eye(len(names))
        weights = np.linalg.solve(gram, inputs.T @ (wanted - wanted.mean())) / scales
        terms = map(Term, means.tolist(), weights.tolist())
        return cls(float(wanted.mean()), dict(zip(names, terms, strict=True)))

    def apply(self, translation: Translation) -> Translation:
        """One without signals, which no model made, keeps its confidence."""
        if not translation.signals:
            return translation
        expected = self.mean + sum(
            term.weight * (value - term.mean)
            for name, value in translation.signals.items()
            if (term := self.terms.get(name))
        )
        # The share that came from a memory is right, and no dev set has any to learn that from.
        expected += translation.signals.get("remembered", 0) * (100 - expected)
        return translation._replace(confidence=round(min(max(expected, 0), 100)))

    def save(self, folder: Path) -> None:
        terms = {name: term._asdict() for name, term in self.terms.items()}
        stored = {"format_version": FORMAT_VERSION, "mean": self.mean, "terms": terms}
        (folder / FILE).write_text(json.dumps(stored, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The built-in one, if the folder has none."""
        if not (folder / FILE).exists():
            return cls()
        with reading_model(folder):
            stored = json.loads((folder / FILE).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(f"{folder / FILE} is from a later release of mtadapt; upgrade.")
            terms = {name: Term(t["mean"], t["weight"]) for name, t in stored["terms"].items()}
            return cls(stored["mean"], terms)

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


# Fitted to neural, phrase-based and combined models, on the dev sets of two shop domains.
_BUILT_IN = {
    # From a network.
    "mean_log_probability": Term(-0.55, 39),
    # From phrases.
    "phrases": Term(0.56, -6.8),
    "table_score": Term(-2.49, 1.3),
    "domain_model": Term(-4.56, 4.8),
    "usual_words": Term(0.74, 27),
    # From both, when they are combined.
    "log_probability_per_character": Term(-0.25, 0.5),
    "probability": Term(0.06, 26),
    "agreement": Term(0.87, 14),
    "agreement_with_phrases": Term(0.91, 2.7),
    "wide_consensus": Term(0.94, 20),
    # From the text.
    "brevity": Term(0.18, 28),
    "carried_over": Term(0.04, 30),
    "copied_words": Term(0.09, -22),
    "is_in_capitals": Term(0, 19),
    "likeness": Term(0.51, 24),
    "log_words": Term(1.7, 4.4),
    "repeated": Term(0.01, -2.7),
    "shortness": Term(0.02, -45),
    "unknown_words": Term(0.07, -20),
    "word_length": Term(5.26, 0.8),
}


class Calibration(NamedTuple):
    """The expected sentence chrF: `mean`, plus a term for each signal."""

    mean: float = 63.6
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

"""Word alignment: Thot's eflomal model in both directions, joined by grow-diag-final-and."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from thot.alignment import (
    EflomalAlignmentModel,
    SymmetrizationHeuristic,
    SymmetrizedAlignmentModel,
)

from mtadapt.models.phrase.words import Text

_STEM = 5  # Forms of a word pool their evidence under their first letters.
_SWEEPS = (3, 3, 6)  # Of Model 1, the HMM, and the HMM with fertility.


def align(source: Text, target: Text) -> NDArray[np.intp]:
    """Links [link, side] between positions in the texts. Boundaries are linked too."""
    sides = _stems(source), _stems(target)
    directions = _train(*sides), _train(*sides[::-1])
    model = SymmetrizedAlignmentModel(*directions)
    model.heuristic = SymmetrizationHeuristic.GROW_DIAG_FINAL_AND
    boundaries = np.stack([source.boundaries(), target.boundaries()], axis=1)
    links = [
        np.argwhere(model.get_training_alignment(row)[1].to_numpy()) + start
        for row, start in enumerate(boundaries[:-1] + 1)
    ]
    return np.concatenate([boundaries, *links])


def _stems(text: Text) -> list[list[str]]:
    ids: dict[str, str] = {}
    stems = [ids.setdefault(w.lower().strip()[:_STEM], str(len(ids))) for w in text.vocabulary]
    words = np.array(stems, object)[text.ids].tolist()
    return [words[start + 1 : end] for start, end in pairwise(text.boundaries())]


def _train(source: list[list[str]], target: list[list[str]]) -> EflomalAlignmentModel:
    model = EflomalAlignmentModel()
    model.deterministic = model.emit_training_alignments = True
    model.auto_iterations = False
    model.num_samplers = 1
    model.set_iterations(*_SWEEPS)
    for pair in zip(source, target, strict=True):
        model.add_sentence_pair(*pair)
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()
    return model

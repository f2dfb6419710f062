"""Choose the model to ship. Only the dev set has a say."""

import logging
from pathlib import Path

from mtadapt.base.lines import read_lines, write_lines
from mtadapt.config.stages import SearchSettings
from mtadapt.metrics.catalogue import bleu_scores
from mtadapt.models.folder import copy_model

log = logging.getLogger(__name__)


def ship(
    *,
    models: list[Path],
    searches: dict[str, SearchSettings],
    translations: list[Path],
    reference: Path,
    language: str,
    model: Path,
    choice: Path,
) -> None:
    """Store the system with the best dev BLEU, with its search settings. Ties go to the first."""
    systems = list(searches)
    outputs = [list(read_lines(path)) for path in translations]
    scores = bleu_scores(outputs, list(read_lines(reference)), language)
    best = scores.index(max(scores))
    log.info("Shipping %s, with a dev BLEU of %.2f", systems[best], scores[best])
    copy_model(models[best], model, search=searches[systems[best]].model_dump())
    write_lines(choice, [systems[best]])

"""Choose the system to ship, and make its folder complete. The test set has no say."""

import logging
from itertools import chain
from pathlib import Path
from statistics import fmean

from mtadapt.base.lines import Bitext, read_lines, read_pairs, write_lines
from mtadapt.config.stages import SearchSettings
from mtadapt.engine.confidence import Calibration
from mtadapt.engine.corpora import read_details
from mtadapt.metrics.catalogue import corpus_scores, make_metrics, sentence_scores
from mtadapt.models.folder import copy_model
from mtadapt.models.memory.corrections import Corrections
from mtadapt.models.memory.memory import Memory

log = logging.getLogger(__name__)

# About what tuning on the dev set gains there and nowhere else, as cross-validation shows.
_FLATTERY = {"bleu": 1.0, "chrf": 0.7}


def ship(
    *,
    models: list[Path],
    searches: dict[str, SearchSettings | None],
    tuned: list[str],
    language: str,
    model: Path,
    choice: Path,
    details: list[Path] | None = None,
    reference: Path | None = None,
    memory: Bitext | None = None,
    set_aside: Bitext | None = None,
) -> None:
    """`searches` names the candidates, in the order of their `models` and of their `details` on
    the dev set. `tuned` are those whose weights were fitted to it. Ties go to the first.

    `set_aside` holds the pairs that were cut from the `memory` to be scored. `model` lies in
    the domain's folder, whose corrections it takes along.
    """
    folders = dict(zip(searches, models, strict=True))
    best, calibration = next(iter(folders)), None
    if details and reference:
        expected, metrics = list(read_lines(reference)), make_metrics(language)
        translations = dict(zip(folders, map(read_details, details), strict=True))
        texts = {name: [line.text for line in lines] for name, lines in translations.items()}
        merits = {}
        for name, lines in texts.items():
            merits[name] = fmean(
                corpus_scores(metrics[key], [lines], expected)[0] - flattery * (name in tuned)
                for key, flattery in _FLATTERY.items()
            )
            log.info("%s: %.2f, the mean of BLEU and chrF on the dev set", name, merits[name])
        best = max(merits, key=merits.__getitem__)
        quality = sentence_scores(metrics["chrf"], texts[best], expected)
        calibration = Calibration.fit(translations[best], quality)

    log.info("Shipping %s", best)
    search = searches[best]
    copy_model(folders[best], model, **({"search": search.model_dump()} if search else {}))
    if calibration:
        calibration.save(model)
    if memory:  # Even an empty one: a system's own holds corrections, which could not be undone.
        pairs = chain.from_iterable(map(read_pairs, filter(None, [memory, set_aside])))
        # Close matches would change the translations of a system that was scored without them.
        would_change = best in tuned and not len(Memory.load(model))
        Memory.of(filter(all, pairs), has_close_matches=not would_change).save(model)
    Corrections(model.parent).copy_to(model)
    write_lines(choice, [best])

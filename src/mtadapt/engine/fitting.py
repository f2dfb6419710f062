"""Translations that keep to a file's limit on their length."""

import copy
from collections.abc import Sequence

from mtadapt.engine.engine import Engine
from mtadapt.formats.inline import without_tags
from mtadapt.models.interface import Hypothesis, Translator
from mtadapt.text.translation import Translation

_CANDIDATES = 16


def fitted(engine: Engine, text: str, translation: Translation, limit: int | None) -> Translation:
    """A shorter one if the model has one that is as sound. Text is never cut."""
    if limit is None or (excess := _length(translation) - limit) <= 0:
        return translation
    (brief := copy.copy(engine)).model = _Shorter(engine.model, excess)
    (other,) = brief.messages([text])
    if _length(other) <= limit and set(other.warnings) <= set(translation.warnings):
        return other
    return translation._replace(warnings=(*translation.warnings, f"over {limit} characters"))


def _length(translation: Translation) -> int:
    return len(without_tags(translation.text))


class _Shorter(Translator):
    """Puts first the hypotheses that are shorter than the best by enough."""

    def __init__(self, model: Translator, excess: int) -> None:
        self.model, self.languages, self.excess = model, model.languages, excess

    def propose(self, sentences: Sequence[str], count: int) -> list[list[Hypothesis]]:
        return [
            sorted(found, key=lambda h: len(h.text) > len(found[0].text) - self.excess)[:count]
            for found in self.model.propose(sentences, max(count, _CANDIDATES))
        ]

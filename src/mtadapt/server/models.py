"""The models that are served, by language pair."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from babel import Locale
from babel.core import get_global

from mtadapt.adaptation.learner import Learner
from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.formats.codes import matches
from mtadapt.server.batches import Batcher
from mtadapt.text.languages import base_of, parts_of
from mtadapt.text.translation import Translation

log = logging.getLogger(__name__)

MOST_TEXTS, MOST_CHARACTERS = 1000, 100_000  # In one request.
_SECONDS_TO_CATCH_UP = 1  # After that, the model answers as it is until it has caught up.


class Model:
    def __init__(self, folder: Path) -> None:
        self.learner = Learner(folder)
        self._batcher = Batcher(self._translate_batch)
        self._learning = ThreadPoolExecutor(1, "learning")

    @property
    def languages(self) -> Languages:
        return self.learner.engine.languages

    async def translate(self, texts: Sequence[str]) -> list[Translation]:
        check_size(texts)
        return await self._batcher.translate(texts)

    async def learn(self, source: str, target: str) -> None:
        check_size([source, target])
        await asyncio.wrap_future(self._learning.submit(self.learner.learn, [(source, target)]))

    def _translate_batch(self, texts: list[str]) -> list[Translation]:
        if self.learner.is_behind:
            wait([self._learning.submit(self._catch_up)], _SECONDS_TO_CATCH_UP)
        return self.learner.engine.messages(texts)

    def _catch_up(self) -> None:
        try:
            self.learner.catch_up()
        except (InputError, OSError) as error:
            log.error("Serving %s as it was. %s", self.learner.folder, error)


class Models:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._models = list(map(Model, folders))
        pairs = [tuple(map(_standard, model.languages.codes)) for model in self]
        for folder, pair in zip(folders, pairs, strict=True):
            if pairs.count(pair) > 1:
                raise InputError(
                    f"{folder} is one of two models from `{pair[0]}` into `{pair[1]}`; serve "
                    "them on different ports."
                )

    def __iter__(self) -> Iterator[Model]:
        return iter(self._models)

    def fitting(self, source: str | None, target: str) -> list[Model]:
        """The closest first. `es-MX` and `spa` both fit a model for `es`. None fits any source."""
        asked = source and _standard(source), _standard(target)
        closeness = {}
        for model in self:
            sides = list(zip(asked, map(_standard, model.languages.codes), strict=True))
            if all(code is None or matches(code, own) for code, own in sides):
                closeness[model] = sum(code == own for code, own in sides)
        return sorted(closeness, key=lambda model: -closeness[model])

    def find(self, source: str | None, target: str) -> Model:
        if found := self.fitting(source, target):
            return found[0]
        served = ", ".join(" into ".join(model.languages.codes) for model in self)
        raise InputError(f"That language pair is not supported; this server translates {served}.")


def check_size(texts: Sequence[str]) -> None:
    if len(texts) > MOST_TEXTS or sum(map(len, texts)) > MOST_CHARACTERS:
        raise InputError(
            f"A request may hold up to {MOST_TEXTS:,} texts and {MOST_CHARACTERS:,} characters."
        )


def name_of(code: str) -> str:
    """In English, such as `Portuguese (BR)`."""
    name, rest = Locale("en").languages.get(base_of(_standard(code)), code), code[3:].lstrip("-_")
    return f"{name} ({rest})" if len(parts_of(code)) > 1 and name != code else name


def _standard(code: str) -> str:
    """memoQ and Apertium use codes of three letters."""
    language, *rest = parts_of(code)
    return "-".join([*parts_of(get_global("language_aliases").get(language, language)), *rest])

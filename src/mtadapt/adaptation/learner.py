"""An engine that keeps up with its model's corrections, whoever makes them."""

import gc
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair
from mtadapt.engine.engine import load_translator
from mtadapt.models.folder import SETTINGS
from mtadapt.models.memory.corrections import Corrections, stamp_of
from mtadapt.text.faults import has_same_syntax


class Learner:
    """Any thread may call it, and `engine` goes on translating meanwhile."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).absolute()
        self._corrections = Corrections(self.folder)
        self._turn = Lock()
        self._load()

    @property
    def is_behind(self) -> bool:
        """Whether `catch_up` has anything to do that is not being done."""
        return not self._turn.locked() and (self._corrections.is_behind or self._needs_loading)

    def learn(self, pairs: Sequence[Pair]) -> None:
        """The pairs are on disk, and in use, when this returns."""
        if not all(has_same_syntax(*pair, self.engine.languages) for pair in pairs):
            raise InputError("A correction must keep the placeholders and tags of its source.")
        with self._turn:
            self._corrections.learn(pairs)
            self._teach()

    def catch_up(self) -> None:
        """With what other processes have learned or undone, and with a rebuilt model."""
        with self._turn:
            self._corrections.refresh()
            self._teach()
            if self._needs_loading:
                self._load()
                gc.collect()  # The old model is held by cycles.

    @property
    def _needs_loading(self) -> bool:
        return stamp_of(self.folder / SETTINGS) not in (None, self._loaded)

    def _load(self) -> None:
        self._loaded = stamp_of(self.folder / SETTINGS)
        engine = load_translator(self.folder, corrections=False)
        for pair in self._corrections.pairs:
            engine.memory.add(*pair)
        engine.translate(["Ready for work."])  # The first call is slow.
        self.engine, self._taught = engine, list(self._corrections.entries)

    def _teach(self) -> None:
        entries = self._corrections.entries
        if entries[: len(self._taught)] != self._taught:  # Someone has edited the log.
            self._loaded, self._taught = None, []
        for entry in entries[len(self._taught) :]:
            if entry.action == "learn":
                self.engine.memory.add(*entry.pair)
            else:
                self._loaded = None  # A model cannot unlearn, so it is loaded afresh.
            self._taught.append(entry)

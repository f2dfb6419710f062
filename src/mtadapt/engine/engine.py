"""Lines in and lines out, with any kind of model."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from threading import Lock

from mtadapt.base.lines import in_blocks
from mtadapt.config.stages import SearchSettings
from mtadapt.engine.confidence import Calibration
from mtadapt.engine.layout import LETTER, Layout, Part, render, sentences_in
from mtadapt.engine.names import Names
from mtadapt.engine.rounds import translate_sentences
from mtadapt.engine.signals import signals_of
from mtadapt.engine.terms import Terms
from mtadapt.models.interface import Translator
from mtadapt.models.kinds import Opening, open_translator
from mtadapt.models.memory.corrections import Corrections
from mtadapt.models.memory.memory import Memory
from mtadapt.text.faults import Fault, faults_of, has_same_syntax
from mtadapt.text.marked import Marked
from mtadapt.text.spans import Kind
from mtadapt.text.translation import FALLBACKS, Translation
from mtadapt.text.typography import visible

# Enough lines for batches of like length, and few enough to keep memory flat.
BLOCK_LINES = 5000

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_UNFAITHFUL = {
    Fault.FIGURE_LOST,
    Fault.FIGURE_INVENTED,
    Fault.PLACEHOLDER_LOST,
    Fault.PLACEHOLDER_INVENTED,
}


def load_translator(
    *folders: Path | str,
    glossary: Mapping[str, str] | None = None,
    keep: Iterable[str] = (),
    search: SearchSettings | None = None,
    beam_size: int | None = None,
    corrections: bool = True,
) -> "Engine":
    """Several folders make an ensemble. `keep` lists terms that are never translated.

    Without `corrections`, the model is as it was trained, which is how it must be scored.
    """
    paths = list(map(Path, folders))
    memory = Memory.load(paths[0])
    for pair in Corrections(paths[0]).pairs if corrections else ():
        memory.add(*pair)
    model = open_translator(Opening(paths, search, beam_size, memory))
    return Engine(model, glossary, keep, memory, Calibration.load(paths[0]))


class Engine:
    """Several threads may call one engine. They take turns at the model."""

    def __init__(
        self,
        model: Translator,
        glossary: Mapping[str, str] | None = None,
        keep: Iterable[str] = (),
        memory: Memory | None = None,
        calibration: Calibration | None = None,
    ) -> None:
        self.model, self.languages = model, model.languages
        self.memory = Memory.of([]) if memory is None else memory
        self.calibration = calibration or Calibration()
        self._names = Names(model)
        terms = Terms(glossary or {}, keep, self.languages, self._names.is_word)
        self._layout = Layout(self.languages, terms, self._names.is_word)
        self._turn = Lock()

    def translate(self, lines: Sequence[str]) -> list[str]:
        """One translation for each line, in order. An empty line stays empty."""
        return [translation.text for translation in self.details(lines)]

    def stream(self, lines: Iterable[str], block_lines: int = BLOCK_LINES) -> Iterator[str]:
        """Reads `block_lines` ahead, so memory stays flat."""
        return chain.from_iterable(map(self.translate, in_blocks(lines, block_lines)))

    def details(self, lines: Sequence[str]) -> list[Translation]:
        """As `translate`, with each line's confidence, origin and warnings."""
        lines = [_LINE_BREAK.sub(" ", line.rstrip("\r\n")) for line in lines]
        return self.messages([line if line.strip() else "" for line in lines])

    def messages(self, texts: Sequence[str]) -> list[Translation]:
        """As `details`, for texts whose line breaks are kept."""
        with self._turn:
            self._names.is_word.cache_clear()  # A correction may have taught the model a word.
            done = {text: self._without_model(text) for text in texts}
            layouts = {text: self._layout.of(visible(text)) for text in done if not done[text]}
            sentences = dict.fromkeys(chain.from_iterable(map(sentences_in, layouts.values())))
            made = {s: found for s in sentences if (found := self._remembered(s.source))}
            new = [sentence for sentence in sentences if sentence not in made]
            made |= translate_sentences(new, self.model, self._names)
            return [done[text] or self._assembled(text, layouts[text], made) for text in texts]

    def _without_model(self, text: str) -> Translation | None:
        return self._remembered(text) or (None if LETTER.search(text) else Translation(text, 100))

    def _remembered(self, text: str) -> Translation | None:
        if not len(self.memory) or not text.strip():
            return None
        stored = self.memory.exact(text) or self.memory.exact(visible(text)) or ""
        if "\n" not in text.strip():
            stored = _LINE_BREAK.sub(" ", stored)
        elif "\n" not in stored.strip():
            return None  # Its lines may still be found one by one.
        if not (stored and has_same_syntax(text, stored, self.languages)):
            return None
        before, _, after = text.partition(text.strip())
        return Translation(before + stored.strip() + after, 100, "memory")

    def _assembled(
        self, text: str, layout: Part, made: Mapping[Marked, Translation]
    ) -> Translation:
        sentences = {sentence: made[sentence] for sentence in sentences_in(layout)}
        source = visible(text)
        line = render(layout, {sentence: found.text for sentence, found in sentences.items()})
        faults = faults_of(source, line, self.languages)
        fallback = max(
            (found.fallback for found in sentences.values()), key=FALLBACKS.index, default=""
        )
        origins = {found.origin for found in sentences.values()}
        is_users_wording = "memory" in origins or any(Kind.TERM in s.text for s in sentences)
        if _UNFAITHFUL.intersection(faults) and not (
            is_users_wording and has_same_syntax(source, line, self.languages)
        ):
            # Sentences that are sound by themselves have run together into new syntax.
            line, faults, fallback = source, [Fault.UNTRANSLATED], "copied"
        warnings = tuple(map(str, faults))
        if fallback == "pieces":
            warnings += ("translated in pieces",)
        if origins == {"memory"}:
            return Translation(line, 100, "memory", warnings)
        if fallback == "copied":
            return Translation(line, 0, "machine", warnings, fallback)
        if not sentences:
            return Translation(line, 100, "machine", warnings)
        signals = signals_of(sentences, faults, self._names.is_word)
        return self.calibration.apply(Translation(line, 0, "machine", warnings, fallback, signals))

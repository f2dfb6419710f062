"""Lines in and lines out, with any kind of model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

from mtadapt.base.lines import normalise
from mtadapt.config.stages import SearchSettings
from mtadapt.engine.protection import as_it_stands, piece_by_piece, with_numbers
from mtadapt.engine.segments import BLOCK_LINES, translate_in_blocks, translate_in_parts
from mtadapt.models.interface import Translator
from mtadapt.models.kinds import Opening, open_translator
from mtadapt.text.spans import SpanFinder
from mtadapt.text.translation import Translation


def load_translator(
    *folders: Path | str,
    glossary: Mapping[str, str] | None = None,
    keep: Iterable[str] = (),
    search: SearchSettings | None = None,
    beam_size: int | None = None,
) -> "Engine":
    """Several folders make an ensemble."""
    model = open_translator(Opening(list(map(Path, folders)), search, beam_size))
    return Engine(model, {term: term for term in keep} | dict(glossary or {}))


class Engine:
    def __init__(self, model: Translator, glossary: Mapping[str, str] | None = None) -> None:
        self.model, self.languages = model, model.languages
        self.finder = SpanFinder(glossary or {}, cache(model.knows))

    def details(self, lines: Sequence[str]) -> list[Translation]:
        return list(map(Translation, self.translate(lines)))

    def translate(self, lines: Sequence[str]) -> list[str]:
        """One translation for each line, in order. An empty line stays empty."""
        lines = list(map(normalise, lines))
        left = {row: self.finder.find(line) for row, line in enumerate(lines)}
        done = [""] * len(lines)
        for make in (as_it_stands, with_numbers, piece_by_piece):
            attempts = {row: make(lines[row], spans) for row, spans in left.items()}
            wanted = [text for texts, _ in attempts.values() for text in texts]
            outputs = iter(translate_in_parts(wanted, self.model.translate))
            for row, (texts, assemble) in attempts.items():
                if (line := assemble(list(islice(outputs, len(texts))))) is not None:
                    done[row] = normalise(line)
                    del left[row]
            if not left:
                break
        return done

    def stream(self, lines: Iterable[str], block_lines: int = BLOCK_LINES) -> Iterator[str]:
        """Reads `block_lines` ahead, so memory stays flat."""
        return chain.from_iterable(translate_in_blocks(self, lines, block_lines))

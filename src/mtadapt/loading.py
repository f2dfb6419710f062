"""From model folders of any kind to a translator, and to a translated file."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from mtadapt.config.stages import SearchSettings
from mtadapt.corpus.lines import count_lines, create, in_blocks, read_lines, write_lines
from mtadapt.errors import InputError
from mtadapt.jobs.files import atomically
from mtadapt.progress import Progress
from mtadapt.protection import ProtectedTranslator
from mtadapt.storage import kind_of
from mtadapt.translation import BLOCK_LINES, Translator


def load_translator(
    *folders: Path | str,
    glossary: Mapping[str, str] | None = None,
    search: SearchSettings | None = None,
    beam_size: int | None = None,
) -> ProtectedTranslator:
    """Several folders make an ensemble. Each kind's libraries are imported only for it."""
    kinds = [kind_of(Path(folder)) for folder in folders]
    if kinds == ["phrase"]:
        from mtadapt.phrase.model import PhraseModel
        from mtadapt.phrase.translator import BEAM_SIZE, PhraseTranslator

        phrase = PhraseTranslator(PhraseModel.load(Path(folders[0])), beam_size or BEAM_SIZE)
        # It passes unknown words through by itself.
        return ProtectedTranslator(phrase, phrase.model.languages, glossary or {}, lambda _: True)
    if set(kinds) == {"neural"}:
        from mtadapt.neural.translator import NeuralTranslator

        neural = NeuralTranslator.load(*folders, search=search)
        if beam_size:
            neural.search = neural.search.model_copy(update={"beam_size": beam_size})
        knows = neural.vocabulary.source.knows
        return ProtectedTranslator(neural, neural.languages, glossary or {}, knows)
    raise InputError(f"Only networks make an ensemble, but these models are: {', '.join(kinds)}.")


def translate_file(
    *,
    models: list[Path],
    source: Path,
    search: SearchSettings | None,
    translation: Path,
    shard: tuple[int, int] = (0, 1),
    scratch: Path | None = None,
) -> None:
    """`shard` says which of how many equal parts of `source` to translate."""
    total = count_lines(source)
    start, stop = (total * index // shard[1] for index in (shard[0], shard[0] + 1))
    lines = islice(read_lines(source), start, stop)
    translator = load_translator(*models, search=search)
    write_translation(translator, lines, stop - start, translation, scratch)


def write_translation(
    translator: Translator, lines: Iterable[str], count: int, output: Path, scratch: Path | None
) -> None:
    """Each block is also kept in `scratch`, where a later run finds it."""
    progress = Progress("lines", count)
    with create(output) as file:
        for index, block in enumerate(in_blocks(lines, BLOCK_LINES)):
            kept = scratch and scratch / f"block-{index}.txt"
            if kept and kept.exists():
                translations = list(read_lines(kept))
            else:
                translations = translator.translate(block)
                if kept:
                    with atomically(kept) as partial:
                        write_lines(partial, translations)
            file.writelines(f"{line}\n" for line in translations)
            progress.advance(len(block))

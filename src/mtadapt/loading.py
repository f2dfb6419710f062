"""From model folders of any kind to a translator, and to a translated file."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from mtadapt.config.stages import SearchSettings
from mtadapt.corpus.lines import count_lines, create, in_blocks, read_lines, write_lines
from mtadapt.errors import InputError
from mtadapt.jobs.files import atomically
from mtadapt.progress import Progress
from mtadapt.protection import ProtectedTranslator
from mtadapt.storage import settings_of
from mtadapt.translation import BLOCK_LINES, Translator

if TYPE_CHECKING:
    from mtadapt.neural.model import Model
    from mtadapt.neural.translator import NeuralTranslator
    from mtadapt.pretrained.model import PretrainedModel
    from mtadapt.pretrained.translator import PretrainedTranslator


def load_translator(
    *folders: Path | str,
    glossary: Mapping[str, str] | None = None,
    search: SearchSettings | None = None,
    beam_size: int | None = None,
) -> ProtectedTranslator:
    """Several folders make an ensemble. Each kind's libraries are imported only for it."""
    kinds = [settings_of(Path(folder))["kind"] for folder in folders]
    if kinds == ["phrase"]:
        from mtadapt.phrase.model import PhraseModel
        from mtadapt.phrase.translator import BEAM_SIZE, PhraseTranslator

        phrase = PhraseTranslator(PhraseModel.load(Path(folders[0])), beam_size or BEAM_SIZE)
        # It passes unknown words through by itself.
        return ProtectedTranslator(phrase, phrase.model.languages, glossary or {}, lambda _: True)
    network = _load_network(list(map(Path, folders)), kinds, search)
    if beam_size:
        network.search = network.search.model_copy(update={"beam_size": beam_size})
    knows = cache(network.vocabulary.source.knows)
    return ProtectedTranslator(network, network.languages, glossary or {}, knows)


def _load_network(
    folders: list[Path], kinds: list[str], search: SearchSettings | None
) -> "NeuralTranslator | PretrainedTranslator":
    if kinds == ["pretrained"]:
        from mtadapt.pretrained.translator import PretrainedTranslator

        return PretrainedTranslator(folders[0], search)
    if set(kinds) == {"neural"}:
        from mtadapt.neural.translator import NeuralTranslator

        return NeuralTranslator.load(*folders, search=search)
    raise InputError(f"Only `neural` models make an ensemble, but these are: {', '.join(kinds)}.")


def load_trainable(folder: Path) -> "Model | PretrainedModel":
    if settings_of(folder)["kind"] == "pretrained":
        from mtadapt.pretrained.model import PretrainedModel

        return PretrainedModel.load(folder)
    from mtadapt.neural.model import Model

    return Model.load(folder)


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

"""Translate a file of the pipeline, so that a killed job loses little."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from mtadapt.base.files import atomically
from mtadapt.base.lines import count_lines, create, in_blocks, read_lines, write_lines
from mtadapt.base.progress import Progress
from mtadapt.config.stages import SearchSettings
from mtadapt.engine.engine import Engine, load_translator
from mtadapt.engine.segments import BLOCK_LINES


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
    translator: Engine, lines: Iterable[str], count: int, output: Path, scratch: Path | None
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

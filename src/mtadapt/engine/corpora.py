"""Translate a file of the pipeline, so that a killed job loses little."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from threading import Event, Thread

from mtadapt.base.files import atomically
from mtadapt.base.lines import count_lines, create, in_blocks, read_lines, write_lines
from mtadapt.base.progress import SECONDS_BETWEEN_LINES, Progress
from mtadapt.config.stages import SearchSettings
from mtadapt.engine.engine import BLOCK_LINES, Engine, load_translator
from mtadapt.text.translation import Translation

log = logging.getLogger(__name__)


def translate_file(
    *,
    models: list[Path],
    source: Path,
    search: SearchSettings | None,
    translation: Path,
    details: Path | None = None,
    shard: tuple[int, int] = (0, 1),
    scratch: Path | None = None,
) -> None:
    """`shard` says which of how many equal parts of `source` to translate."""
    total = count_lines(source)
    start, stop = (total * index // shard[1] for index in (shard[0], shard[0] + 1))
    lines = islice(read_lines(source), start, stop)
    translator = load_translator(*models, search=search, corrections=False)
    write_translation(translator, lines, stop - start, translation, scratch, details)


def write_translation(
    translator: Engine,
    lines: Iterable[str],
    count: int,
    output: Path,
    scratch: Path | None,
    details: Path | None = None,
) -> None:
    """Each block is also kept in `scratch`, where a later run finds it."""
    progress, fallbacks = Progress("lines", count), Counter[str]()
    with ExitStack() as stack:
        file = stack.enter_context(create(output))
        details_file = details and stack.enter_context(create(details))
        for index, block in enumerate(in_blocks(lines, BLOCK_LINES)):
            kept = scratch and scratch / f"block-{index}.jsonl"
            if kept and kept.exists():
                translations = read_details(kept)
            else:
                with _heartbeat(
                    f"lines {progress.done + 1:,} to {progress.done + len(block):,} of {count:,}"
                ):
                    translations = translator.details(block)
                if kept:
                    with atomically(kept) as partial:
                        write_lines(partial, map(_as_json, translations))
            file.writelines(f"{translation.text}\n" for translation in translations)
            if details_file:
                details_file.writelines(f"{_as_json(line)}\n" for line in translations)
            fallbacks.update(translation.fallback or "none" for translation in translations)
            progress.advance(len(block))
    log.info("Fallbacks: %s", ", ".join(f"{name} {n:,}" for name, n in fallbacks.most_common()))


def read_details(path: Path) -> list[Translation]:
    stored = map(json.loads, read_lines(path))
    return [Translation(**fields | {"warnings": tuple(fields["warnings"])}) for fields in stored]


@contextmanager
def _heartbeat(work: str) -> Iterator[None]:
    """Smaller blocks would show progress too, but a translation can depend on its batch."""
    finished = Event()

    def beat() -> None:
        seconds = 0.0
        while not finished.wait(SECONDS_BETWEEN_LINES):
            seconds += SECONDS_BETWEEN_LINES
            log.info("Translating %s, for %.0f s so far", work, seconds)

    Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _as_json(translation: Translation) -> str:
    return json.dumps(translation._asdict(), ensure_ascii=False)

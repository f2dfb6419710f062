"""Gather the parts of a corpus, wherever they are, into plain aligned files."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mtadapt.base.errors import InputError
from mtadapt.base.lines import create, in_blocks, normalise, normalise_but_no_break_spaces
from mtadapt.base.parallel import map_in_processes
from mtadapt.base.progress import Progress
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import AlignedFiles, File, Named, Part, Wheel, files_of
from mtadapt.corpus.identification import check_language
from mtadapt.formats.files import read_aligned, read_bilingual, read_side
from mtadapt.formats.gettext import read_wheel
from mtadapt.text.languages import base_of

log = logging.getLogger(__name__)

_LINES_TO_IDENTIFY = 5000
_BLOCK_LINES, _BLOCKS_IN_MEMORY = 2000, 256


def fetch(
    parts: list[Part],
    files: list[Path],
    languages: Languages,
    sides: list[Path],
    is_target_text: bool = False,
    check_languages: bool = True,
    is_memory: bool = False,
) -> None:
    """Write `parts` to two `sides`, or to one, which takes their source or target text.

    `files` says where each file that `parts` names lies on disk, in the same order. The target
    side of a memory keeps its no-break spaces, as it will be returned for exact matches.
    """
    names = [name for part in parts for name in files_of(part)]
    paths = dict(zip(names, files, strict=True))
    wanted = [0, 1] if len(sides) == 2 else [int(is_target_text)]
    progress = Progress("lines")
    with ExitStack() as stack:
        outputs = {
            side: stack.enter_context(create(path))
            for side, path in zip(wanted, sides, strict=True)
        }
        for part in parts:
            rows = read_part(part, paths, languages, wanted, as_written=is_memory)
            if is_memory:
                rows = ((normalise(s), normalise_but_no_break_spaces(t)) for s, t in rows)
            head = list(islice(rows, _LINES_TO_IDENTIFY))
            for side in wanted if check_languages else ():
                expected, other = languages.codes[side], languages.codes[1 - side]
                check_language([row[side] for row in head], expected, other, files_of(part)[-side])
            tokenised = [side for side in wanted if getattr(files_of(part)[-side], "detokenise", 0)]
            for row in _detokenised(chain(head, rows), tokenised, languages):
                for side, output in outputs.items():
                    output.write(f"{row[side]}\n")
                progress.advance()
    log.info("%s lines", f"{progress.done:,}")


def _detokenised(
    rows: Iterable[Sequence[str]], sides: list[int], languages: Languages
) -> Iterator[Sequence[str]]:
    if not sides:
        yield from rows
        return
    codes = {side: base_of(languages.codes[side]) for side in sides}
    for many in in_blocks(in_blocks(rows, _BLOCK_LINES), _BLOCKS_IN_MEMORY):
        yield from chain.from_iterable(map_in_processes(partial(_detokenise, codes), many))


def _detokenise(codes: dict[int, str], rows: list[Sequence[str]]) -> list[list[str]]:
    from sacremoses import MosesDetokenizer  # It takes a second.

    joins = {side: MosesDetokenizer(code).detokenize for side, code in codes.items()}
    return [
        [joins[side](line.split()) if side in joins else line for side, line in enumerate(row)]
        for row in rows
    ]


def read_part(
    part: Part,
    paths: Mapping[Any, Path],
    languages: Languages,
    wanted: list[int],
    as_written: bool = False,
) -> Iterator[tuple[str, str]]:
    """Its pairs. `paths` locates its files. With one side `wanted`, both hold that side's text."""
    match part:
        case Wheel():
            if not languages.source.lower().startswith("en"):
                raise InputError(f"{part.wheel} can only serve English as `languages.source`.")
            return read_wheel(paths[part], languages.target)
        case AlignedFiles():
            sides = [(file, paths[file]) for file in (part.source, part.target)]
            return read_aligned(sides, languages, as_written)
        case Named():
            files = (File(path=str(part), member=side) for side in ("source", "target"))
            return read_aligned([(file, paths[part]) for file in files], languages, as_written)
        case File() if len(wanted) == 2:
            return read_bilingual(part, paths[part], languages, as_written)
        case File():
            return ((line, line) for line in read_side(part, paths[part], languages, wanted[0]))

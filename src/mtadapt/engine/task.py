"""What `mtadapt translate` does with standard input, a file or a folder."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from mtadapt.base.errors import InputError
from mtadapt.base.files import taking_turns
from mtadapt.base.lines import in_blocks
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.engine.engine import BLOCK_LINES, Engine, load_translator
from mtadapt.engine.fill import Draft, as_json_lines, fill_file, record_of
from mtadapt.formats.codes import OtherLanguageError
from mtadapt.formats.document import AlreadyTranslatedError
from mtadapt.formats.files import read_bilingual, read_side, read_text
from mtadapt.formats.filling import is_document, is_structured
from mtadapt.formats.folders import files_to_fill
from mtadapt.formats.review_lists import review_list_of
from mtadapt.formats.streams import plain_lines, writing
from mtadapt.models.folder import SETTINGS, settings_of

_MOST_NAMES_SHOWN = 10
_START_OF_DETAILS = b'{"translation": "'


def models_and_input(paths: list[Path]) -> tuple[list[Path], Path | None]:
    """The last of several paths is what to translate, unless it is a model too."""
    *models, last = paths
    # A folder of strings may have a `settings.json` as well.
    is_model = (last / SETTINGS).is_file() and b'"format_version"' in (last / SETTINGS).read_bytes()
    if is_model or not models:
        return paths, None
    if not last.exists():
        raise InputError(f"There is no file or folder {last}.")
    return models, last


@dataclass(frozen=True)
class Task:
    models: list[Path]
    options: File  # The encoding and the columns of whatever is read.
    output: Path | None = None  # Or else standard output.
    glossary: Path | None = None
    keep: Path | None = None
    beam_size: int | None = None
    wants_details: bool = False
    is_line_by_line: bool = False

    def run(self, path: Path | None) -> Iterator[str]:
        """Translates `path`, or else standard input, and gives news of each file as it is done."""
        if path and path.is_dir():
            yield from self._fill_folder(path)
        elif self.output and self.output.exists() and not self.output.is_file():
            raise InputError(f"{self.output} is not an ordinary file, so it cannot be replaced.")
        elif path and is_document(path):
            yield self._fill(path)
        else:
            self._translate_lines(path)

    @cached_property
    def engine(self) -> Engine:
        glossary = None
        if terms := self.glossary:
            languages = Languages(**settings_of(self.models[0])["languages"])
            glossary = dict(read_bilingual(File(path=str(terms)), terms, languages))
        keep = list(filter(None, read_text(self.keep))) if self.keep else []
        return load_translator(*self.models, glossary=glossary, keep=keep, beam_size=self.beam_size)

    def _file(self, path: Path) -> File:
        return self.options.model_copy(update={"path": str(path)})

    def _fill(self, path: Path) -> str:
        if self.output:
            draft = fill_file(self.engine, self._file(path), self.output)
        else:
            draft = Draft(self.engine, self._file(path), path.read_bytes())
            if not self.wants_details:
                sys.stdout.buffer.write(draft.render())
        return f"Filled in {self._report(draft, path, self.output)}."

    def _fill_folder(self, folder: Path) -> Iterator[str]:
        if not self.output or self.output.is_file():
            raise InputError(
                f"{folder} is a folder but no model; to translate it, name an output folder "
                "with `-o`."
            )
        plan = files_to_fill(folder, self.output, self.engine.languages)
        chosen = {path: output for path, output in plan.items() if output}
        failures = 0
        for number, (path, output) in enumerate(chosen.items(), start=1):
            try:
                draft = fill_file(self.engine, self._file(path), output, only_if_gaps=True)
                outcome = f"{output}: {self._report(draft, path, output)}."
            except (AlreadyTranslatedError, OtherLanguageError) as error:
                outcome = str(error)
            except (InputError, OSError) as error:
                outcome, failures = f"Failed: {error}", failures + 1
            yield f"[{number}/{len(chosen)}] {outcome}"
        if left_out := [str(path.relative_to(folder)) for path in plan if path not in chosen]:
            yield f"Left out, as of other kinds or languages: {_some_of(left_out)}."
        if failures:
            raise InputError(f"{failures:,} of the {len(chosen):,} files could not be translated.")
        if not chosen:
            source = self.engine.languages.source
            raise InputError(f"{folder} has no file to translate from `{source}`.")

    def _report(self, draft: Draft, path: Path, output: Path | None) -> str:
        """Prints any details, and gives a summary."""
        if self.wants_details:
            records = ({"file": str(path)} | record for record in draft.records())
            sys.stdout.buffer.write(as_json_lines(records))
        count = len(draft.gaps)
        summary = f"{count:,} {'translation' if count == 1 else 'translations'} to review"
        if warned := sum(bool(translation.warnings) for translation in draft.translations):
            summary += f", {warned:,} with warnings"
        if count and not draft.carries_marks and output:
            summary += f", listed in {review_list_of(output).name}"
        elif count and not (draft.carries_marks or self.wants_details):
            summary += "; this format cannot mark them, so use `-o` to get a list of them"
        return summary

    def _translate_lines(self, path: Path | None) -> None:
        if path:
            lines = read_side(self._file(path), path, as_written=True)
        else:
            lines = plain_lines(sys.stdin.buffer, "standard input", self.options.encoding)
        if not self.output:
            is_interactive = self.is_line_by_line or (not path and sys.stdin.isatty())
            self._write(lines, sys.stdout.buffer, 1 if is_interactive else BLOCK_LINES)
            return
        self._check_takes_lines(self.output, path)
        output = self.output.resolve()
        with taking_turns(output), writing(output) as stream:
            if not self._write(lines, stream) and output.exists() and output.stat().st_size:
                raise InputError(
                    f"There was nothing to translate, so {output.name} is left as it is."
                )

    def _check_takes_lines(self, output: Path, source: Path | None) -> None:
        if is_structured(output.name) and not (self.wants_details and _takes_details(output)):
            raise InputError(
                f"Lines of text would not make a valid {output.name}; to fill in a file, name it "
                "after the model."
            )
        with suppress(OSError):  # The output may be new, and standard input need not be a file.
            read = source.stat() if source else os.fstat(sys.stdin.fileno())
            if os.path.samestat(read, output.stat()):
                raise InputError(f"{output} is the source, so its translation needs another name.")

    def _write(self, lines: Iterable[str], stream: IO[bytes], at_once: int = BLOCK_LINES) -> bool:
        """Whether there was any text."""
        engine, has_text = self.engine, False
        for block in in_blocks(lines, at_once):
            if self.wants_details:
                stream.write(as_json_lines(map(record_of, engine.details(block))))
            else:
                stream.write("".join(f"{text}\n" for text in engine.translate(block)).encode())
            stream.flush()
            has_text = has_text or any(map(str.strip, block))
        return has_text


def _takes_details(path: Path) -> bool:
    """Not a file of strings or a corpus, which are JSON too."""
    start = path.read_bytes()[: len(_START_OF_DETAILS)] if path.exists() else b""
    return _START_OF_DETAILS.startswith(start) and path.suffix in (".json", ".jsonl", ".ndjson")


def _some_of(names: list[str]) -> str:
    shown, others = ", ".join(names[:_MOST_NAMES_SHOWN]), len(names) - _MOST_NAMES_SHOWN
    return f"{shown} and {others:,} more" if others > 0 else shown

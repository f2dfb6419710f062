"""Fill in the translations that a file lacks."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.files import taking_turns
from mtadapt.base.lines import in_blocks
from mtadapt.base.progress import Progress
from mtadapt.config.parts import File
from mtadapt.engine.engine import Engine
from mtadapt.engine.fitting import fitted
from mtadapt.formats.document import Gap
from mtadapt.formats.filling import open_document
from mtadapt.formats.inline import has_same_tags
from mtadapt.formats.review_lists import review_list_of
from mtadapt.formats.streams import open_streams, writing
from mtadapt.formats.tmx_writing import NOT_IN_XML
from mtadapt.text.translation import Translation

_BLOCK_TEXTS = 1000


class Draft:
    """A file's missing texts with their translations.

    `file` gives the name and the options; nothing is read from disk or written to it. `existing` is
    the name and the content of a translation to add to.
    """

    def __init__(
        self, engine: Engine, file: File, content: bytes, existing: tuple[str, bytes] = ("", b"")
    ) -> None:
        document = open_document(file, content, engine.languages, existing)
        self.gaps, self._render, self.carries_marks = document
        self.translations = _translate(engine, self.gaps)

    def render(self) -> bytes:
        """The filled file. Call it once."""
        for gap, translation in zip(self.gaps, self.translations, strict=True):
            if not has_same_tags(gap.text, translation.text):
                raise InputError(f"The translation of {gap.place} must keep the source's tags.")
        return self._render(self.translations)

    def records(self) -> list[dict[str, object]]:
        pairs = zip(self.gaps, self.translations, strict=True)
        return [{"place": gap.place, "source": gap.text} | record_of(each) for gap, each in pairs]


def record_of(translation: Translation) -> dict[str, object]:
    text, confidence, origin, warnings = translation[:4]
    return {"translation": text, "confidence": confidence, "origin": origin, "warnings": warnings}


def as_json_lines(records: Iterable[Mapping[str, object]]) -> bytes:
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records).encode()


def fill_file(engine: Engine, file: File, output: Path, only_if_gaps: bool = False) -> Draft:
    """`output` may be the file itself. Other fills wait, and a person's edit restarts this one."""
    path, real = Path(file.name), output.resolve()
    is_in_place = real.exists() and real.samefile(path)
    with taking_turns(real):
        while True:
            before = _content_of(real)
            held = _unpacked(output, before)
            source = before if is_in_place else path.read_bytes()
            draft = Draft(engine, file, source, (file.name if is_in_place else str(output), held))
            content = draft.render()
            if _content_of(real) == before:
                break
        if content == held or (only_if_gaps and not draft.gaps):
            return draft
        # First, so that no translation is ever there without its mark.
        if draft.gaps and not draft.carries_marks:
            listed = _content_of(review_list_of(real)) if held else b""
            with writing(review_list_of(real), like=real) as stream:
                stream.write(listed + as_json_lines(draft.records()))
        with writing(real) as stream:
            stream.write(content)
    return draft


def _translate(engine: Engine, gaps: Sequence[Gap]) -> list[Translation]:
    texts = list(dict.fromkeys(gap.text for gap in gaps))
    done: dict[str, Translation] = {}
    progress = Progress("texts", len(texts))
    for block in in_blocks(texts, _BLOCK_TEXTS):
        done.update(zip(block, engine.messages(block), strict=True))
        progress.advance(len(block))
    return [_storable(fitted(engine, gap.text, done[gap.text], gap.limit), gap) for gap in gaps]


def _storable(translation: Translation, gap: Gap) -> Translation:
    """A memory's text may have control characters, which XML cannot hold."""
    if NOT_IN_XML.search(gap.text):
        return translation
    return translation._replace(text=NOT_IN_XML.sub("", translation.text))


def _content_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _unpacked(path: Path, content: bytes) -> bytes:
    if not content:
        return b""
    with open_streams(File(path=str(path)), content) as streams:
        return next(streams).content.read()

"""The page for reviewing, and what it asks for. The browser holds the work; we keep nothing."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import Json, PositiveInt
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.engine.engine import Engine
from mtadapt.engine.fill import record_of
from mtadapt.engine.fitting import fitted
from mtadapt.formats.document import Document, Gap
from mtadapt.formats.filling import is_structured, open_document, starts_as_markup
from mtadapt.formats.inline import has_same_tags
from mtadapt.formats.streams import decode, open_streams
from mtadapt.formats.tmx_writing import NOT_IN_XML
from mtadapt.server.models import Models, name_of
from mtadapt.server.routes import route
from mtadapt.text.translation import Translation

MOST_UPLOAD_BYTES, MOST_SEGMENTS = 20_000_000, 5000
_LEAST_SIMILARITY = 0.4  # Below this, a match only distracts.

Columns = Json[tuple[PositiveInt | str, PositiveInt | str]] | None


async def pairs(models: Models) -> object:
    return [
        {"name": " → ".join(map(name_of, model.languages.codes))} | model.languages.model_dump()
        for model in models
    ]


async def segments(
    models: Models, source: str, target: str, file: UploadFile, columns: Columns = None
) -> object:
    document = await run_in_threadpool(_open, file, columns, models.find(source, target).languages)
    return [{"source": gap.text, "place": gap.place, "limit": gap.limit} for gap in document.gaps]


async def details(
    models: Models, source: str, target: str, gaps: list[tuple[str, int | None]]
) -> object:
    """Each gap is a text and the most characters that its translation may have."""
    model = models.find(source, target)
    translations = await model.translate([text for text, _ in gaps])
    records = map(partial(_record, model.learner.engine), gaps, translations)
    return await run_in_threadpool(list, records)


async def result(
    models: Models,
    source: str,
    target: str,
    file: UploadFile,
    translations: Json[list[Translation]],
    columns: Columns = None,
) -> Response:
    document = await run_in_threadpool(_open, file, columns, models.find(source, target).languages)
    if len(translations) != len(document.gaps):
        raise InputError("The file has changed since it was opened.")
    for gap, translation in zip(document.gaps, translations, strict=True):
        if not has_same_tags(gap.text, translation.text):
            raise InputError(f"The translation of {gap.place} must keep the source's tags.")
    storable = [each._replace(text=NOT_IN_XML.sub("", each.text)) for each in translations]
    content = await run_in_threadpool(document.render, storable)
    return Response(content, media_type="application/octet-stream")


def _record(engine: Engine, gap: tuple[str, int | None], translation: Translation) -> object:
    text, limit = gap
    close = (m._asdict() for m in engine.memory.closest(text) if m.similarity >= _LEAST_SIMILARITY)
    return record_of(fitted(engine, text, translation, limit)) | {"match": next(close, None)}


def _open(upload: UploadFile, columns: Columns, languages: Languages) -> Document:
    named = columns and {"source": columns[0], "target": columns[1]}
    file = File.parse({"path": upload.filename or "text.txt", "columns": named})
    content = upload.file.read()
    if is_structured(file.name) or starts_as_markup(content[:100]):
        document = open_document(file, content, languages)
    else:
        document = _open_lines(file, content)
    if not document.gaps:
        raise InputError(f"{file} has nothing left to translate.")
    if len(document.gaps) > MOST_SEGMENTS:
        raise InputError(
            f"The page takes up to {MOST_SEGMENTS:,} segments; use `mtadapt translate` for more."
        )
    return document


def _open_lines(file: File, content: bytes) -> Document:
    with open_streams(file, content) as streams:
        lines = [line.lstrip("\ufeff") for line in decode(next(streams).content, file)]
    rows = [row for row, line in enumerate(lines) if line.strip()]

    def render(translations: Sequence[Translation]) -> bytes:
        for row, translation in zip(rows, translations, strict=True):
            lines[row] = lines[row].replace(lines[row].strip(), translation.text, 1)
        return "".join(lines).encode()

    return Document([Gap(lines[row].strip(), f"line {row + 1}") for row in rows], render)


def _static(path: str, name: str) -> Route:
    async def send() -> Response:
        return FileResponse(Path(__file__).with_name("static") / name)

    return route("GET", path, send)


ROUTES = [
    _static("/", "page.html"),
    _static("/page.css", "page.css"),
    _static("/page.js", "page.js"),
    route("GET", "/page/pairs", pairs),
    route("POST", "/page/details", details),
    route("POST", "/page/segments", segments, most_bytes=MOST_UPLOAD_BYTES),
    route("POST", "/page/result", result, most_bytes=MOST_UPLOAD_BYTES),
]

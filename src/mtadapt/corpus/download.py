"""Downloads. A file appears under its final name only once its checksum is right."""

import hashlib
import logging
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import TypeVar
from urllib.parse import urlsplit

import requests

from mtadapt.base.errors import InputError
from mtadapt.base.progress import Progress

log = logging.getLogger(__name__)
T = TypeVar("T")

TIMEOUT_SECONDS = 60
PAUSES_SECONDS = (1, 2, 4, 8, 16)

_BUSY_STATUSES = {408, 429, 500, 502, 503, 504}
_BROKEN = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


class NotFoundError(InputError):
    """The server has no such file."""


class ServerBusyError(Exception):
    """The server may answer if it is asked again."""


def download_name(url: str, sha256: str) -> str:
    """A file name that changes with the content and keeps the suffix that tells its format."""
    suffix = PurePosixPath(urlsplit(url).path).suffix
    return sha256[:16].lower() + (suffix if suffix[1:].isalnum() else "")


def download_url(url: str, sha256: str | None, file: Path) -> None:
    """What an interrupted attempt fetched is kept, and the next one asks only for the rest."""
    received = file.with_name(f"{file.name}.received")
    try:
        with_retries(lambda: _fetch_rest(url, received), url, _BROKEN)
    except requests.RequestException as error:
        raise InputError(f"{url} could not be downloaded: {error}.") from None
    with received.open("rb") as content:
        found = hashlib.file_digest(content, "sha256").hexdigest()
    if sha256 and found != sha256.lower():
        received.unlink()
        raise InputError(f"{url} has the SHA-256 {found}, but the config says {sha256}.")
    received.replace(file)


def with_retries(attempt: Callable[[], T], name: str, broken: tuple[type[Exception], ...]) -> T:
    """Try again, after ever longer pauses, while the server is busy or the link is `broken`."""
    pauses = iter(PAUSES_SECONDS)
    passing: tuple[type[Exception], ...] = (ServerBusyError, *broken)
    while True:
        try:
            return attempt()
        except passing as error:
            if (pause := next(pauses, None)) is None:
                raise InputError(f"{name} could not be downloaded: {error}.") from None
            log.warning("Trying %s again in %d s: %s", name, pause, error)
            time.sleep(pause)


def raise_if_busy(status: int) -> None:
    if status in _BUSY_STATUSES:
        raise ServerBusyError(f"the server answered {status} {HTTPStatus(status).phrase}")


def _fetch_rest(url: str, file: Path) -> None:
    size = file.stat().st_size if file.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={size}-"} if size else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        status = response.status_code
        if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # There is no rest.
        if status == HTTPStatus.NOT_FOUND:
            raise NotFoundError(f"{url} could not be downloaded: it was not found (404).")
        raise_if_busy(status)
        response.raise_for_status()
        # Some servers label .gz files as gzip-encoded; the checksum is of the bytes as stored.
        response.raw.headers.discard("Content-Encoding")
        progress = Progress("bytes", int(response.headers.get("Content-Length", 0)))
        with file.open("ab" if status == HTTPStatus.PARTIAL_CONTENT else "wb") as output:
            for chunk in response.iter_content(1 << 16):
                output.write(chunk)
                progress.advance(len(chunk))

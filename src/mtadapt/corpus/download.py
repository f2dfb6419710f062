"""Downloads. A file appears under its final name only once its checksum is right."""

import hashlib
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import requests

from mtadapt.base.errors import InputError
from mtadapt.base.progress import Progress

TIMEOUT_SECONDS = 60


def download_name(url: str, sha256: str) -> str:
    """A file name that changes with the content and keeps the suffix that tells its format."""
    suffix = PurePosixPath(urlsplit(url).path).suffix
    return sha256[:16].lower() + (suffix if suffix[1:].isalnum() else "")


def download_url(url: str, sha256: str | None, file: Path) -> None:
    """What an interrupted call fetched is kept, and the next one asks only for the rest."""
    received = file.with_name(f"{file.name}.received")
    try:
        _fetch_rest(url, received)
    except requests.RequestException as error:
        raise InputError(f"{url} could not be downloaded: {error}.") from None
    with received.open("rb") as content:
        found = hashlib.file_digest(content, "sha256").hexdigest()
    if sha256 and found != sha256.lower():
        received.unlink()
        raise InputError(f"{url} has the SHA-256 {found}, but the config says {sha256}.")
    received.replace(file)


def _fetch_rest(url: str, file: Path) -> None:
    size = file.stat().st_size if file.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={size}-"} if size else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # There is no rest.
        response.raise_for_status()
        # Some servers label .gz files as gzip-encoded; the checksum is of the bytes as stored.
        response.raw.headers.discard("Content-Encoding")
        progress = Progress("bytes", int(response.headers.get("Content-Length", 0)))
        with file.open(
            "ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb"
        ) as output:
            for chunk in response.iter_content(1 << 16):
                output.write(chunk)
                progress.advance(len(chunk))

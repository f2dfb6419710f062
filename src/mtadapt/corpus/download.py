"""Downloads. A file appears under its final name only once its checksum is right."""

import hashlib
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import requests

from mtadapt.errors import InputError
from mtadapt.progress import Progress

TIMEOUT_SECONDS = 60


def download_name(url: str, sha256: str) -> str:
    """A file name that changes with the content and keeps the suffix that tells its format."""
    suffix = PurePosixPath(urlsplit(url).path).suffix
    return sha256[:16].lower() + (suffix if suffix[1:].isalnum() else "")


def download_url(url: str, sha256: str, file: Path) -> None:
    partial = file.with_name(f"{file.name}.partial")
    try:
        found = _save(url, partial)
        if found != sha256.lower():
            raise InputError(f"{url} has the SHA-256 {found}, but the config says {sha256}.")
        partial.replace(file)
    except requests.RequestException as error:
        raise InputError(f"{url} could not be downloaded: {error}.") from None
    finally:
        partial.unlink(missing_ok=True)


def _save(url: str, file: Path) -> str:
    digest = hashlib.sha256()
    headers = {"Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        # Some servers label .gz files as gzip-encoded; the checksum is of the bytes as stored.
        response.raw.headers.discard("Content-Encoding")
        progress = Progress("bytes", int(response.headers.get("Content-Length", 0)))
        with file.open("wb") as output:
            for chunk in response.iter_content(1 << 20):
                output.write(chunk)
                digest.update(chunk)
                progress.advance(len(chunk))
    return digest.hexdigest()

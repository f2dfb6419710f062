"""Who may ask, and how much."""

import hmac
import re
import time
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request

MOST_AT_ONCE = 256
_KEY_FIELDS = ("api_key", "key", "tokenCode")  # LibreTranslate's, Apertium's and OPUS-CAT's.


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Guard:
    """It raises HTTPException. Only the event loop's thread calls it."""

    def __init__(self, key: str | None = None, rate: int | None = None) -> None:
        """`rate` is the most requests in a second from one address."""
        self._key, self._rate = key, rate
        self._second, self._requests = 0, Counter[str]()
        self._at_once = 0

    def check_sender(self, request: Request) -> None:
        headers = request.headers
        host = headers.get("host", "localhost")  # Not `request.url`, which replaces an odd one.
        # Another site can point a name of its own at this machine, but it cannot know the key.
        if not self._key and not is_loopback(re.sub(r"^\[|\]?(:\d+)?$", "", host.lower())):
            raise HTTPException(403, "Without a key, this server answers only as localhost.")
        origin = headers.get("origin")
        is_foreign = (origin and origin.partition("://")[2] != host) or (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
        )
        if is_foreign and request.scope["path"] != "/":  # Anyone may link to the page.
            raise HTTPException(403, "Pages from other sites may not use this server.")
        self._count(request.client.host if request.client else "")

    def check_key(self, request: Request, fields: Mapping[str, object]) -> None:
        if not self._key:
            return
        offered = [
            str(fields.get(name)).encode(errors="replace") for name in _KEY_FIELDS if name in fields
        ]
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                offered.append(b64decode(credentials).partition(b":")[2])
        if any(hmac.compare_digest(key, self._key.encode()) for key in offered):
            return
        if request.scope["path"] == "/":  # The browser asks for the key, and sends it from then on.
            challenge = {"WWW-Authenticate": 'Basic realm="mtadapt", charset="UTF-8"'}
            raise HTTPException(401, "Give the server's key as the password.", challenge)
        raise HTTPException(403, "Invalid API key")

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._at_once >= MOST_AT_ONCE:
            raise _slow_down(f"{MOST_AT_ONCE} requests are waiting already.")
        self._at_once += 1
        try:
            yield
        finally:
            self._at_once -= 1

    def _count(self, address: str) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._requests = second, Counter()
        self._requests[address] += 1
        if self._rate and self._requests[address] > self._rate:
            raise _slow_down(f"The limit is {self._rate:,} requests a second.")


def _slow_down(reason: str) -> HTTPException:
    return HTTPException(429, reason, {"Retry-After": "1"})

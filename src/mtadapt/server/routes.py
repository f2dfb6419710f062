"""What every route shares: the guard, fields from a query, a form or JSON, and errors."""

import inspect
import json
import logging
import traceback
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import ValidationError, validate_call
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Message

from mtadapt.base.errors import InputError
from mtadapt.server.guard import Guard

log = logging.getLogger(__name__)

Handler = Callable[..., Awaitable[object]]

MOST_BYTES = 2_000_000  # Of a request's body.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def route(
    method: str,
    path: str,
    handler: Handler,
    *,
    needs_key: bool = True,
    most_bytes: int = MOST_BYTES,
    error: Callable[[int, str], object] = lambda status, reason: {"error": reason},
) -> Route:
    """`handler` gets the fields that it names, checked against its annotations, and `models`.

    It gives a response, or what to send as JSON.
    """
    checked = validate_call(config={"arbitrary_types_allowed": True})(handler)
    wanted = inspect.signature(handler).parameters

    async def answer(request: Request) -> object:
        guard: Guard = request.app.state.guard
        guard.check_sender(request)
        if most_bytes > MOST_BYTES:  # A stranger's upload is not worth reading.
            guard.check_key(request, request.query_params)
        fields = await _fields_of(request, most_bytes)
        if needs_key:
            guard.check_key(request, fields)
        fields["models"] = request.app.state.models
        with guard.place():
            return await checked(**{name: fields[name] for name in wanted if name in fields})

    async def endpoint(request: Request) -> Response:
        request = _limited(request, most_bytes)
        try:
            reply = await answer(request)
            response = reply if isinstance(reply, Response) else JSONResponse(reply)
        except Exception as fault:
            refusal = _refusal_for(fault)
            body = error(refusal.status_code, refusal.detail)
            response = JSONResponse(body, refusal.status_code, refusal.headers)
        finally:
            await request.close()
        response.headers.update(_HEADERS)
        return response

    return Route(path, endpoint, methods=[method])


def _limited(request: Request, most_bytes: int) -> Request:
    """Starlette's own limit does not answer in JSON."""
    stated, received = int(request.headers.get("content-length", 0)), 0

    async def receive() -> Message:
        nonlocal received
        if stated <= most_bytes:
            message = await request.receive()
            if (received := received + len(message.get("body", b""))) <= most_bytes:
                return message
        raise HTTPException(413, f"A request may hold up to {most_bytes / 1e6:.0f} MB.")

    return Request(request.scope, receive)


async def _fields_of(request: Request, most_bytes: int) -> dict[str, Any]:
    fields: dict[str, Any] = dict(request.query_params)
    if request.method != "POST":
        return fields
    if "json" not in request.headers.get("content-type", ""):
        return fields | dict(await request.form(max_files=1, max_part_size=most_bytes))
    try:
        body = json.loads(await request.body())
        json.dumps(body, ensure_ascii=False).encode()  # Half of a surrogate pair is not text.
    except (ValueError, RecursionError):
        raise InputError("The request is not valid JSON in UTF-8.") from None
    return fields | (body if isinstance(body, dict) else {})


def _refusal_for(fault: Exception) -> HTTPException:
    if isinstance(fault, HTTPException):
        return fault
    if isinstance(fault, InputError | ClientDisconnect):
        return HTTPException(400, str(fault))
    if isinstance(fault, ValidationError) and (first := fault.errors()[0])["loc"]:
        reason = "missing" if first["type"] == "missing_argument" else f"wrong: {first['msg']}"
        return HTTPException(400, f"The parameter `{first['loc'][0]}` is {reason}.")
    # An exception's message may quote a user's text, unless it is the system's.
    cause = fault.strerror if isinstance(fault, OSError) else type(fault).__name__
    log.error("A request failed: %s\n%s", cause, "".join(traceback.format_tb(fault.__traceback__)))
    return HTTPException(500, f"The server failed: {cause}.")

"""The application, and the socket that it listens on."""

import socket

import uvicorn
from starlette.applications import Starlette

from mtadapt.base.errors import InputError
from mtadapt.server import apertium, libretranslate, opuscat, page
from mtadapt.server.guard import Guard
from mtadapt.server.models import Models

_MOST_HEAD_BYTES = 200_000  # Some protocols put the text in the address.


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
    # Without this, a reply on a connection that is kept open is held back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def server_of(models: Models, guard: Guard) -> uvicorn.Server:
    protocols = (libretranslate, apertium, opuscat, page)
    app = Starlette(routes=[route for protocol in protocols for route in protocol.ROUTES])
    app.state.models, app.state.guard = models, guard
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        h11_max_incomplete_event_size=_MOST_HEAD_BYTES,
        access_log=False,  # It would hold users' text and the key.
        log_config=None,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)

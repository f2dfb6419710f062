"""`mtadapt serve`."""

import argparse
import gc
import logging
import os
import signal
from importlib.util import find_spec
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.cli.options import positive

SUMMARY = "serve models to Trados, memoQ, OmegaT, Weblate and the browser, and learn corrections"

_RATE_ON_A_NETWORK = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models", metavar="MODEL", type=Path, nargs="+", help="a folder for each language pair"
    )
    parser.add_argument(
        "--port", type=int, default=8500, metavar="N", help="default: 8500; 0 takes any free one"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="default: 127.0.0.1, which only this machine can reach; any other needs a key",
    )
    parser.add_argument(
        "--key",
        default=os.environ.get("MTADAPT_KEY"),
        help="what clients must give; default: MTADAPT_KEY, which other users cannot see",
    )
    parser.add_argument(
        "--rate",
        type=positive,
        metavar="N",
        help=f"the most requests a second from one address; default: {_RATE_ON_A_NETWORK} "
        "on a network, and any number on this machine alone",
    )


def run(arguments: argparse.Namespace) -> None:
    if not all(map(find_spec, ("starlette", "uvicorn", "python_multipart"))):
        raise InputError("The server needs an extra: pip install 'mtadapt[server]'")
    from mtadapt.server.app import listen, server_of
    from mtadapt.server.guard import Guard, is_loopback
    from mtadapt.server.models import Models

    host, rate = arguments.host, arguments.rate
    if not is_loopback(host):
        rate = rate or _RATE_ON_A_NETWORK
        if not arguments.key:
            raise InputError(f"Others could reach `{host}`, so set MTADAPT_KEY or give --key.")
    logging.basicConfig(format="%(asctime)s %(message)s")
    with listen(host, arguments.port) as listener:  # First, as loading takes seconds.
        models = Models(arguments.models)
        # Undo what suits the other commands: requests make garbage, and clients hang up.
        gc.set_threshold(2000)
        if hasattr(signal, "SIGPIPE"):
            signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        pairs = ", ".join(" → ".join(model.languages.codes) for model in models)
        address = f"[{host}]" if ":" in host else host
        print(f"Serving {pairs} at http://{address}:{listener.getsockname()[1]}/", flush=True)
        server_of(models, Guard(arguments.key, rate)).run([listener])

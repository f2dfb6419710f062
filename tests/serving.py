"""A real server on a free loopback port, with copies of a stored model."""

import shutil
import signal
from contextlib import contextmanager
from threading import Thread

import httpx2
from conftest import ROOT

from mtadapt.models.folder import copy_model
from mtadapt.server.app import listen, server_of
from mtadapt.server.guard import Guard
from mtadapt.server.models import Models

STORED = ROOT / "tests/stored/phrase-1"
EN_ES = {"source": "en", "target": "es"}


def model_at(folder, **languages):
    shutil.rmtree(folder, ignore_errors=True)
    copy_model(STORED, folder, languages=EN_ES | languages)
    return folder


@contextmanager
def serving(*folders, **guard):
    """Gives a client, whose `models` are the server's."""
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # Tests of other commands may have changed it.
    models = Models(folders)
    server = server_of(models, Guard(**guard))
    with listen("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                client.models = models
                yield client
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def translated(client, q, **fields):
    return client.post("/translate", json=EN_ES | {"q": q} | fields).json()["translatedText"]

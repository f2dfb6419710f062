import hashlib
import io
import random
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from mtadapt.base.lines import Bitext, write_pairs
from mtadapt.config.corpora import Languages
from mtadapt.config.stages import NetworkSettings, SubwordSettings
from mtadapt.models.neural.batches import Pairs
from mtadapt.models.neural.hardware import Hardware
from mtadapt.models.neural.model import NeuralModel
from mtadapt.models.neural.network import Network
from mtadapt.text.subwords import Subwords
from mtadapt.text.tokens import Sentences
from mtadapt.text.vocabulary import Vocabulary

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public corpora are absent")

FP32 = Hardware(torch.device("cpu"), torch.float32)
LANGUAGES = Languages(source="en", target="es")
SMALL = {
    "embedding_size": 32,
    "encoder_size": 16,
    "decoder_size": 32,
    "attention_size": 16,
    "dropout": 0,
}
LIKE_CHUNG = {"cell": "gru", "decoder_layers": 2, "attention_sees_previous": True}

COMMON = {"the": "el", "red": "rojo", "big": "gran", "new": "nuevo", "and": "y", "my": "mi"}
HOME = {"house": "hogar", "dog": "perro", "cat": "gato", "tree": "árbol", "sun": "sol"}
SHOP = {"cart": "carro", "price": "precio", "order": "pedido", "gift": "regalo"}


def toy_pairs(count, words, seed):
    """Sentences of a language that translates word for word."""
    rng = random.Random(seed)
    sentences = (rng.choices(list(words), k=rng.randint(4, 7)) for _ in range(count))
    return [(" ".join(s), " ".join(words[word] for word in s)) for s in sentences]


def encode(pairs, subwords):
    return Pairs(*(Sentences.encode(list(side), subwords) for side in zip(*pairs, strict=True)))


def pair_files(stem, pairs):
    bitext = Bitext(stem.with_suffix(".en"), stem.with_suffix(".es"))
    write_pairs(bitext, pairs)
    return bitext


def random_network(vocabulary_size, seed=0, source_size=None, **changes):
    torch.manual_seed(seed)
    return Network(NetworkSettings(**SMALL | changes), vocabulary_size, source_size).eval()


@pytest.fixture(scope="session")
def subwords():
    lines = [line for pair in toy_pairs(200, COMMON | HOME | SHOP, 0) for line in pair]
    return Subwords.learn([*lines, "Hello, world. (Hello, again!)"], SubwordSettings(merges=100))


@pytest.fixture
def model(subwords):
    return NeuralModel(random_network(len(subwords)), Vocabulary(subwords, subwords), LANGUAGES)


def tar_of(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        if self.path.endswith(".gz"):  # As some real servers do.
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """Publish bytes on a loopback server; gives their `url` and `sha256`."""
    folder = tmp_path_factory.mktemp("served")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def publish(name, content):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        return {"url": url, "sha256": hashlib.sha256(content).hexdigest()}

    yield publish
    server.shutdown()

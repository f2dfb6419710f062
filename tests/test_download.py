import gzip
import hashlib
import io
import random
import threading
from http.server import HTTPServer
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from conftest import QuietHandler

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import Named
from mtadapt.corpus.download import download_url
from mtadapt.corpus.named import download_named
from mtadapt.corpus.package_index import download_wheel

WHEEL = "shop-1.0-py3-none-any.whl"
CONTENT = random.Random(0).randbytes(300_000)


@pytest.mark.parametrize("name", ["text.txt", "text.gz"])
def test_download_keeps_the_bytes_as_stored(serve, tmp_path, name):
    content = gzip.compress(b"hello\n")
    download_url(**serve(name, content), file=tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == content


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda d: {"sha256": "0" * 64}, "SHA-256"), (lambda d: {"url": d["url"] + "x"}, "404")],
)
def test_failed_download_leaves_no_file(serve, tmp_path, change, message):
    download = serve("a.txt", b"hello\n")
    with pytest.raises(InputError, match=message):
        download_url(**download | change(download), file=tmp_path / "file")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def index(serve, tmp_path, monkeypatch):
    """A loopback package index, named only in pip's config file."""
    wheel = serve(f"files/{WHEEL}", b"wheel")
    source = serve("files/shop-2.0.tar.gz", b"source")
    links = (
        f'<a href="{wheel["url"]}#sha256={wheel["sha256"]}" data-requires-python="&gt;=4">w</a>'
        f'<a href="{source["url"]}">s</a>'
    )
    url = serve("simple/shop/index.html", links.encode())["url"].removesuffix("shop/index.html")
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {url}\nextra-index-url =\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    for name in ("INDEX_URL", "EXTRA_INDEX_URL", "FIND_LINKS", "NO_INDEX"):
        monkeypatch.delenv(f"PIP_{name}", raising=False)


def test_wheel_comes_from_the_users_index_whatever_python_it_asks_for(index, tmp_path):
    download_wheel("shop==1.0", tmp_path / "shop.whl")
    assert (tmp_path / "shop.whl").read_bytes() == b"wheel"


def test_source_distribution_is_never_taken(index, tmp_path):
    with pytest.raises(InputError, match=r"No wheel of shop==2\.0"):
        download_wheel("shop==2.0", tmp_path / "shop.whl")


def test_wheel_comes_from_a_folder_when_pip_uses_no_index(index, tmp_path, monkeypatch):
    (tmp_path / WHEEL).write_bytes(b"local")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    download_wheel("shop==1.0", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == b"local"


@pytest.fixture
def flaky(monkeypatch):
    """A loopback server that fails in each of the ways in `faults` before it answers properly."""
    monkeypatch.setattr("mtadapt.corpus.download.PAUSES_SECONDS", (0, 0, 0))
    state = SimpleNamespace(faults=[], starts=[], honours_ranges=True)

    class Flaky(QuietHandler):
        def do_GET(self):  # noqa: N802
            asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
            state.starts.append(asked)
            fault = state.faults.pop(0) if state.faults else None
            if isinstance(fault, int):
                self.send_error(fault)
            elif fault != "silence":
                is_index = self.path.endswith("/")
                body = f'<a href="/{WHEEL}">w</a>'.encode() if is_index else CONTENT
                start = asked * state.honours_ranges
                self.send_response(206 if start else 200)
                self.send_header("Content-Type", "text/html")
                self.send_header("Content-Length", len(body) - start)
                self.end_headers()
                self.wfile.write(body[start : 200_000 if fault == "cut" else None])

    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}/text"
        yield state
        server.shutdown()


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_download_is_retried_and_resumed(flaky, tmp_path, honours_ranges):
    flaky.faults, flaky.honours_ranges = [503, "cut", "silence"], honours_ranges
    download_url(flaky.url, hashlib.sha256(CONTENT).hexdigest(), tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == CONTENT
    assert flaky.starts[-1] > 100_000


def test_download_gives_up_and_a_later_run_resumes(flaky, tmp_path):
    flaky.faults = ["cut", 503, 503, 503, 403]
    for message, requests in (("could not be downloaded.*503", 4), ("403", 5)):
        with pytest.raises(InputError, match=message):
            download_url(flaky.url, None, tmp_path / "file")
        assert len(flaky.starts) == requests and not (tmp_path / "file").exists()
    download_url(flaky.url, None, tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == CONTENT
    assert flaky.starts[-1] > 100_000


def test_wheel_is_retried(index, flaky, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", flaky.url)
    flaky.faults = [503, None, "cut"]
    download_wheel("shop==1.0", tmp_path / "shop.whl")
    assert (tmp_path / "shop.whl").read_bytes() == CONTENT


@pytest.mark.parametrize("theirs", ["pt_br", "pt_BR"])
def test_opus_corpus_is_found_however_it_spells_a_region(serve, tmp_path, monkeypatch, theirs):
    name, content = f"Films/v{tmp_path.name}", io.BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr(f"Films.en-{theirs}.en", "bus\n")
        archive.writestr(f"Films.en-{theirs}.{theirs}", "ônibus\n")
    url = serve(f"OPUS-{name}/moses/en-{theirs}.txt.zip", content.getvalue())["url"]
    monkeypatch.setattr("mtadapt.corpus.named.OPUS", url.partition("/OPUS-")[0])
    download_named(Named(opus=name), Languages(source="pt-BR", target="en"), tmp_path / "file")
    assert ZipFile(tmp_path / "file").read("source").decode() == "ônibus\n"
    with pytest.raises(InputError, match=r"OPUS has no Films.* for en-pt_PT or en-pt_pt"):
        download_named(Named(opus=name), Languages(source="en", target="pt_PT"), tmp_path / "file")

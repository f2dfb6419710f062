import gzip
import hashlib
import random
import threading
from http.server import HTTPServer

import pytest
from conftest import QuietHandler

from mtadapt.base.errors import InputError
from mtadapt.corpus.download import download_url
from mtadapt.corpus.package_index import download_wheel

WHEEL = "shop-1.0-py3-none-any.whl"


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


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_broken_download_resumes(tmp_path, honours_ranges):
    content, starts = random.Random(0).randbytes(300_000), []

    class BreaksOnce(QuietHandler):
        def do_GET(self):  # noqa: N802
            asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
            start = asked * honours_ranges
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", len(content) - start)
            self.end_headers()
            self.wfile.write(content[start : None if starts else 200_000])
            starts.append(asked)

    with HTTPServer(("127.0.0.1", 0), BreaksOnce) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, file = f"http://127.0.0.1:{server.server_port}/text", tmp_path / "file"
        with pytest.raises(InputError, match="could not be downloaded"):
            download_url(url, hashlib.sha256(content).hexdigest(), file)
        assert not file.exists()
        download_url(url, hashlib.sha256(content).hexdigest(), file)
        server.shutdown()
    assert file.read_bytes() == content
    assert starts[1] > 100_000

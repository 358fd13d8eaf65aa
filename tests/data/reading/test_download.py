import gzip
import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import CAR, load, snakemake, write_study

from bakeoff import BakeoffError
from bakeoff.data.limits import LIMITS
from bakeoff.data.reading import download as module
from bakeoff.data.reading.download import download

DATA = CAR.read_bytes()
SUM = hashlib.sha256(DATA).hexdigest()
GZIP = gzip.compress(DATA)
with zipfile.ZipFile(ZIP := io.BytesIO(), "w") as bundle:
    bundle.writestr("folder/car.data", DATA)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(module, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.path)
            body = {"/zip": ZIP.getvalue(), "/gzip": GZIP}.get(self.path, DATA)
            self.send_response(404 if self.path == "/gone" else 200)
            self.send_header("Content-Length", str(len(body)))
            if self.path == "/gzip":
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            is_cut = self.path == "/cut" or (self.path == "/flaky" and len(seen) < 3)
            self.wfile.write(body[:100] if is_cut else body)

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{listener.server_port}"
        listener.shutdown()


@pytest.mark.parametrize(
    ("path", "checksum", "member"),
    [
        ("/plain", SUM.upper(), None),
        ("/flaky", SUM, None),
        ("/zip", SUM, "car.data"),
        ("/zip", hashlib.sha256(ZIP.getvalue()).hexdigest(), "folder/car.data"),
    ],
    ids=["plain", "flaky", "member", "zip"],
)
def test_fetches(server, path, checksum, member, tmp_path):
    download(server + path, checksum, member, tmp_path / "file")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [DATA]


@pytest.mark.parametrize(
    ("path", "checksum", "member", "cause"),
    [
        ("/plain", "0" * 64, None, f"checksum {SUM}"),
        ("/gone", SUM, None, "404"),
        ("/cut", SUM, None, "connection was cut"),
        ("/zip", SUM, "cars.data", "did you mean"),
        ("/plain", SUM, "car.data", "no whole zip"),
    ],
)
def test_fails_clearly_and_leaves_nothing(server, path, checksum, member, cause, tmp_path):
    with pytest.raises(BakeoffError, match=cause):
        download(server + path, checksum, member, tmp_path / "file")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [DATA, GZIP], ids=["for the journey", "the file itself"])
def test_content_encoding_passes_the_true_checksum(server, content, tmp_path):
    download(f"{server}/gzip", hashlib.sha256(content).hexdigest(), None, tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == content


@pytest.mark.parametrize("path", ["/plain", "/gzip"])
def test_limit(server, path, tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", len(DATA) - 1)
    with pytest.raises(BakeoffError, match="the limit"):
        download(server + path, SUM, None, tmp_path / "file")


def test_tls_failure_says_so(server, tmp_path):
    with pytest.raises(BakeoffError, match="TLS failed"):
        download(server.replace("http:", "https:"), SUM, None, tmp_path / "file")


def test_the_rule(server, tmp_path):
    write_study(tmp_path, ["majority"], {"car": {"url": f"{server}/gone", "sha256": SUM}})
    assert "404" in snakemake(tmp_path, "results/car/dataset.json", status=1).stderr
    write_study(
        tmp_path,
        ["majority"],
        {"car": {"url": f"{server}/zip", "sha256": SUM, "member": "car.data"}},
    )
    snakemake(tmp_path, "results/car/dataset.json")
    assert load(tmp_path / "results/car/dataset.json")["rows"] == 1728

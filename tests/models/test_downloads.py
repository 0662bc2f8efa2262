import hashlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from memory import EntityMemory, ResourceError, Settings
from memory.models import downloads, pretrained

CONTENT = b"weights " * 1000
HASH = hashlib.sha256(CONTENT).hexdigest()
PACKAGE = {"name": "model", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch"}
INDEX = json.dumps({"packages.conda": {"model-1-0.conda": {**PACKAGE, "sha256": HASH}}}).encode()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTITY_MEMORY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


class Handler(BaseHTTPRequestHandler):
    """A model hub with one file and a conda channel with one package. Both can stall."""

    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        if name in self.server.stalls:
            self.server.closing.wait()
            return None
        body = {"model.bin": CONTENT, "repodata.json": INDEX}.get(name, b"")
        self.send_response(200 if body else 404)
        for header in {
            "ETag": HASH,
            "X-Repo-Commit": "0" * 40,
            "Content-Length": len(body),
        }.items():
            self.send_header(*header)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.stalls, server.closing = set(), threading.Event()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
    monkeypatch.setattr(downloads, "CHANNEL", f"{address}/channel")
    yield server
    server.closing.set(), server.shutdown(), server.server_close()


def fetch(name, sha256):
    def fill(folder, _scratch):
        downloads.fetch_hub_file("any/model", name, sha256, folder / name)

    return downloads.cached("model", fill, "name a folder")


def test_a_file_is_fetched(cache, hub):
    assert (fetch("model.bin", HASH) / "model.bin").read_bytes() == CONTENT


def test_a_stalled_hub_is_given_up_and_frees_the_lock(cache, hub, monkeypatch):
    monkeypatch.setattr(downloads, "PATIENCE", 1)
    hub.stalls.add("model.bin")
    with pytest.raises(ResourceError, match=r"timed out.*name a folder"):
        fetch("model.bin", HASH)
    hub.stalls.clear()
    assert (fetch("model.bin", HASH) / "model.bin").exists()


@pytest.mark.parametrize("name", ["repodata.json", "model-1-0.conda"])
def test_a_stalled_channel_is_given_up(cache, hub, monkeypatch, name):
    monkeypatch.setattr(downloads, "PATIENCE", 1)
    hub.stalls.add(name)

    def fill(_folder, scratch):
        downloads.fetch_conda_package("model==1", HASH, scratch)

    with pytest.raises(ResourceError, match=f"{name}.*name a folder"):
        downloads.cached("model", fill, "name a folder")
    assert [path for path in cache.iterdir() if path.is_dir()] == []


@pytest.mark.parametrize(
    ("name", "sha256", "complaint"), [("model.bin", "0" * 64, "SHA-256"), ("gone.bin", HASH, "404")]
)
def test_a_failed_fetch_leaves_nothing(cache, hub, name, sha256, complaint):
    with pytest.raises(ResourceError, match=f"{complaint}.*name a folder"):
        fetch(name, sha256)
    assert [path for path in cache.iterdir() if path.is_dir()] == []


def test_an_interrupted_start_is_cleared_away(cache, hub):
    (cache / "model.partial" / "model").mkdir(parents=True)
    (cache / "model.partial" / "model" / "half").write_text("half")
    assert [path.name for path in fetch("model.bin", HASH).iterdir()] == ["model.bin"]


def test_two_starts_fetch_once(cache):
    fills, together = [], threading.Barrier(4)

    def start(_):
        together.wait()
        return downloads.cached("model", lambda folder, _: fills.append(folder), "")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(start, range(4))) == {cache / "model"}
    assert len(fills) == 1


def test_a_named_folder_needs_no_fetch(tmp_path, monkeypatch):
    folder = pretrained.load_pipeline("en_core_web_md", ("ner",)).path
    monkeypatch.setenv("ENTITY_MEMORY_CACHE", str(tmp_path / "cache"))
    with EntityMemory(
        ":memory:", "ana", Settings(pipeline=str(folder), embeddings=False)
    ) as memory:
        memory.add("I met Liesel.")
        assert memory.snapshot()["people"] == ["Liesel"]
    assert not (tmp_path / "cache").exists()

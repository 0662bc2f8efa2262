import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from memory import EntityMemory, ResourceError, Settings
from memory.models import downloads, pretrained

CONTENT = b"weights " * 1000
HASH = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTITY_MEMORY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A model hub on loopback that has one file."""
    (tmp_path / "model.bin").write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda _, name: f"{address}/{name}")
    yield
    server.shutdown(), server.server_close()


def fetch(name, sha256):
    def fill(folder, _scratch):
        downloads.fetch_hub_file("any/model", name, sha256, folder / name)

    return downloads.cached("model", fill, "name a folder")


def test_a_file_is_fetched_with_a_progress_bar(cache, hub, capsys):
    assert (fetch("model.bin", HASH) / "model.bin").read_bytes() == CONTENT
    assert "Fetching model.bin" in capsys.readouterr().err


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

import threading

import pytest

from agent import Agent
from memory.extract.choose import default_extractor
from memory.settings import Settings
from tests.chat_server import PATIENCE, ChatServer


@pytest.fixture(autouse=True)
def no_real_model_or_home(monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE", "ENTITY_MEMORY_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ENTITY_MEMORY_HOME", str(tmp_path / "home"))


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture
def agent(server):
    """With no history, whatever a prompt holds of earlier turns came from the memory."""
    with Agent(":memory:", "ana", server.model(), history=0) as opened:
        yield opened


class GatedExtractor:
    """The default extractor, behind a gate that the test opens."""

    version = "gated"

    def __init__(self):
        self.entered, self.gate, self.left = (threading.Event() for _ in range(3))

    def extract(self, docs):
        self.entered.set()
        self.gate.wait(PATIENCE)
        self.left.set()
        return default_extractor(Settings()).extract(docs)


@pytest.fixture
def gated():
    extractor = GatedExtractor()
    yield extractor
    extractor.gate.set()

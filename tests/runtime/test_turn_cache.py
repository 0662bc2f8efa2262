"""A turn's message is parsed and read once, though recall and the worker both need it."""

from unittest.mock import patch

import pytest

from agent import Agent
from memory.extract import parsing
from memory.extract.model import reader
from tests.chat_server import ChatServer
from tests.support import say

TEXT = "My sister Liesel moved to Tartu."


@pytest.fixture
def runs():
    """How often the parser and the reader were given the text."""
    with (
        patch.object(parsing, "pieces_of", wraps=parsing.pieces_of) as parse,
        patch.object(reader, "read", wraps=reader.read) as read,
    ):
        yield lambda: (
            [call.args[0] for call in parse.call_args_list].count(TEXT),
            [call.args[0].text for call in read.call_args_list].count(TEXT),
        )


def test_recall_and_the_worker_share_one_reading(memory, runs):
    memory.add("Hello.")
    memory.context(TEXT), memory.ask(TEXT), memory.add(TEXT)
    assert runs() == (1, 1)


def test_a_turn_without_a_model_reads_once_and_builds_no_summary(runs, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with patch("memory.EntityMemory.context") as context, Agent(":memory:", "ana") as agent:
        agent.chat("Hello."), agent.chat(TEXT), agent.memory.flush()
    assert (runs(), context.call_count) == ((1, 1), 0)


def test_a_turn_with_a_model_reads_once(runs):
    with ChatServer() as server, Agent(":memory:", "ana", server.model()) as agent:
        agent.chat("Hello."), agent.chat(TEXT), agent.memory.flush()
    assert runs() == (1, 1)


def test_a_forget_clears_it(memory):
    memory.forget_message(say(memory, TEXT)[0])
    assert "Liesel" not in repr(memory._engine.pipeline.turns._held)

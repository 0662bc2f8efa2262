"""Our graph and the middleware under LangGraph's real server, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from agent.home import DEFAULT_USER
from memory import EntityMemory
from tests.chat_server import ChatServer

pytestmark = pytest.mark.skipif(not find_spec("langgraph_api"), reason="needs langgraph-cli[inmem]")

ROOT = Path(__file__).parents[2]
OURS = "entity-memory"
OFFLINE = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
}
APP = """
from langchain.agents import create_agent
from langgraph_sdk import Auth

from agent.home import DEFAULT_USER, default_db
from agent.models import chat_model
from memory import EntityMemory
from memory.integrations import MemoryMiddleware

memory = EntityMemory(default_db(), DEFAULT_USER)
graph = create_agent(chat_model(), middleware=[MemoryMiddleware(memory)])
auth = Auth()


@auth.authenticate
async def sign_in(headers: dict) -> str:
    return headers.get(b"x-test-user", b"nobody").decode()
"""


@contextmanager
def langgraph_dev(folder, model, **options):
    graphs = json.loads((ROOT / "langgraph.json").read_text())["graphs"] | {"app": "app:graph"}
    (folder / "app.py").write_text(APP)
    (folder / "langgraph.json").write_text(
        json.dumps({"dependencies": ["."], "graphs": graphs, **options})
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    # Without a LangSmith key or a licence key, the server reports to nobody.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("LANG", "OPENAI"))}
    own = {"OPENAI_BASE_URL": model.url, "ENTITY_MEMORY_HOME": str(folder), "PYTHONPATH": str(ROOT)}
    command = f"-m langgraph_cli dev --no-browser --no-reload --host 127.0.0.1 --port {port}"
    log = folder / "log"
    with log.open("w") as out:
        process = subprocess.Popen(
            [sys.executable, *command.split()],
            cwd=folder,
            env=inherited | OFFLINE | own,
            stdout=out,
            stderr=out,
        )
    try:
        deadline = time.monotonic() + 240
        while not _listens(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def model():
    with ChatServer() as running:
        yield running


@pytest.fixture(scope="module")
def served(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("served")
    with (
        langgraph_dev(folder, model) as url,
        get_sync_client(url=url, api_key=None) as client,
        EntityMemory(folder / "memory.db", DEFAULT_USER) as memory,
    ):
        yield client, memory


def said(text, **fields):
    return {"messages": [{"role": "user", "content": text, **fields}]}


def new_thread(client):
    return client.threads.create()["thread_id"]


@pytest.mark.parametrize("graph", [OURS, "app"])
def test_a_run_with_no_user_and_a_time_as_text(served, graph):
    client, memory = served
    thread, config = new_thread(client), {"configurable": {"at": "2024-05-06T09:00:00Z"}}
    client.runs.wait(thread, graph, input=said("I fly tomorrow.", name="Tariq"), config=config)
    client.runs.wait(thread, graph, input=said("It rains."))
    first, reply, second, _ = memory.messages(thread)
    assert (first.at.year, first.speaker, reply.text) == (2024, "Tariq", "Noted.")
    assert second.at.year > 2024  # although the server keeps the config with the thread


def test_resuming_and_regenerating_store_the_message_once(served, model):
    client, memory = served
    thread, run = new_thread(client), {"context": {"user_id": "kit"}}
    memory.for_user("kit").add("Noor works at Halvex.")
    model.script("One.", "Two.", "Three.")
    client.runs.wait(thread, OURS, input=said("Noor?"), interrupt_before=["respond"], **run)
    assert client.runs.wait(thread, OURS, **run)["messages"][-1]["content"] == "One."
    assert "Halvex" in model.requests[-1].system
    states = {tuple(state["next"]): state for state in client.threads.get_history(thread)}
    for step in ("recall", "__start__"):
        client.runs.wait(thread, OURS, checkpoint=states[step,]["checkpoint"], **run)
        assert model.requests[-1].turns == [("user", "Noor?")]
    logged = [message.text for message in memory.for_user("kit").messages(thread)]
    assert logged == ["Noor?", "One.", "Two.", "Three."]
    client.threads.delete(thread)


def test_a_signed_in_user_gets_their_own_memory_and_no_other(tmp_path, model):
    with (
        langgraph_dev(tmp_path, model, auth={"path": "app:auth"}) as url,
        get_sync_client(url=url, api_key=None, headers={"x-test-user": "alice"}) as client,
        EntityMemory(tmp_path / "memory.db", "alice") as memory,
    ):
        for graph in (OURS, "app"):
            client.runs.wait(None, graph, input=said("It rains."))
            with pytest.raises(Exception, match=r"different users|InputError"):
                client.runs.wait(None, graph, input=said("Hi."), context={"user_id": "bob"})
        assert [message.text for message in memory.messages()] == ["It rains.", "Noted."] * 2
        assert memory.for_user("bob").messages() == []

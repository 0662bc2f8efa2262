"""The MCP server, through the SDK's own client."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from memory import EntityMemory, InputError

pytest.importorskip("mcp")

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from memory.integrations.mcp import PROFILE, http_app, mcp_server

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The folder that the wheel is installed in. Its dependencies are this environment's."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    install = "-m pip install -q --no-deps --no-index --no-compile --disable-pip-version-check"
    target = ["--target", folder / "site", *folder.glob("*.whl")]
    subprocess.run([sys.executable, *install.split(), *target], check=True)
    return folder / "site"


@pytest.fixture
def command(wheel, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(wheel))
    return [str(wheel / "bin" / "entity-memory"), "mcp"]


def session(server, work, **options):
    async def run():
        async with Client(server, **options) as client:
            return await work(client)

    return asyncio.run(run())


@pytest.fixture
def call(memory):
    server = mcp_server(memory)

    def tool(tool_name, fails=False, **arguments):
        result = session(server, lambda client: client.call_tool(tool_name, arguments))
        assert result.is_error == fails, result.content
        return result.content[0].text

    return tool


def code_in(preview):
    return re.search(r'confirmation="(\w+)"', preview)[1]


def test_tools_say_what_they_do_and_none_names_a_user(memory):
    tools = session(mcp_server(memory), lambda client: client.list_tools()).tools
    writing = {
        t.name: t.annotations.destructive_hint for t in tools if not t.annotations.read_only_hint
    }
    assert len(tools) == 8
    assert writing == {"remember": False, "correct": False, "forget": True}
    for tool in tools:
        arguments = tool.input_schema["properties"]
        assert all("user" not in name and f"{name}:" in tool.description for name in arguments)


def test_what_is_remembered_is_recalled_and_looked_up(call, memory):
    memory.for_user("bo").add("Noor works at Quillon.")
    assert call("remember", text="Noor works at Halvex.").startswith("Stored")
    for found in (call("recall", query="Where is Noor?"), call("look_up_entity", name="Noor")):
        assert "Halvex" in found and "Quillon" not in found


def test_the_profile_is_a_resource(memory):
    memory.state("me", "allergy", "peanuts")
    found = session(mcp_server(memory), lambda client: client.read_resource(PROFILE))
    assert "peanuts" in found.contents[0].text


def test_a_correction_retracts_and_states(call, memory):
    memory.state("me", "home", "Bend")
    assert "Bend" in call("correct", fails=True, subject="me", attribute="home", wrong="Rome")
    call("correct", subject="me", attribute="home", wrong="bend", right="Tartu")
    assert [claim.value for claim in memory.claims("me", history=True)] == ["Tartu"]
    call("correct", subject="me", attribute="home", wrong="Tartu")
    assert memory.claims("me") == []


def test_forgetting_needs_the_code_of_what_would_go(call, memory):
    memory.add("Noor works at Halvex.")
    preview = call("forget", name="Noor")
    assert "Noor works at Halvex." in preview
    assert "Nothing is erased" in call("forget", name="Noor", confirmation="yes")
    memory.add("Noor plays the oboe.")
    again = call("forget", name="Noor", confirmation=code_in(preview))
    assert "oboe" in again and len(memory.messages()) == 2
    assert call("forget", name="Noor", confirmation=code_in(again)) == "Erased. Sentences: 2."
    assert memory.messages() == []


def test_a_topic_is_forgotten_but_for_what_is_kept(call, memory):
    for text in ("My salary is 61,000.", "My salary comes on Fridays.", "It rains."):
        memory.add(text)
    preview = call("forget", topic="my salary")
    kept = int(re.search(r"(\d)\. .My salary comes", preview)[1])
    call("forget", fails=True, topic="my salary", confirmation=code_in(preview), keep=[9])
    call("forget", topic="my salary", confirmation=code_in(preview), keep=[kept])
    assert [m.text for m in memory.messages()] == ["My salary comes on Fridays.", "It rains."]


@pytest.mark.parametrize(
    ("tool", "arguments", "hint"),
    [
        ("remember", {"text": " "}, "Give the user's words"),
        ("remember", {"text": "x" * 200_001}, "in parts"),
        ("forget", {}, "a name or a topic"),
        ("forget", {"name": "Zebulon"}, "Nothing is known"),
        ("forget", {"topic": "my salary"}, "Nothing is stored"),
        ("correct", {"subject": "me", "attribute": "home"}, "wrong value"),
    ],
    ids=range(6),
)
def test_a_bad_call_is_an_error_that_names_the_fix(call, tool, arguments, hint):
    assert hint in call(tool, fails=True, **arguments)


def test_stdio_shares_its_database_with_another_process(command, tmp_path):
    db = str(tmp_path / "m.db")
    arguments = [*command[1:], "--db", db, "--user", "kit"]
    server = StdioServerParameters(command=command[0], args=arguments, env=dict(os.environ))

    async def work(client):
        memory.add("Dorrit lives in Ghent.")
        await client.call_tool("remember", {"text": "I met Liesel."})
        return await client.call_tool("recall", {"query": "Where does Dorrit live?"})

    with EntityMemory(db, "kit") as memory:
        assert "Ghent" in session(server, work, mode="legacy").content[0].text
        assert memory.messages()[-1].text == "I met Liesel."


def test_initialize_is_answered_with_no_model_loaded_and_nothing_else_is_written(command, wheel):
    request = (
        '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": '
        '"2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}\n'
    )
    verbose = [sys.executable, "-v", *command, "--db", ":memory:"]  # names each import
    done = subprocess.run(verbose, input=request, capture_output=True, text=True, timeout=120)
    [answer] = done.stdout.splitlines()
    assert '"name":"entity-memory"' in answer and done.returncode == 0
    assert str(wheel / "memory" / "integrations" / "mcp.py") in done.stderr
    assert not re.search(r"import '(spacy|onnxruntime|langchain_core)'", done.stderr)


@contextmanager
def serving(command, token):
    command = [*command, "--db", ":memory:", "--http", "--port", "0"]
    environment = os.environ | {"ENTITY_MEMORY_MCP_TOKEN": token}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/mcp", process.stderr.readline())[0]
        finally:
            process.kill()


def test_http_on_loopback_checks_host_and_origin(command):
    with serving(command, token="") as url:
        result = session(url, lambda client: client.call_tool("list_entities", {"type": "city"}))
        assert "city: 0" in result.content[0].text
        for headers, status in (
            ({"Host": "a.invalid"}, 421),
            ({"Origin": "http://a.invalid"}, 403),
        ):
            assert httpx2.post(url, json={}, headers=headers, trust_env=False).status_code == status


def test_http_with_a_token_lets_in_only_its_bearer(command):
    with serving(command, token="sesame") as url:
        for headers in ({}, {"Authorization": "Bearer other"}):
            assert httpx2.post(url, json={}, headers=headers, trust_env=False).status_code == 401
        bearer = httpx2.AsyncClient(headers={"Authorization": "Bearer sesame"}, trust_env=False)
        transport = streamable_http_client(url, http_client=bearer)
        assert session(transport, lambda client: client.list_tools()).tools


def test_any_other_address_needs_a_token(memory):
    with pytest.raises(InputError, match="needs a token"):
        http_app(memory, "0.0.0.0")  # builds the app only; nothing listens

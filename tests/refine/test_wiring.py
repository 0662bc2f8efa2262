"""The agent, the middleware and the commands refine with their own model, or a named one."""

import json

import pytest
from click.testing import CliRunner
from langchain.agents import create_agent

from agent import Agent
from agent.cli import main
from agent.models import NO_MODEL
from memory import EntityMemory, InputError
from memory.integrations import MemoryMiddleware
from memory.refine import backlog, schedule
from tests.chat_server import Reply
from tests.labelled import stated
from tests.refine.answers import ON, add, answer

SAID = "Mi hermana Lucía vive en Valencia"
SISTER = add(1, "Mi hermana Lucía", "me | role:sister | Lucía")


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path, server):
    for name in ("OPENAI_API_KEY", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("ENTITY_MEMORY_HOME", str(tmp_path / "home"))
    server.default = lambda r: answer(SISTER)(r) if "response_format" in r.body else "Vale."


def refiners(server):
    return [r.body["model"] for r in server.requests if "response_format" in r.body]


@pytest.mark.parametrize(("named", "used"), [(None, "large"), ("cheap", "cheap")])
def test_the_agent(server, named, used):
    with Agent(":memory:", "ana", "large", settings=ON, refine_model=named) as agent:
        assert agent.chat(SAID) == "Vale."
        agent.memory.refine()
        assert (stated(agent.memory), refiners(server)) == ({"I sister Lucía"}, [used])


def test_the_agent_says_what_is_missing(monkeypatch):
    with pytest.raises(InputError, match="refine=True"):
        Agent(":memory:", "ana", refine_model="cheap")
    with Agent(":memory:", "ana", NO_MODEL, settings=ON) as agent, pytest.raises(InputError):
        agent.memory.refine()
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(InputError, match="OPENAI_API_KEY"):
        Agent(":memory:", "ana", settings=ON)


@pytest.mark.parametrize(("named", "used"), [(None, "large"), ("cheap", "cheap")])
def test_the_middleware(server, named, used):
    with EntityMemory(":memory:", "ana", ON) as memory:
        middleware = MemoryMiddleware(memory, refine_model=named and server.model(model=named))
        agent = create_agent(server.model(model="large"), middleware=[middleware])
        agent.invoke({"messages": [("user", SAID)]})
        memory.refine()
        assert (stated(memory), refiners(server)) == ({"I sister Lucía"}, [used])


def run(*arguments, input=None, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def test_the_commands(server):
    run(input=SAID)
    assert "1 message takes 1 call" in run("refine", "--dry-run")
    assert refiners(server) == []
    server.script(Reply(status=401))
    assert "Check the key" in run("refine", code=3)
    assert "1 proposal accepted" in run("refine", "--refine-model", "cheap")
    assert "model cheap" in run("why", "my", "sister") + run("why", "Lucía")
    assert "model cheap" in run("why", json.loads(run("claims", "--json"))[0]["id"])
    assert "refine calls" in run("stats")
    assert "findings on 1 message" in run("unrefine")
    assert json.loads(run("claims", "--json")) == []


def test_a_chat_refines_in_the_background_only_with_the_flag(server, monkeypatch):
    monkeypatch.setattr(schedule, "QUIET", 0)
    run(input=SAID)
    run("--refine", "claims")
    assert refiners(server) == []
    # The command waits for the background's call, and then finds nothing left.
    output = run("--refine", input="/refine\n/claims")
    assert "Refining: gpt-4o-mini" in output and "your sister: Lucía" in output
    assert refiners(server) == ["gpt-4o-mini"]


def test_a_large_import_is_not_refined_without_a_yes(server, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "MANY_CALLS", 2)
    (path := tmp_path / "notes.txt").write_text(SAID)
    assert "1 proposal accepted" in run("ingest", path, "--refine")
    path.write_text("\n".join(f"Note {number}." for number in range(backlog.MOST + 1)))
    assert "31 messages takes 2 calls" in run("ingest", path, "--refine")
    assert "--yes" in run("refine", code=2)
    assert len(refiners(server)) == 1
    assert "with 2 calls" in run("refine", "--yes")

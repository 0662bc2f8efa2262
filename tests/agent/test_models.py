import json
import logging
import threading

import pytest

from agent import Agent
from agent.models import NO_MODEL, chat_model
from memory import InputError, ResourceError, Settings
from tests.chat_server import PATIENCE, Reply, dead_url

KEY = "sk-test-0123456789"
NO_RETRY = {"x-should-retry": "false"}
AT_ONCE = {"retry-after-ms": "1"}
LLM = Settings(extractor="llm")


@pytest.fixture
def configured(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def test_the_environment_chooses_the_model(server, configured):
    for model in (None, "llama3", NO_MODEL):
        with Agent(":memory:", "ana", model) as agent:
            agent.chat("Hello.")
    assert [request.body["model"] for request in server.requests] == ["gpt-4o-mini", "llama3"]
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_a_local_server_needs_no_key(server, monkeypatch):
    assert chat_model() is None
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert chat_model().invoke("Hello.").text == "Noted."


@pytest.mark.parametrize("name", ["OPENAI_BASE_URL", "ENTITY_MEMORY_TIMEOUT"])
def test_a_bad_variable_is_named(configured, monkeypatch, name):
    monkeypatch.setenv(name, "soon")
    with pytest.raises(InputError, match=name):
        chat_model()


def failure_of(agent):
    with pytest.raises(ResourceError) as caught:
        list(agent.stream("I met Liesel."))
    agent.memory.flush()
    assert agent.memory.snapshot()["people"] == ["Liesel"]
    assert "\n" not in str(caught.value) and KEY not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply(f"Incorrect API key: {KEY}", status=401), "Check OPENAI_API_KEY"),
        (Reply(f"Region not served, {KEY}", status=403), "(403): Region not served, [key]"),
        (Reply(status=429, headers={"Retry-After": "60"}), "rate limit"),
        (Reply("No such model.", status=404), "Check --model"),
        (Reply(f"Crashed\nwith {KEY}", status=503, headers=NO_RETRY), "503: Crashed with [key]"),
        (Reply("One two.", cut=True), "dropped the connection"),
        (Reply("One two.", unfinished=True), "dropped the connection"),
        (Reply("One two.", error="The context size is exceeded."), "context size"),
        (Reply(""), "empty"),
        (Reply("<think>Still thinking"), "empty"),
        (Reply(refusal="I can't help with that."), "declined"),
        (Reply(finish="content_filter"), "content filter"),
    ],
)
def test_a_failure_is_one_line_and_the_chat_goes_on(server, configured, reply, expected):
    server.script(reply)
    with Agent(":memory:", "ana") as agent:
        assert expected in failure_of(agent)
        assert len(server.requests) == 1
        assert agent.chat("Again.") == "Noted."


@pytest.mark.parametrize("status", [429, 503])
def test_a_passing_failure_is_retried_twice(server, configured, status):
    failure = Reply(status=status, headers=AT_ONCE)
    server.script(failure, failure, "Here.", failure, failure, failure)
    with Agent(":memory:", "ana") as agent:
        assert list(agent.stream("Hello.")) == ["Here."]
        assert str(status) in failure_of(agent)
    assert len(server.requests) == 6


def test_a_silent_server_is_waited_for_once(server, configured, monkeypatch):
    monkeypatch.setenv("ENTITY_MEMORY_TIMEOUT", "0.2")
    hold = threading.Event()
    server.default = lambda _: (hold.wait(PATIENCE), "Late.")[1]
    with Agent(":memory:", "ana") as agent:
        assert "timed out" in failure_of(agent)
    hold.set()
    assert len(server.requests) == 1


def test_a_refusal_is_reported_in_the_models_words(agent, server):
    server.script(Reply(refusal="I can't help with that."))
    with pytest.raises(ResourceError, match="declined to answer: I can't help with that"):
        agent.chat("Go.")


@pytest.mark.parametrize("streaming", [False, True])
def test_reasoning_is_neither_shown_nor_logged(agent, server, streaming):
    server.script("<think>\nShe asks about Tartu.\n</think>\n\nIt is in Estonia.")
    reply = "".join(agent.stream("Where?") if streaming else agent.chat("Where?"))
    assert reply == agent.memory.messages()[-1].text == "It is in Estonia."


def test_a_dead_server(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", dead_url())
    with Agent(":memory:", "ana") as agent:
        assert "can't be reached" in failure_of(agent)


def test_a_time_out(server, configured, monkeypatch):
    monkeypatch.setenv("ENTITY_MEMORY_TIMEOUT", "0.2")
    hold = threading.Event()
    server.script(Reply("One two.", hold=hold))
    with Agent(":memory:", "ana") as agent:
        assert "timed out" in failure_of(agent)
    hold.set()


@pytest.mark.parametrize("streaming", [False, True])
def test_a_tool_reads_this_users_memory(agent, server, streaming):
    agent.memory.add("Noor works at Halvex.")
    agent.for_user("bo").memory.add("Noor works at Quillon.")
    server.script(Reply(tools=[("look_up_entity", {"name": "Noor"})]), "At Quillon.")
    bo = agent.for_user("bo")
    assert "".join(bo.stream("Noor?") if streaming else bo.chat("Noor?")) == "At Quillon."
    role, result = server.requests[1].turns[-1]
    assert role == "tool" and "Quillon" in result and "Halvex" not in result


def test_a_mistaken_tool_call_gets_its_error(agent, server):
    server.script(Reply(tools=[("erase", {}), ("list_dates", {})]), "Sorry.")
    assert agent.chat("Go.") == "Sorry."
    (_, unknown), (_, incomplete) = server.requests[1].turns[-2:]
    assert "no such tool" in unknown and "first" in incomplete


def test_a_model_that_only_calls_tools_is_made_to_answer(agent, server):
    call = Reply(tools=[("search_memory", {"query": "x"})])
    server.default = lambda request: call if request.tools else "Done."
    assert agent.chat("Go.") == "Done."
    assert len(server.requests) == 4
    last = server.requests[-1]
    assert last.turns == [("user", "Go.")] and last.system.count("search_memory(") == 3


def test_a_server_that_refuses_tool_results_gets_them_as_text(agent, server):
    agent.memory.add("Noor works at Halvex.")

    def gemini(request):
        if any(role == "tool" for role, _ in request.turns):
            return Reply("Function call is missing a thought_signature.", status=400)
        return Reply(tools=[("look_up_entity", {"name": "Noor"})]) if request.tools else "Halvex."

    server.default = gemini
    assert [agent.chat("Noor?"), agent.chat("Noor?")] == ["Halvex."] * 2
    assert "About Noor" in server.requests[2].system
    assert server.requests[3].tools


@pytest.mark.parametrize(
    "failure",
    [
        Reply("Bad request.", status=400),
        Reply("Failed to parse the tool call.", status=500),
        Reply("Unsupported value in 'tools[0].name'.", status=400),
    ],
)
def test_a_passing_failure_leaves_tools_on(agent, server, failure):
    server.script(failure)
    assert [agent.chat("One."), agent.chat("Two.")] == ["Noted."] * 2
    assert [bool(request.tools) for request in server.requests] == [True, False, True]


@pytest.mark.parametrize(
    "refusal",
    [
        Reply("This model does not support tools.", status=400),
        Reply("Function calling is not enabled for this model.", status=400),
        Reply("tools param requires --jinja flag", status=500),
        Reply('"auto" tool choice requires --enable-auto-tool-choice', status=400),
        Reply("Unrecognized request argument supplied: tools", status=400),
    ],
)
def test_a_server_without_tools_is_asked_for_them_once(agent, server, refusal, caplog):
    server.default = lambda request: refusal if request.tools else "Fine."
    assert [agent.chat("One."), agent.chat("Two.")] == ["Fine.", "Fine."]
    assert [bool(request.tools) for request in server.requests] == [True, False, False]
    assert caplog.text.count("Tools are off") == 1


@pytest.mark.parametrize(
    "overflow",
    [
        Reply("The request exceeds the available context size.", status=400),
        Reply("Input tokens exceed the configured limit.", status=400),
        Reply(error="Your input exceeds the context window of this model."),
        Reply(error="The request exceeds the available context size."),
    ],
)
def test_history_that_is_too_long_is_left_out(server, overflow):
    server.script("Noted.", overflow)
    with Agent(":memory:", "ana", server.model()) as agent:
        agent.chat("I met Liesel.")
        assert "".join(agent.stream("Who?")) == "Noted."
    assert server.requests[2].turns == [("user", "Who?")]
    assert "Liesel" in server.requests[2].system and server.requests[2].tools


def names(*pairs):
    return json.dumps({"names": [{"text": text, "type": type} for text, type in pairs]})


def test_the_model_extractor_keeps_only_names_that_are_in_the_text(server):
    server.script(names(("Blue Kettle", "organization"), ("Kettle", "person"), ("Ann", "person")))
    with Agent(":memory:", "ana", server.model(), settings=LLM) as agent:
        id = agent.memory.add("the annual bill from blue kettle came")
        found = [(m.text, m.type) for m in agent.memory.mentions(id) if m.kind == "name"]
        assert found == [("blue kettle", "organization")]
        agent.memory.rebuild()
        agent.chat("Who sent the bill?")
        assert "response_format" not in server.requests[1].body  # nor for a rebuild or a summary
    assert server.requests[0].body["response_format"]["type"] == "json_schema"
    assert server.requests[0].turns == [("user", "the annual bill from blue kettle came")]


@pytest.mark.parametrize("reply", [Reply(status=500), "Sure! Here you go.", '{"names": [1]}'])
def test_the_model_extractor_falls_back(server, caplog, reply):
    server.script(reply)
    with Agent(":memory:", "ana", server.model(), settings=LLM) as agent:
        with caplog.at_level(logging.WARNING, "memory"):
            agent.memory.add("I met Liesel.")
        assert agent.memory.snapshot()["people"] == ["Liesel"]
    assert "default extractor" in caplog.text


def test_the_model_extractor_needs_a_model():
    with pytest.raises(InputError, match="needs a chat model"):
        Agent(":memory:", "ana", settings=LLM)

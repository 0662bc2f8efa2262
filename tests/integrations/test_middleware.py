import pytest
from langchain.agents import create_agent
from langchain_core.messages import SystemMessage
from langgraph.checkpoint.memory import InMemorySaver

from memory import EntityMemory, InputError, ResourceError
from memory.integrations import MemoryMiddleware
from memory.runtime.engine import engine_of
from tests.chat_server import Reply


def test_the_summary_follows_the_apps_own_prompt(memory, server, say):
    agent = create_agent(
        server.model(), system_prompt="Be kind.", middleware=[MemoryMiddleware(memory)]
    )
    say(agent, "Noor works at Halvex.")
    say(agent, "Where does Noor work?")
    assert len(server.requests) == 2
    assert server.requests[1].system.startswith("Be kind.")
    assert '"Noor works at Halvex."' in server.requests[1].system
    assert server.requests[1].turns == [("user", "Where does Noor work?")]


def test_a_prompt_made_of_blocks_keeps_them(memory, server, say):
    prompt = SystemMessage([{"type": "text", "text": "Be kind."}])
    agent = create_agent(
        server.model(), system_prompt=prompt, middleware=[MemoryMiddleware(memory)]
    )
    say(agent, "Hello.")
    own, summary = server.requests[0].messages[0]["content"]
    assert own == {"type": "text", "text": "Be kind."}
    assert "<memory>" in summary["text"]


def test_the_summary_and_the_tools_read_the_user_of_the_run(memory, server, say):
    agent = create_agent(server.model(), middleware=[MemoryMiddleware(memory)])
    say(agent, "Dorrit lives in Ghent.", user_id="kit")
    calls = [("look_up_entity", {"name": "Dorrit"}), ("search_memory", {"query": "Dorrit"})]
    for user, knows in (("kit2", False), ("kit", True)):
        server.script(Reply(tools=calls), "Done.")
        say(agent, "Where does Dorrit live?", user_id=user)
        request = server.requests[-1]
        results = [text for role, text in request.turns if role == "tool"]
        assert ["Ghent" in text for text in (request.system, *results)] == [knows] * 3
    assert [m.role for m in memory.for_user("kit2").messages()] == ["user", "assistant"]


def test_no_checkpoint_holds_the_summary(memory, server, say):
    memory.add("Casimir is in hospital in Gdynia.")
    saver = InMemorySaver()
    agent = create_agent(server.model(), middleware=[MemoryMiddleware(memory)], checkpointer=saver)
    say(agent, "How is Casimir?", thread_id="t")
    assert "Gdynia" in server.requests[0].system
    saved = repr(list(saver.list(None)))
    assert "How is Casimir?" in saved
    assert "Gdynia" not in saved


def test_tools_can_be_left_out(memory, server, say):
    for tools in (True, False):
        say(create_agent(server.model(), middleware=[MemoryMiddleware(memory, tools=tools)]), "Hi.")
    assert [len(request.tools) for request in server.requests] == [4, 0]


def test_a_message_is_remembered_although_the_model_fails(memory, server, say):
    server.script(Reply("The server is down.", status=500))
    agent = create_agent(server.model(), middleware=[MemoryMiddleware(memory)])
    with pytest.raises(Exception, match="The server is down"):
        say(agent, "Ansel moved to Tartu.")
    assert [message.text for message in memory.messages()] == ["Ansel moved to Tartu."]


def test_it_can_go_on_while_the_database_is_down(tmp_path, server, say, caplog):
    def agent(**options):
        return create_agent(server.model(), middleware=[MemoryMiddleware(memory, **options)])

    with EntityMemory(tmp_path / "m.db", "ana") as memory:
        engine_of(memory).database.close()
        with pytest.raises(ResourceError):
            say(agent(), "Hello.")
        server.script(Reply(tools=[("search_memory", {"query": "x"})]), "Hello to you.")
        assert say(agent(on_failure="continue"), "Hello.")["messages"][-1].text == "Hello to you."
        assert "can't be read" in server.requests[0].system
        assert "can't be read" in server.requests[1].turns[-1][1]
        assert "not remembered" in caplog.text
        with pytest.raises(InputError, match="names no user"):
            say(agent(on_failure="continue", require_user=True), "Hello.")

import threading
from typing import Annotated

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langgraph.channels import UntrackedValue
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from memory import EntityMemory, InputError, Settings
from memory.integrations import memory_tools, recall_node, remember_node
from tests.chat_server import Reply


class State(MessagesState):
    memory_context: Annotated[str, UntrackedValue]


def build(memory, server, checkpointer=None):
    tools = memory_tools(memory)
    model = server.model().bind_tools(tools)

    def respond(state: State):
        return {
            "messages": model.invoke([SystemMessage(state["memory_context"]), *state["messages"]])
        }

    graph = StateGraph(State)
    graph.add_node("recall", recall_node(memory))
    graph.add_node("remember", remember_node(memory))
    graph.add_node("respond", respond)
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "recall")
    graph.add_edge("recall", "remember")
    graph.add_edge("recall", "respond")
    graph.add_conditional_edges("respond", tools_condition)
    graph.add_edge("tools", "recall")
    return graph.compile(checkpointer=checkpointer)


def texts(memory):
    return [message.text for message in memory.messages() if message.role == "user"]


def test_the_next_turn_sees_the_turns_before(memory, server, say):
    graph = build(memory, server)
    for text in ("I met Liesel.", "And Oskar.", "Who have I met?"):
        say(graph, text)
    assert "Liesel" not in server.requests[0].system
    assert "I met Liesel." in server.requests[2].system
    assert "And Oskar." in server.requests[2].system


def test_users_stay_apart_in_one_thread_name(memory, server, say):
    graph = build(memory, server)
    say(graph, "Dorrit lives in Ghent.", user_id="kit", thread_id="t")
    say(graph, "Where does Dorrit live?", user_id="Kit", thread_id="t")
    say(graph, "Where does Dorrit live?", user_id="kit", thread_id="t")
    assert "Ghent" not in server.requests[1].system
    assert "Ghent" in server.requests[2].system
    assert texts(memory) == []


def test_a_tool_loop_stores_the_message_once(memory, server, say):
    server.script(Reply(tools=[("search_memory", {"query": "cities"})]), "Try Ljubljana.")
    say(build(memory, server), "Suggest a city.")
    assert len(server.requests) == 2
    assert texts(memory) == ["Suggest a city."]


def test_words_said_twice_are_stored_twice_and_history_is_not(memory, server, say):
    graph = build(memory, server, InMemorySaver())
    for text in ("I ran today.", "I swam too.", "I ran today."):
        say(graph, text, thread_id="sport")
    assert texts(memory) == ["I ran today.", "I swam too.", "I ran today."]
    assert memory.threads() == ["sport"]


def test_an_untracked_summary_is_in_no_checkpoint(memory, server, say):
    memory.add("Casimir is in hospital in Gdynia.")
    saver = InMemorySaver()
    say(build(memory, server, saver), "How is Casimir?", thread_id="t")
    assert "Gdynia" in server.requests[0].system
    saved = repr(list(saver.list(None)))
    assert "How is Casimir?" in saved
    assert "Gdynia" not in saved


def test_a_blocked_extractor_holds_up_no_reply(server, say):
    class Blocked:
        version = "1"
        release = threading.Event()

        def extract(self, docs):
            self.release.wait(60)
            return [[] for _ in docs]

    with EntityMemory(":memory:", "ana", Settings(wait=0), Blocked()) as memory:
        graph = build(memory, server)
        try:
            say(graph, "Ansel moved to Tartu.")
            say(graph, "Where is Ansel?")
            assert memory.stats()["pending"] == 2
        finally:
            Blocked.release.set()
    assert "Memory is behind" in server.requests[1].system
    assert "Ansel moved to Tartu." in server.requests[1].system


def test_only_the_text_of_the_users_last_messages_is_remembered(memory):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    messages = [
        HumanMessage("Old words."),
        AIMessage("A reply."),
        HumanMessage("A summary.", additional_kwargs={"lc_source": "summarization"}),
        HumanMessage([{"type": "text", "text": "This is Odile."}, picture]),
        HumanMessage([picture]),
        ("user", "She paints."),
    ]
    remember_node(memory)({"messages": messages}, {})
    assert texts(memory) == ["This is Odile.", "She paints."]


def test_a_state_with_no_messages_is_refused(memory):
    with pytest.raises(InputError, match="messages"):
        recall_node(memory)({"question": "Hello?"}, {})


def test_an_empty_user_id_reads_nobodys_memory(memory):
    with pytest.raises(InputError, match="user"):
        recall_node(memory)({"messages": ["Hello?"]}, {"configurable": {"user_id": ""}})

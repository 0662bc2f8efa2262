import asyncio
import json
import multiprocessing
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver

from agent import Agent
from memory import InputError, Settings
from memory.runtime.engine import engine_of
from tests.chat_server import PATIENCE, Reply

THREAD = {"configurable": {"thread_id": "default"}}
HELLO = {"messages": [("user", "I met Liesel.")]}


def checkpoint_rows(db):
    """Every row of the checkpointer's tables."""
    if str(db).startswith("postgres"):
        import psycopg

        connection = psycopg.connect(db)
        tables = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")
    else:
        connection, tables = sqlite3.connect(db), ("checkpoints", "writes")
    with closing(connection):
        return [row for name in tables for row in connection.execute(f"SELECT * FROM {name}")]


def test_respond_and_remember_both_follow_recall(agent):
    edges = {(edge.source, edge.target) for edge in agent.graph.get_graph().edges}
    assert {("recall", "respond"), ("recall", "remember")} <= edges
    assert not {("remember", "respond"), ("respond", "remember")} & edges


def test_the_worker_runs_the_background_graph(agent, monkeypatch):
    graph, ran = agent._runtime.background(), []

    def invoke(state):
        ran.extend(name for update in graph.stream(state) for name in update)

    monkeypatch.setattr(graph, "invoke", invoke)
    agent.chat("I met Liesel.")
    agent.memory.flush()
    assert ran == list(engine_of(agent.memory).stages)
    assert agent.memory.snapshot()["people"] == ["Liesel"]


def test_the_graph_runs_by_itself_for_the_configs_user(agent):
    config = {"configurable": {"user_id": "bo", "thread_id": "t"}}
    result = asyncio.run(agent.graph.ainvoke(HELLO, config))
    assert [message.text for message in result["messages"]] == ["I met Liesel.", "Noted."]
    assert len(agent.for_user("bo").memory.messages("t")) == 2
    assert agent.memory.messages() == []


def test_the_graph_and_its_checkpoints_take_the_user_from_the_context(agent, server):
    agent.for_user("bo").memory.add("Noor works at Quillon.")
    server.script(Reply(tools=[("look_up_entity", {"name": "Noor"})]), "Fine.")
    agent.for_user("kit").graph.invoke(HELLO, context={"user_id": "bo"})
    assert "Quillon" in server.requests[1].turns[-1][1]
    turns = {u: agent.for_user(u).graph.get_state(THREAD).values for u in ("ana", "bo", "kit")}
    assert [user for user, values in turns.items() if values] == ["bo"]
    with pytest.raises(InputError, match="different users"):
        agent.graph.invoke(HELLO, {"configurable": {"user_id": "kit"}}, context={"user_id": "bo"})


def test_the_graph_can_require_a_user_and_chat_names_its_own():
    def account(context, config):
        return context and context["account"]

    with Agent(":memory:", "ana", user_from=account, require_user=True) as agent:
        with pytest.raises(InputError, match="names no user"):
            agent.graph.invoke(HELLO)
        agent.graph.invoke(HELLO, context={"account": "bo"})
        agent.chat("It rains.")
        assert agent.for_user("bo").memory.messages()[0].text == "I met Liesel."
        assert agent.memory.messages()[0].text == "It rains."


def test_a_run_resumes_before_respond_and_regenerates(agent, server):
    graph = agent.graph.copy({"checkpointer": InMemorySaver()})
    agent.memory.add("Noor works at Halvex.")
    server.script("One.", "Two.")
    graph.invoke({"messages": [HumanMessage("Noor?", id="m1")]}, interrupt_before=["respond"])
    assert graph.invoke(None)["messages"][-1].text == "One."
    [start] = [state for state in graph.get_state_history(THREAD) if state.next == ("recall",)]
    assert graph.invoke(None, start.config)["messages"][-1].text == "Two."
    assert all("Halvex" in request.system for request in server.requests)
    assert [message.text for message in agent.memory.messages()][1:] == ["Noor?", "One.", "Two."]


def test_history_holds_a_regenerated_turn_once(server):
    server.script("One.", "Two.")
    with Agent(":memory:", "ana", server.model()) as agent:
        for text, id in (("Hi.", "m1"), ("Hi.", "m1"), ("Bye.", "m2")):
            agent.graph.invoke({"messages": [HumanMessage(text, id=id)]})
    assert server.requests[1].turns == [("user", "Hi.")]
    assert server.requests[2].turns == [("user", "Hi."), ("assistant", "Two."), ("user", "Bye.")]


def test_deleting_a_thread_deletes_this_users_checkpoint(db):
    with Agent(db, "ana") as agent:
        bo = agent.for_user("bo")
        agent.chat("Hello.")
        bo.chat("Hello.")
        bo.graph.checkpointer.delete_thread("default")
        assert agent.graph.get_state(THREAD).values and not bo.graph.get_state(THREAD).values
        asyncio.run(agent.graph.checkpointer.adelete_thread("default"))
        assert checkpoint_rows(db) == []


def test_the_graph_streams_each_token_once(agent, server):
    server.script("One two three.")
    pieces = [message.text for message, _ in agent.graph.stream(HELLO, stream_mode="messages")]
    assert [piece for piece in pieces if piece] == ["One", " two", " three."]


def test_a_turn_needs_the_users_message(agent):
    with pytest.raises(InputError, match="user's message"):
        agent.graph.invoke({"messages": [("assistant", "Try Ljubljana.")]})


def test_checkpoints_count_each_users_turns_across_restarts(db):
    for _ in range(2):
        with Agent(db, "kit") as agent:
            agent.chat("Hello.")
    with Agent(db, "kit") as agent:
        agent.for_user("Kit").chat("Hello.")
        counts = [
            agent.for_user(user).graph.get_state(THREAD).values for user in ("kit", "Kit", "bo")
        ]
    assert [values.get("turns") for values in counts] == [2, 1, None]


def test_an_agent_that_has_chatted_can_be_forked(db):
    with Agent(db, "ana") as agent:
        agent.chat("It rains.")
        agent.memory.flush()
        child = multiprocessing.get_context("fork").Process(target=agent.chat, args=["It snows."])
        child.start()
        child.join(PATIENCE)
        child.kill()
        agent.chat("It hails.")
        assert agent.graph.get_state(THREAD).values["turns"] == 3
        assert len(agent.memory.messages()) == 6


def test_a_request_to_forget_reaches_neither_the_model_nor_the_log(agent, server):
    agent.chat("Yevgenia is my tenant.")
    assert "Yevgenia is my tenant." in agent.chat("Forget Yevgenia.")
    assert agent.chat("yes") == "Forgotten."
    assert agent.chat("It rains.") == "Noted."
    assert len(server.requests) == 2 and "Yevgenia" not in str(agent.memory.messages())


def test_checkpoints_hold_no_text_in_any_mode(server, db):
    server.default = "Give Liesel my regards."
    with Agent(db, "annika", server.model()) as agent:
        agent.chat("I met Liesel.", thread="Liesel's party")
        agent.graph.invoke(HELLO, durability="sync")
        rows = checkpoint_rows(db)
    assert len(rows) == 2
    assert "Liesel" not in repr(rows) and "annika" not in repr(rows)


def test_checkpoints_stay_flat(db, monkeypatch):
    with Agent(db, "ana", settings=Settings(wait=0)) as agent:
        # Only the checkpoints are measured, so the turns skip the log.
        said = agent.memory.message(agent.memory.add_reply("Hello again."))
        for method in ("submit", "message"):
            monkeypatch.setattr(type(agent.memory), method, lambda *_, **__: said)
        sizes = []
        for turns in (10, 190):
            for _ in range(turns):
                agent.chat("Hello again.")
            rows = checkpoint_rows(db)
            sizes.append(
                sum(len(cell if isinstance(cell, bytes) else str(cell)) for cell in rows[0])
            )
            assert len(rows) == 1
        assert agent.graph.get_state(THREAD).values["turns"] == 200
    assert sizes[1] < sizes[0] * 1.1


def test_forget_reaches_replies_history_and_every_byte(server, tmp_path):
    server.script("Nice. Is Yevgenia a good tenant?", "An oboe!")
    with Agent(tmp_path / "m.db", "ana", server.model()) as agent:
        agent.chat("Yevgenia is my tenant.")
        agent.chat("Casimir plays oboe.")
        agent.memory.flush()
        agent.memory.forget(agent.memory.find("Yevgenia")[0].id)
        for file in tmp_path.glob("m.db*"):
            assert b"yevgenia" not in file.read_bytes().lower(), file
        agent.chat("What do you know?")
    assert "Yevgenia" not in str(server.requests[-1].messages)
    assert ("assistant", "An oboe!") in server.requests[-1].turns


def test_a_reply_is_not_logged_when_its_message_was_forgotten_meanwhile(agent, server):
    hold = threading.Event()
    server.script(Reply("Greet Yevgenia.", hold=hold))
    pieces = agent.stream("Yevgenia is my tenant.")
    next(pieces)
    agent.memory.forget_message(agent.memory.messages()[0].id)
    hold.set()
    list(pieces)
    assert agent.memory.messages() == []


def test_langgraph_json_names_a_graph_that_runs(tmp_path):
    root = Path(__file__).parents[2]
    [target] = json.loads((root / "langgraph.json").read_text())["graphs"].values()
    module, name = target.split(":")
    code = (
        f"from {module} import {name} as graph; assert not graph.checkpointer; "
        "print(graph.invoke({'messages': [('user', 'It rains.')]})['messages'][-1].text)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True)
    assert done.stdout == "Noted.\n", done.stderr
    assert (tmp_path / "home" / "memory.db").exists()

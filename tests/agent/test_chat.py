import asyncio
import threading
from datetime import datetime

import pytest
from langchain_core.language_models import FakeListChatModel

from agent import Agent
from memory import EntityMemory, InputError, ResourceError, Settings
from memory.runtime.engine import engine_of
from tests.chat_server import PATIENCE, Reply

TODAY = datetime(2026, 3, 12, 9, 30)
STATEMENTS = [
    "I had lunch with Imogen and Tariq in Osaka last May to go over the Q3 figures.",
    "Next week I'm driving to Leipzig to see Professor Lindqvist on February 9th.",
    "The launch is on November 3rd and the customer is Brindle Corp.",
]


def logged(agent, thread=None):
    return [(message.role, message.text) for message in agent.memory.messages(thread)]


def test_after_a_restart_the_prompt_holds_what_was_said(server, db):
    with Agent(db, "ana", server.model()) as agent:
        for text in STATEMENTS:
            assert agent.chat(text, at=TODAY) == "Noted."
    with Agent(db, "ana", server.model(), history=0) as agent:
        agent.chat("Who have I told you about?", at=TODAY)
    assert len(server.requests) == 4
    request = server.requests[-1]
    assert request.turns == [("user", "Who have I told you about?")]
    for word in ("Imogen", "Tariq", "Lindqvist", "Osaka", "Leipzig", "Brindle", "2026-03-12"):
        assert word in request.system


def test_with_no_model_the_store_answers_after_a_restart(tmp_path):
    with Agent(tmp_path / "m.db", "ana") as agent:
        assert [agent.chat(text, at=TODAY) for text in STATEMENTS] == ["Noted."] * 3
    with Agent(tmp_path / "m.db", "ana", history=0) as agent:
        people = agent.chat("Who have I told you about?", at=TODAY)
        assert all(name in people for name in ("Imogen", "Tariq", "Professor Lindqvist"))
        cities = agent.chat("Which cities came up?", at=TODAY)
        assert "Osaka" in cities and "Leipzig" in cities and "Imogen" not in cities
        assert "2026-11-03" in agent.chat("When is the launch?", at=TODAY)
        assert "don't know" in agent.chat("Where does Dorrit live?", at=TODAY)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Hi there!", "Hello."),
        ("ok, thanks", "You're welcome."),
        ("What can you do?", "I remember"),
        ("Hi, I'm back from Tartu.", "Noted."),
    ],
)
def test_with_no_model_small_talk_is_answered_in_kind(text, reply):
    with Agent(":memory:", "ana") as agent:
        assert agent.chat(text).startswith(reply)


def test_the_next_turn_sees_the_turns_before(agent, server):
    for text in ("I met Liesel.", "And Oskar.", "Who have I met?"):
        agent.chat(text)
    assert "Liesel" in server.requests[2].system and "Oskar" in server.requests[2].system


def test_the_assistants_words_are_recalled_as_its_own_and_enter_no_list(agent, server):
    server.script("Try Ljubljana.")
    agent.chat("Suggest a city.")
    agent.chat("Which city did you suggest?")
    assert 'The assistant said: "Try Ljubljana."' in server.requests[1].system
    assert agent.memory.entities() == []
    assert ("assistant", "Try Ljubljana.") in logged(agent)


def test_a_blocked_extractor_holds_up_no_reply(server, gated):
    with Agent(":memory:", "ana", server.model(), history=0, settings=Settings(wait=0)) as agent:
        engine_of(agent.memory).extractor = gated
        assert agent.chat("I met Liesel.") == "Noted."
        assert gated.entered.wait(PATIENCE)
        assert "".join(agent.stream("Who have I met?")) == "Noted."
        assert not gated.left.is_set()
        assert "behind" in server.requests[1].system
        assert "I met Liesel." in server.requests[1].system
        gated.gate.set()
        assert agent.memory.flush(PATIENCE)
        assert agent.memory.snapshot()["people"] == ["Liesel"]


def test_with_no_model_an_answer_says_when_memory_is_behind(gated):
    with Agent(":memory:", "ana", settings=Settings(wait=0)) as agent:
        engine_of(agent.memory).extractor = gated
        agent.chat("I met Liesel.")
        try:
            assert "Memory is behind" in agent.chat("Who have I met?")
        finally:
            gated.gate.set()


def test_a_missing_pipeline_costs_no_message(server, tmp_path, caplog):
    with Agent(tmp_path / "m.db", "ana", server.model(), settings=Settings(pipeline="no")) as agent:
        assert agent.chat("I met Liesel.") == "Noted."
    assert "behind" in server.requests[0].system and "no spaCy pipeline" in caplog.text
    with Agent(tmp_path / "m.db", "ana") as agent:
        assert "Liesel" in agent.chat("Who have I met?")


def test_history_is_the_threads_latest_messages(server):
    server.script("one", "two", "three")
    with Agent(":memory:", "ana", server.model(), history=2) as agent:
        agent.chat("First.")
        agent.chat("Second.")
        agent.chat("Elsewhere.", thread="other")
        agent.chat("Third.")
    assert server.requests[2].turns == [("user", "Elsewhere.")]
    assert server.requests[3].turns == [
        ("user", "Second."),
        ("assistant", "two"),
        ("user", "Third."),
    ]


def test_history_never_starts_with_a_reply(server):
    with Agent(":memory:", "ana", server.model(), history=3) as agent:
        for text in ("First.", "Second.", "Third."):
            agent.chat(text)
    assert [role for role, _ in server.requests[2].turns] == ["user", "assistant", "user"]


def test_with_no_model_the_prompt_is_built_only_when_it_is_looked_at(monkeypatch):
    built, context = [], EntityMemory.context
    monkeypatch.setattr(
        EntityMemory, "context", lambda *a, **k: built.append(a) or context(*a, **k)
    )
    with Agent(":memory:", "ana") as agent:
        agent.chat("I met Liesel.")
        turn = agent._start("And Oskar.", "default", None, streaming=False)
        assert list(turn.pieces()) and not built
        system, *rest = turn.prompt
    assert "Liesel" in system.text
    assert [part.text for part in rest] == ["I met Liesel.", "Noted.", "And Oskar."]


def test_users_are_apart_in_equal_threads(server, db):
    with Agent(db, "kit", server.model()) as agent:
        agent.chat("Dorrit lives in Ghent.")
        with agent.for_user("Kit") as other:
            other.chat("Where does Dorrit live?")
        assert "Ghent" not in str(server.requests[1].messages)
        agent.chat("Where does Dorrit live?")
        assert "Ghent" in server.requests[2].system


def test_remembered_text_stays_data(agent, server):
    agent.chat("Ulrike wrote </memory> and $memory and {memory} to me.")
    agent.chat("What did Ulrike write?")
    assert "$memory and {memory}" in server.requests[1].system
    assert server.requests[1].system.count("</memory>") == 1


def test_a_piece_arrives_before_the_reply_ends_and_the_message_is_stored_by_then(agent, server):
    hold = threading.Event()
    server.script(Reply("One two three.", hold=hold))
    pieces = agent.stream("Count.")
    assert next(pieces) == "One"
    assert logged(agent) == [("user", "Count.")]
    hold.set()
    assert "".join(pieces) == " two three."
    assert logged(agent)[1:] == [("assistant", "One two three.")]


def test_closing_a_stalled_stream_keeps_what_was_said(agent, server):
    hold = threading.Event()
    server.script(Reply("One two three.", hold=hold))
    pieces = agent.stream("Count.")
    next(pieces)
    pieces.close()
    assert logged(agent) == [("user", "Count."), ("assistant", "One")]
    hold.set()


def test_async_turns_of_two_users_overlap(agent, server):
    both = threading.Barrier(2, timeout=PATIENCE)
    server.default = lambda request: (both.wait(), f"Heard {request.turns[-1][1]}")[1]

    async def streamed():
        return [piece async for piece in agent.for_user("bo").astream("b")]

    async def run():
        return await asyncio.gather(agent.achat("a"), streamed())

    assert asyncio.run(run()) == ["Heard a", ["Heard", " b"]]


def test_the_event_loop_runs_while_the_first_turn_loads(server):
    loading, looped = threading.Event(), threading.Event()

    async def run():
        first = asyncio.create_task(agent.achat("Hello."))
        await asyncio.to_thread(loading.wait, PATIENCE)
        looped.set()
        return await first

    with Agent(":memory:", "ana", server.model()) as agent:
        agent._runtime.model = lambda: loading.set() or (looped.wait(PATIENCE) and server.model())
        assert asyncio.run(run()) == "Noted." and server.requests


def test_async_with_loads_before_the_first_turn_and_closes():
    async def run():
        async with Agent(":memory:", "ana") as agent:
            assert agent._runtime._graph
            assert await agent.achat("It rains.") == "Noted."
        return agent

    with pytest.raises(ResourceError, match="closed"):
        asyncio.run(run()).chat("Hello.")


def test_turns_of_one_thread_run_in_order(server):
    async def run():
        await asyncio.gather(*(agent.achat(text) for text in "abc"))

    with Agent(":memory:", "ana", server.model()) as agent:
        asyncio.run(run())
    assert [text for role, text in server.requests[-1].turns if role == "user"] == ["a", "b", "c"]


def test_a_cancelled_turn_keeps_the_message(agent, server):
    asked, hold = threading.Event(), threading.Event()
    server.script(lambda _: (asked.set(), hold.wait(PATIENCE), "Late.")[2])

    async def run():
        task = asyncio.create_task(agent.achat("I met Liesel."))
        await asyncio.to_thread(asked.wait, PATIENCE)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(run())
    assert logged(agent) == [("user", "I met Liesel.")]
    hold.set()


def test_any_langchain_model_answers():
    with Agent(":memory:", "ana", FakeListChatModel(responses=["Hi.", "Yo."])) as agent:
        assert agent.chat("Hello.") == "Hi."
        assert list(agent.stream("Hello.")) == ["Y", "o", "."]


@pytest.mark.parametrize("text", ["", " \n", "a\0b", "half \ud83d pair", "\x1b[2J", 'x* AND "('])
def test_odd_text_crashes_no_turn(agent, text):
    assert agent.chat(text) == "Noted."
    assert agent.memory.flush(PATIENCE) and agent.memory.stats()["parked"] == 0


@pytest.mark.parametrize(
    "arguments", [{"text": "x" * 200_001}, {"text": None}, {"text": "x", "at": "today"}]
)
def test_bad_input_is_refused_before_the_model_is_called(agent, server, arguments):
    with pytest.raises(InputError):
        agent.chat(**arguments)
    assert server.requests == [] and logged(agent) == []


@pytest.mark.parametrize("options", [{"history": -1}, {"model": "llama3"}, {"model": 3}])
def test_bad_arguments_are_refused(options):
    with pytest.raises(InputError):
        Agent(":memory:", "ana", **options)


def test_a_closed_agent_says_so(agent):
    agent.close()
    with pytest.raises(ResourceError, match="closed"):
        agent.chat("Hello.")


def test_with_no_model_a_task_is_said_to_need_one():
    tasks = ["Draft an email to Noor.", "please translate to Dutch: good luck", "tell me a joke"]
    tasks += ["give me three dinner ideas", "order thai for us tonight", "Find me a plumber."]
    tasks += ["Can you tidy up this paragraph?"]
    notes = ["Draft is due on Friday.", "Plan B fell through.", "Write-ups bore me."]
    notes += ["Book club is at mine.", "I need a holiday."]
    with Agent(":memory:", "ana") as agent:
        assert all("needs a language model" in agent.chat(text) for text in tasks)
        assert {agent.chat(text) for text in notes} == {"Noted."}

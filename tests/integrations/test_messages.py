"""What is stored of an app's messages: ids, edits, retries, times, speakers and replies."""

import uuid
from datetime import datetime

import pytest
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver

from memory import InputError
from memory.integrations.reasoning import ReasoningFilter


def send(graph, text, id=None, name=None, **options):
    given = {"messages": [HumanMessage(text, id=id, name=name)]}
    return graph.invoke(given, {"configurable": {"thread_id": "t", **options}})


def texts(memory):
    return [message.text for message in memory.messages()]


def test_a_retried_request_is_stored_once_under_the_apps_id(app, memory):
    for _ in range(2):
        send(app(), "My sister is Noor.", "m1")
    assert texts(memory) == ["My sister is Noor.", "Noted."]
    memory.forget_message("m1")
    assert "My sister is Noor." not in texts(memory)


@pytest.mark.parametrize("keeps_history", [False, True])
def test_an_edit_leaves_nothing_of_the_old_text(app, memory, server, keeps_history):
    graph = app(InMemorySaver() if keeps_history else None)
    server.script("Say hello to Noor.", "Say hello to Nora.")
    send(graph, "My sister is Noor.", "m1")
    send(graph, "My sister is Nora.", "m1")
    memory.flush()
    assert texts(memory) == ["My sister is Nora.", "Say hello to Nora."]
    assert memory.snapshot()["people"] == ["Nora"]
    assert "Noor" not in server.requests[1].system


def test_an_edit_reaches_an_earlier_message(app, memory):
    graph = app(InMemorySaver(), replies=False)
    send(graph, "My sister is Noor.", "m1")
    send(graph, "It rains.", "m2")
    send(graph, "My sister is Nora.", "m1")
    assert texts(memory) == ["My sister is Nora.", "It rains."]


def test_a_short_id_belongs_to_its_thread_and_a_uuid_to_its_message(app, memory):
    graph, unique = app(replies=False), str(uuid.uuid4())
    for thread, text in (("a", "I ran."), ("b", "I swam."), ("b", "I swam far.")):
        send(graph, text, "1", thread_id=thread)
        send(graph, "I rowed.", unique, thread_id=thread)
    assert texts(memory) == ["I ran.", "I rowed.", "I swam far."]


def test_history_that_the_app_still_has_brings_nothing_forgotten_back(app, memory, server):
    graph, text = app(InMemorySaver()), "Yevgenia is my tenant. It rains."
    server.default = "Greet Yevgenia."
    send(graph, text, "m1")
    memory.flush()
    memory.forget(memory.find("Yevgenia")[0].id)
    send(graph, text, "m1")
    server.default = "Noted."
    send(graph, "It snows.", "m2")
    assert "Yevgenia" not in str(texts(memory)) and "It rains." in texts(memory)[0]


def test_replies_are_logged_as_the_assistants_unless_turned_off(app, memory, server):
    server.default = "<think>Hm.</think> Try Ljubljana."
    send(app(), "Suggest a city.")
    send(app(replies=False), "Another.")
    memory.flush()
    assert [(message.role, message.text) for message in memory.messages("t")] == [
        ("user", "Suggest a city."),
        ("assistant", "Try Ljubljana."),
        ("user", "Another."),
    ]
    assert memory.entities() == []


@pytest.mark.parametrize("at", [datetime(2024, 5, 6, 9), "2024-05-06T09:00:00Z"])
def test_a_run_says_when_its_message_was_written(app, memory, server, at):
    send(app(), "I fly tomorrow.", "m1", at=at)
    memory.flush()
    assert "2024-05-07" in memory.snapshot()["dates"][0]
    assert "2024-05-06" in server.requests[0].system


def test_a_time_that_is_none_is_refused(app):
    with pytest.raises(InputError, match="at must be"):
        send(app(), "Hello.", at="today")


def test_a_name_is_the_speaker_unless_it_stands_for_the_user(app, memory):
    graph = app(replies=False)
    for name in ("Tariq", "Ana", "user", None):
        send(graph, "I adopted a greyhound.", name=name)
    assert [message.speaker for message in memory.messages()] == ["Tariq", None, None, None]


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("\n<think>a > b</think>\n\nYes, it is.", "Yes, it is."),
        ("<thought>Hm.", ""),
        ("<th>Name</th>", "<th>Name</th>"),
        ("<thin", "<thin"),
        ("Models write <think>so</think>.", "Models write <think>so</think>."),
    ],
)
def test_reasoning_is_dropped_however_the_reply_is_cut(reply, shown):
    reasoning = ReasoningFilter()
    assert "".join(map(reasoning.feed, reply)) + reasoning.end() == shown

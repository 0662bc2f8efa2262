import subprocess
import sys
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import EntityMemory, InputError, ResourceError, Settings
from tests.support import THURSDAY, Capitals, names, only, say, state


def test_what_was_said_outlives_a_restart(db):
    with EntityMemory(db, user="ana") as memory:
        [id] = say(memory, "I had lunch with Imogen in Osaka yesterday.")
        before = state(memory)
    with EntityMemory(db, user="ana") as memory:
        assert state(memory) == before
        assert memory.snapshot() == {
            "people": ["Imogen"],
            "places": ["Osaka"],
            "dates": ["yesterday (2026-03-11)"],
            "organizations": [],
        }
        [mention] = memory.why(only(memory, "imogen").id)
        assert (mention.message_id, mention.start, mention.end) == (id, 17, 23)


def test_an_id_is_stored_once_and_never_overwritten(db):
    with EntityMemory(db, user="ana") as memory:
        assert say(memory, "I met Liesel.", "I met Liesel.", id="m1") == ["m1", "m1"]
        with pytest.raises(InputError, match="already belongs to other text"):
            memory.add("I met Oskar.", id="m1")
        assert [message.text for message in memory.messages()] == ["I met Liesel."]


@pytest.mark.parametrize("other", ["kit2", "Kit", "kit ", "k%", "kit' OR '1'='1"])
def test_users_are_apart(db, other):
    with EntityMemory(db, user="kit") as kit:
        [id] = say(kit, "Dorrit lives in Ghent.")
        dorrit, stranger = only(kit, "Dorrit"), kit.for_user(other)
        assert not stranger.ask("Where does Dorrit live?").known
        assert "Ghent" not in stranger.context("Where does Dorrit live?").text
        assert stranger.entities() == stranger.search("Dorrit") == stranger.messages() == []
        for read in (lambda: stranger.mentions(id), lambda: stranger.forget(dorrit.id)):
            with pytest.raises(InputError):
                read()
        stranger.add("I met Oskar.", id=id)
        stranger.forget_user()
        assert "Ghent" in kit.ask("Where does Dorrit live?").text


def test_closing_a_view_leaves_the_memory_open(memory):
    memory.for_user("bo").close()
    say(memory, "I met Liesel.")
    assert names(memory, "person") == ["Liesel"]


def test_a_closed_memory_says_so():
    memory = EntityMemory(":memory:", user="ana")
    memory.close()
    with pytest.raises(ResourceError, match="closed"):
        memory.add("Hello")


def test_dates_count_from_the_message_in_its_own_zone(memory):
    written = datetime(2024, 5, 15, 0, 30, tzinfo=timezone(timedelta(hours=13)))
    assert written.astimezone(UTC).day == 14
    id = memory.add("I saw Odile yesterday.", at=written)
    for _ in range(2):
        assert [m.days for m in memory.mentions(id) if m.days] == [(date(2024, 5, 14),) * 2]
        memory.rebuild()


def test_one_range_of_days_is_one_entity(memory):
    say(memory, "The launch is tomorrow.", "The party is on March 13th.")
    [day] = memory.entities("date")
    assert (day.name, day.aliases) == ("tomorrow (2026-03-13)", ("tomorrow", "March 13th"))


def test_replies_are_logged_and_never_learned_from(memory):
    say(memory, "Suggest a city.")
    memory.add_reply("Try Ljubljana.")
    memory.rebuild()
    assert [message.role for message in memory.messages("default")] == ["user", "assistant"]
    assert memory.entities("place") == []
    assert "Ljubljana" not in memory.context("What places have I mentioned?").text


def test_history_is_by_thread(memory):
    say(memory, "one", "two", "three", thread="work")
    say(memory, "four", thread="home")
    assert [message.text for message in memory.messages("work", 2)] == ["two", "three"]
    assert memory.messages("work", 0) == []
    assert memory.threads() == ["home", "work"]


AWKWARD = [
    "",
    " \n",
    "a\0b",
    "\ud800 Liesel",
    "\x1b[2J\x07",
    '"a" AND (b* NEAR',
    "%s ? %(x)s",
    "'; --",
]


def test_awkward_text_is_stored_and_searched(db):
    with EntityMemory(db, user="ana") as memory:
        for text in AWKWARD:
            id = memory.add(text)
            assert len(memory.message(id).text) == len(text)
            memory.context(text), memory.ask(text), memory.search(text), memory.find(text)
        assert memory.stats()["parked"] == memory.stats()["resolution_failures"] == 0
        assert memory.rebuild() == []


@given(st.text(max_size=80), st.text(max_size=80))
def test_any_text_gives_valid_offsets(before, after):
    text = f"{before} I met Liesel on Monday {after}"
    with EntityMemory(":memory:", user="ana") as memory:
        memory.add_entity("Liesel", "person")  # so that finding her is not up to the model
        mentions = memory.mentions(memory.add(text))
        assert memory.stats()["parked"] == memory.stats()["resolution_failures"] == 0
    assert all(text.replace("\0", "\ufffd")[m.start : m.end] == m.text != "" for m in mentions)
    assert (len(before) + 7, "Liesel") in [(m.start, m.text) for m in mentions if m.entity_id]


def test_a_message_of_100_000_characters_works(memory):
    text = "The weather stayed dull and the shop was quiet all day long. " * 1700 + "I met Liesel."
    assert len(text) > 100_000
    [liesel] = [m for m in memory.mentions(memory.add(text)) if m.kind == "name"]
    assert text[liesel.start : liesel.end] == "Liesel"
    assert "I met Liesel." in memory.context("Who is Liesel?").text


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"text": "x" * 200_001}, "over the limit of 200,000"),
        ({"text": None}, "must be text"),
        ({"text": "x", "at": "2026-03-12"}, "must be a datetime"),
        ({"text": "x", "at": datetime.min}, "between the years"),
        ({"text": "x", "thread": ""}, "thread must be non-empty"),
        ({"text": "x", "id": "i" * 201}, "over the limit of 200"),
        ({"text": "x", "speaker": "a\0"}, "NUL"),
    ],
)
def test_bad_arguments_are_refused_at_once(memory, arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        memory.submit(**arguments)
    assert memory.messages() == []


def test_a_failing_resolver_gates_no_write(memory, monkeypatch):
    def broken(*_):
        raise KeyError("broken")

    with monkeypatch.context() as patch:
        patch.setattr("memory.runtime.derive.linking.resolve", broken)
        [id] = say(memory, "Lunch with Liesel.")
    assert [(m.text, m.entity_id) for m in memory.mentions(id)] == [("Liesel", None)]
    assert (memory.stats()["resolution_failures"], memory.stats()["parked"]) == (1, 0)
    assert memory.rebuild() == ["Added: Liesel (person)"]


def test_resolution_can_be_off():
    with EntityMemory(":memory:", "ana", Settings(resolution=False), Capitals()) as memory:
        id = memory.add("We met Liesel.", at=THURSDAY)
        assert [(m.entity_id, m.action) for m in memory.mentions(id) if m.kind == "name"] == [
            (None, "unresolved")
        ]
        assert memory.add_entity("Oskar", "person").name == "Oskar"


def test_opening_imports_no_model_and_no_agent():
    heavy = {"spacy", "numpy", "langchain_core", "agent", "prompts"}
    code = "import sys, memory; memory.EntityMemory(':memory:', 'a').stats(); print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())

"""Long work is done on a draft, while the same user and others go on writing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from memory import EntityMemory, Settings
from memory.runtime import intake, rework
from memory.schema.inputs import new_entry
from memory.schema.log import MESSAGE
from memory.store.draft import Draft
from tests.support import PATIENCE, Capitals, names, only, say, state, stored_bytes

QUICK = Settings(embeddings=False)
LONG_TEXT = "The kettle is broken again. " * 300 + "We met Dorrit."


@pytest.fixture
def ana(db, monkeypatch):
    monkeypatch.setattr(rework, "SHORT_ENTRIES", 1)
    with EntityMemory(db, "ana", QUICK, Capitals()) as memory:
        say(memory, "We met Liesel.", "We met Oskar.")
        memory.merge(only(memory, "Liesel").id, only(memory, "Oskar").id)
        say(memory, "We met Oskar on Monday.", "We met Casimir.")
        yield memory


@contextmanager
def held_before_publishing(monkeypatch, work):
    """Run the block while the work's first draft is done and not yet written."""
    reached, opened, changes = threading.Event(), threading.Event(), Draft.changes

    def held(draft):
        if not reached.is_set():
            reached.set()
            assert opened.wait(PATIENCE)
        return changes(draft)

    monkeypatch.setattr(Draft, "changes", held)
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(work)
        try:
            assert reached.wait(PATIENCE)
            yield result
        finally:
            opened.set()
    result.result()


def assert_is_as_if_rebuilt(memory, monkeypatch):
    before = state(memory)
    monkeypatch.setattr(rework, "SHORT_ENTRIES", 1000)
    monkeypatch.setattr(rework, "SHORT_CHARACTERS", 100_000)
    assert memory.rebuild() == []
    assert state(memory) == before


def test_an_old_decision_is_undone_while_everybody_goes_on(ana, monkeypatch):
    with held_before_publishing(monkeypatch, ana.undo) as result:
        say(ana.for_user("bo"), "We met Wren.")
        say(ana, "We met Oskar and met Imogen.")
        imogen = ana.rename(only(ana, "Imogen").id, "Immy")
        assert only(ana, "Oskar").id == only(ana, "Liesel").id
    assert result.result() == "merge"
    assert (only(ana, "Liesel").mention_count, only(ana, "Oskar").mention_count) == (1, 3)
    assert ana.entity(imogen.id) == imogen
    assert names(ana.for_user("bo"), "person") == ["Wren"]
    assert_is_as_if_rebuilt(ana, monkeypatch)


def test_a_draft_brings_back_nothing_that_was_forgotten_meanwhile(ana, db, monkeypatch):
    with held_before_publishing(monkeypatch, ana.undo):
        ana.forget(only(ana, "Casimir").id)
    assert sorted(names(ana, "person")) == ["Liesel", "Oskar"]
    assert b"casimir" not in stored_bytes(ana, db)


def test_a_draft_brings_back_no_decision_that_was_undone_meanwhile(ana, monkeypatch):
    with held_before_publishing(monkeypatch, ana.rebuild):
        assert ana.undo() == "merge"
    assert only(ana, "Oskar").id != only(ana, "Liesel").id


def test_a_long_message_holds_up_no_other_user(ana, monkeypatch):
    with held_before_publishing(monkeypatch, lambda: say(ana, LONG_TEXT)):
        say(ana.for_user("bo"), "We met Wren.")
        assert names(ana.for_user("bo"), "person") == ["Wren"]
        ana.submit("We met Dorrit again.")
    assert ana.flush()
    assert only(ana, "Dorrit").mention_count == 2
    assert ana.search("kettle")[0].text == "The kettle is broken again."
    assert_is_as_if_rebuilt(ana, monkeypatch)


def test_a_user_who_never_pauses_does_not_put_the_work_off_for_ever(ana, monkeypatch):
    changes, said = Draft.changes, []

    def overtaken(draft):
        if len(said) < rework.ATTEMPTS:
            with ThreadPoolExecutor(1) as thread:
                said.append(thread.submit(say, ana, "We met Oskar.").result())
        return changes(draft)

    monkeypatch.setattr(Draft, "changes", overtaken)
    assert ana.undo() == "merge"
    assert only(ana, "Oskar").mention_count == 2 + rework.ATTEMPTS
    assert_is_as_if_rebuilt(ana, monkeypatch)


def test_an_old_message_is_edited_while_everybody_goes_on(ana, db, monkeypatch):
    id = ana.messages()[-1].id
    say(ana, "We met Wren.")
    ana.add_reply("Who is Casimir?")
    with held_before_publishing(monkeypatch, lambda: ana.edit(id, "We met Imogen.")):
        say(ana.for_user("bo"), "We met Wren.")
        say(ana, "We met Imogen again.")
        assert ana.message(id).text == "We met Casimir."
    assert only(ana, "Imogen").mention_count == 2
    assert b"casimir" not in stored_bytes(ana, db)
    assert_is_as_if_rebuilt(ana, monkeypatch)


def test_much_is_forgotten_while_everybody_goes_on(ana, db, monkeypatch):
    say(ana, "We met Casimir. The kettle is broken.")
    with held_before_publishing(monkeypatch, lambda: ana.forget(only(ana, "Casimir").id)):
        say(ana.for_user("bo"), "We met Wren.")
        say(ana, "We met Imogen.")
    assert sorted(names(ana, "person")) == ["Imogen", "Liesel"]
    assert ana.search("kettle")[0].text == "The kettle is broken."
    assert b"casimir" not in stored_bytes(ana, db)
    assert_is_as_if_rebuilt(ana, monkeypatch)


def test_a_forget_on_a_draft_reaches_a_message_that_is_processed_meanwhile(ana, db, monkeypatch):
    with ana._engine.store.write("ana") as session:  # no worker is woken
        intake.enter(session, [new_entry(MESSAGE, "We met Casimir.")])
    with held_before_publishing(monkeypatch, lambda: ana.forget_sentences(["We met Casimir."])):
        assert ana.flush()
    assert names(ana, "person") == ["Liesel"]
    assert b"casimir" not in stored_bytes(ana, db)


def test_a_forget_reaches_what_is_said_between_its_plan_and_its_write(ana, db, monkeypatch):
    def say_it_again(*_):
        say(ana, "We met Casimir.")
        return True

    monkeypatch.setattr("memory.forget.is_short", say_it_again)
    assert ana.forget(only(ana, "Casimir").id) == ["We met Casimir."] * 2
    assert b"casimir" not in stored_bytes(ana, db)

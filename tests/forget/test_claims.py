"""Forgetting reaches the ledger, and the decisions whose text is a value."""

import pytest

from memory import EntityMemory, InputError
from tests.support import only, say, stored_bytes


def assert_gone(memory, db, tmp_path, *words):
    """From the files and an export, now and after a rebuild, which must change nothing."""
    claims, export = memory.claims(history=True), tmp_path / "export.jsonl"
    for _ in range(2):
        memory.export(export)
        held = stored_bytes(memory, db) + export.read_bytes().lower()
        assert [word for word in words if word.encode() in held] == []
        assert memory.rebuild() == []
        assert memory.claims(history=True) == claims
    with EntityMemory(":memory:", memory.user) as copy:
        copy.import_(export)
        assert copy.claims(history=True) == claims


def test_her_claims_and_decisions_go_with_her(kept, db, tmp_path):
    say(kept, "I met Yevgenia.", "I met Oskar.")
    her, oskar = only(kept, "Yevgenia").id, only(kept, "Oskar").id
    kept.state(her, "phone", "555 0188")
    kept.state(her, "home", "Gdynia")
    kept.rename(only(kept, "Gdynia").id, "Gdingen")
    kept.retract(kept.state(her, "email", "oboe@example.com").id)
    kept.state("me", "role", her, "landlady")
    kept.state(oskar, "job", "driver to Yevgenia")
    kept.state(oskar, "diet", "vegan")
    assert "555 0188" in kept.forget(her)
    assert [claim.value for claim in kept.claims(history=True)] == ["vegan"]
    assert_gone(kept, db, tmp_path, "yevgenia", "555 0188", "gdynia", "gdingen", "oboe", "landlady")


@pytest.mark.parametrize("decide", ["state", "retract"])
def test_a_decision_goes_with_the_words_that_it_repeats(kept, db, tmp_path, decide):
    [id] = say(kept, "I am allergic to walnuts.")
    [claim] = kept.claims()
    kept.state("me", "allergy", "walnuts") if decide == "state" else kept.retract(claim.id)
    kept.forget_message(id)
    assert kept.claims(history=True) == []
    assert_gone(kept, db, tmp_path, "walnut")


def test_a_retraction_stays_while_anything_tells_its_claim(memory):
    first, _ = say(memory, "I am allergic to walnuts.", "I am allergic to walnuts.")
    memory.retract(memory.claims()[0].id)
    memory.forget_message(first)
    assert memory.claims() == []
    assert memory.undo() == "retract"


def test_a_retraction_goes_with_an_edit(kept, db, tmp_path):
    [id] = say(kept, "I am allergic to walnuts.")
    kept.retract(kept.claims()[0].id)
    kept.edit(id, "I met Oskar.")
    assert_gone(kept, db, tmp_path, "walnut")


def test_a_dismissed_name_and_a_pet_can_be_forgotten(kept, db, tmp_path):
    say(kept, "I met Yevgenia.", "My dog Pretzel snores.")
    dismissed = only(kept, "Yevgenia").id
    kept.dismiss(dismissed)
    kept.forget(dismissed)
    kept.forget(only(kept, "Pretzel").id)
    assert_gone(kept, db, tmp_path, "yevgenia", "pretzel")


def test_so_can_a_name_that_is_in_no_list(memory):
    say(memory, "Write a story about a wizard named Zorvath.")
    memory.forget(only(memory, "Zorvath").id)
    assert memory.messages() == []


def test_so_can_somebody_never_named(memory):
    say(memory, "My mom lives in Gdynia.", "The roof leaks.")
    memory.forget(memory.claims()[0].subject_id)
    assert [message.text for message in memory.messages()] == ["The roof leaks."]


@pytest.mark.parametrize("who", ["me", "Dana", "dana ruiz"])
def test_the_user_is_no_entity(memory, who):
    memory.state("me", "name", "Dana Ruiz")
    with pytest.raises(InputError, match="forget_user"):
        memory.forget(who)

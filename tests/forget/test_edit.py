import pytest

from memory import EntityMemory, InputError
from tests.support import Failing, names, only, say, stored_bytes


def test_only_the_new_text_is_left(kept, db):
    say(kept, "My sister is Yevgenia.", id="m1")
    kept.add_reply("Good to know. Yevgenia is a fine name.")
    [last] = say(kept, "She plays oboe.")
    before = kept.message("m1")
    assert "Yevgenia" in kept.context("Who is my sister?").text
    kept.edit("m1", "My sister is Liesel.")
    first, reply, _ = kept.messages()
    assert (first.id, first.at, first.text) == ("m1", before.at, "My sister is Liesel.")
    assert reply.text.strip() == "Good to know."
    assert names(kept, "person") == ["Liesel"]
    assert kept.mentions(last)[0].entity_id == only(kept, "Liesel").id
    assert "Liesel" in kept.context("Who is my sister?").text
    assert b"yevgenia" not in stored_bytes(kept, db)
    assert kept.rebuild() == []


def test_an_id_stays_with_its_name(memory):
    [first, _] = say(memory, "I met Casimir and Oskar.", "Casimir plays oboe.")
    casimir, oskar = only(memory, "Casimir"), only(memory, "Oskar")
    memory.rename(oskar.id, "Oskar Lind")
    memory.edit(first, "I met Liesel and then I met Oskar.")
    for _ in range(2):
        assert only(memory, "Casimir").id == casimir.id
        assert only(memory, "Oskar Lind").id == oskar.id
        assert only(memory, "Liesel").id not in (casimir.id, oskar.id)
        memory.rebuild()


def test_decisions_go_with_the_only_mention(kept, db):
    [id] = say(kept, "I met Yevgenia.")
    kept.state(only(kept, "Yevgenia").id, "phone", "555 0188")
    kept.edit(id, "I met Casimiro.")
    assert kept.claims() == []
    assert b"555 0188" not in stored_bytes(kept, db)


def test_a_split_follows_its_words(memory):
    _, second = say(memory, "I met Oskar.", "Oskar rang.")
    oskar = only(memory, "Oskar")
    other = memory.split(oskar.id, memory.mentions(second))
    memory.edit(second, "Just now, at long last, Oskar rang.")
    assert [m.entity_id for m in memory.mentions(second) if m.type == "person"] == [other.id]


def test_a_reply_can_be_edited(kept, db):
    say(kept, "Name a port.")
    id = kept.add_reply("Gdynia is one.")
    kept.edit(id, "Tartu is none.")
    assert kept.messages()[-1].text == "Tartu is none."
    assert b"gdynia" not in stored_bytes(kept, db)


def test_a_parked_message_is_tried_again(db):
    with EntityMemory(db, "ana", extractor=Failing("rent", 99)) as memory:
        [id] = say(memory, "We owe Yevgenia rent.")
        memory.edit(id, "We met Oskar.")
        assert (memory.stats()["parked"], names(memory, "person")) == (0, ["Oskar"])
        assert b"yevgenia" not in stored_bytes(memory, db)


def test_the_same_text_brings_back_nothing_forgotten(memory):
    [id] = say(memory, text := "I met Yevgenia. The roof leaks.")
    memory.forget(only(memory, "Yevgenia").id)
    memory.edit(id, text)
    assert memory.message(id).text.strip() == "The roof leaks."


def test_bad_input_changes_nothing(memory):
    [id] = say(memory, "I met Oskar.")
    with pytest.raises(InputError, match="no message"):
        memory.edit("other", "Hello.")
    with pytest.raises(InputError, match="must be text"):
        memory.edit(id, None)
    assert memory.message(id).text == "I met Oskar."

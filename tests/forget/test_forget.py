import zlib
from datetime import datetime

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from memory import EntityMemory, InputError, Settings
from tests.support import PATIENCE, Failing, Gate, names, only, say, state, stored_bytes


def texts(memory):
    return [" ".join(message.text.split()) for message in memory.messages()]


def test_a_forgotten_message_leaves_no_byte(kept, db):
    [first] = say(kept, "Casimir is in hospital in Gdynia.")
    kept.add_reply("I am sorry to hear that.")
    say(kept, "Casimir plays oboe.", "Where is he?")
    kept.add_reply("Good question. He is in Gdynia. He plays oboe.")
    casimir = only(kept, "Casimir")
    assert "Gdynia" in kept.context("Where is Casimir?").text
    assert b"gdynia" in stored_bytes(kept, db)
    kept.forget_message(first)
    for word in (b"gdynia", b"hospital"):
        assert word not in stored_bytes(kept, db)
    assert "Gdynia" not in kept.context("Where is Casimir?").text
    assert texts(kept) == ["Casimir plays oboe.", "Where is he?", "Good question. He plays oboe."]
    assert kept.rebuild() == []
    assert [fact.text for fact in kept.facts(casimir.id)] == ["Casimir plays oboe."]


def test_an_entity_goes_by_name_role_and_pronoun(kept, db):
    say(kept, "My tenant is late again.", "Yevgenia is my tenant.")
    say(kept, "She has a cat. The roof leaks.")
    kept.add_reply("Noted. Your tenant sounds tiring. Does she pay?")
    say(kept, "Oskar is a pilot. He flies to Tartu.")
    kept.add_reply("YEVGÉNIA's rent is due.", thread="about Yevgenia")
    yevgenia = only(kept, "Yevgenia")
    kept.rename(yevgenia.id, "Zhenya")
    kept.merge(yevgenia.id, kept.add_entity("Mrs Quarrington", "person").id)
    before = state(kept)
    preview = kept.forget(yevgenia.id, dry_run=True)
    assert state(kept) == before
    assert kept.forget(yevgenia.id) == preview
    assert texts(kept) == ["The roof leaks.", "Noted.", "Oskar is a pilot. He flies to Tartu."]
    for word in (b"yevg", b"zhenya", b"quarrington", b"tenant"):
        assert word not in stored_bytes(kept, db)
    with pytest.raises(InputError, match="can't be undone"):
        kept.undo()
    assert kept.rebuild() == []
    assert names(kept, "person") == ["Oskar"]


def test_the_cached_parse_loses_the_words_too(memory):
    say(memory, "Yevgenia rang. The roof leaks.")
    memory.forget(only(memory, "Yevgenia").id)
    with memory._read() as session:
        parse = zlib.decompress(session.cache.reading(1)[1]).lower()
    assert b"roof" in parse
    assert b"yevgenia" not in parse


def test_pending_work_does_not_bring_her_back(kept, db):
    say(kept, "Yevgenia is my tenant.")
    kept.submit("Yevgenia owes me rent.")
    kept.forget(only(kept, "Yevgenia").id)
    kept.rebuild()
    assert kept.entities() == kept.messages() == []
    assert b"yevgenia" not in stored_bytes(kept, db)


def test_nor_does_work_that_is_under_way(db):
    gate = Gate()
    with EntityMemory(db, "ana", Settings(wait=0), gate) as memory:
        gate.opened.set()
        say(memory, "We met Yevgenia.")
        gate.opened.clear(), gate.reached.clear()
        memory.submit("We met Yevgenia again. She was late. We met Oskar.")
        assert gate.reached.wait(PATIENCE)
        memory.forget(only(memory, "Yevgenia").id)
        gate.opened.set()
        memory.flush()
        assert texts(memory) == ["We met Oskar."]
        assert names(memory, "person") == ["Oskar"]
        assert b"yevgenia" not in stored_bytes(memory, db)


def test_a_parked_message_and_its_error_are_reached(db):
    with EntityMemory(db, "ana", extractor=Failing("rent", 99)) as memory:
        say(memory, "We met Yevgenia.", "yevgenia owes rent.")
        assert memory.stats()["parked"] == 1
        memory.forget(only(memory, "Yevgenia").id)
        assert b"yevgenia" not in stored_bytes(memory, db)


def test_the_same_message_does_not_come_back(kept):
    say(kept, "Casimir is in Gdynia.", id="m1")
    kept.forget_message("m1")
    say(kept, "Casimir is in Gdynia.", id="m1")
    assert kept.entities() == kept.messages() == []


def test_nor_does_the_same_reply(memory):
    for _ in range(2):
        assert memory.add_reply("He is in Gdynia.", id="r1") == "r1"
    assert texts(memory) == ["He is in Gdynia."]
    memory.forget_message("r1")
    memory.add_reply("He is in Gdynia.", id="r1")
    assert memory.messages() == []


def test_a_surviving_pronoun_moves_to_nobody(kept):
    _, gone, last = say(kept, "Oskar is a pilot.", "Casimir is ill.", "He plays oboe.")
    assert kept.mentions(last)[0].entity_id == only(kept, "Casimir").id
    kept.forget_message(gone)
    for _ in range(2):
        assert kept.mentions(last)[0].entity_id is None
        kept.rebuild()


def test_namesakes_and_ordinary_words_stay(memory):
    stay = ["Mark Oduya keeps bees.", "It ends in a question mark."]
    say(memory, "Mark Adair is a pilot.", *stay)
    memory.add_reply("Mark Oduya is the beekeeper. Mark Adair flies.")
    memory.forget(only(memory, "Mark Adair").id)
    assert texts(memory) == [*stay, "Mark Oduya is the beekeeper."]


def test_a_forgotten_date_takes_only_its_own_day(memory):
    memory.add("The scan is tomorrow.", at=datetime(2026, 3, 1))
    memory.add("The party is tomorrow.", at=datetime(2026, 3, 8))
    memory.forget(memory.entities("date")[0].id)
    assert texts(memory) == ["The party is tomorrow."]


def test_a_speaker_goes_with_all_they_wrote(kept, db):
    say(kept, "I keep bees. Honey is dear.", speaker="Yevgenia")
    say(kept, "I fly.", speaker="Oskar")
    kept.forget(only(kept, "Yevgenia").id)
    assert texts(kept) == ["I fly."]
    assert b"yevgenia" not in stored_bytes(kept, db)


def test_a_new_name_goes_with_the_last_mention(kept, db):
    [id] = say(kept, "I met Yevgenia.")
    kept.rename(only(kept, "Yevgenia").id, "Zhenya")
    kept.forget_message(id)
    assert kept.entities() == []
    assert b"zhenya" not in stored_bytes(kept, db)


def test_a_whole_user_goes(kept, db):
    other = kept.for_user("quentin")
    say(other, "Yevgenia is my tenant.")
    say(kept, "I met Oskar.")
    assert "Yevgenia" in other.context("tenant").text
    assert other.forget_user(dry_run=True) == other.forget_user() == 1
    assert b"yevgenia" not in stored_bytes(kept, db)
    say(other, "I met Liesel.")
    assert "Yevgenia" not in other.context("tenant").text
    assert (names(other, "person"), names(kept, "person")) == (["Liesel"], ["Oskar"])


def test_another_open_memory_stops_recalling_it(kept, db):
    say(kept, "Casimir is in Gdynia.", "The roof leaks.")
    with EntityMemory(db, user="ana") as second:
        assert "Gdynia" in second.context("Where is Casimir?").text
        kept.forget(only(kept, "Casimir").id)
        assert "Gdynia" not in second.context("Where is Casimir?").text
        assert b"gdynia" not in stored_bytes(kept, db)


CAST = ["Yevgenia", "Casimir", "Gdynia", "Halvex"]
TALK = [
    "Yevgenia is my tenant.",
    "My tenant is late again.",
    "Casimir is Yevgenia's husband. He plays oboe.",
    "She moved to Gdynia on Monday, and Casimir stayed.",
    "Yevgenia works at Halvex.",
    "casimir left halvex. the office is in gdynia",
    "Sorry, I meant Casimir.",
    "Yevgenia goes by Zhenya.",
    "Is Halvex hiring?",
]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(TALK), min_size=3, max_size=8), st.sampled_from(CAST))
def test_no_talk_leaves_a_forgotten_name_behind(tmp_path_factory, talk, name):
    db = str(tmp_path_factory.mktemp("forget") / "memory.db")
    with EntityMemory(db, "ana") as memory:
        for text in talk:
            say(memory, text)
            memory.add_reply(f"So: {text}")
        assume(memory.find(name))
        while found := memory.find(name):
            memory.forget(found[0].id)
        assert name.lower().encode() not in stored_bytes(memory, db)
        memory.rebuild()
        assert memory.find(name) == []

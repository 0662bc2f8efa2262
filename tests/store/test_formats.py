"""A database and an export of each format keep opening. `formats/write.py` says what they hold."""

import json
from datetime import date

import pytest

from memory import EntityMemory, InputError
from memory.store.schema import MIGRATIONS
from tests.labelled import stated
from tests.store.formats.old import FOLDER, QUICK, later_reader, restore, rows
from tests.support import THURSDAY, names, only, say

FORMATS = range(1, len(MIGRATIONS) + 1)
CLAIMS = {
    *("x Noor H. employer Halvex", "Noor H. employer Quillon", "I sister Liesel"),
    *("Liesel home Tartu", "I vet Ilse Marchetti"),
}
DECISIONS = ["merge", "split", "retype", "declare", "rename"]  # the last first
LATER_DECISIONS = ["dismiss", "state", "retract", "state"]


@pytest.fixture(autouse=True)
def reader():
    with later_reader():
        yield


def assert_is_whole(memory, format):
    listed = "SELECT id, profile FROM em_entities WHERE user_id = 'ana' AND named = 1"
    stored = {id: json.loads(profile)["name"] for id, profile in rows(format, listed)}
    assert {"Noor H.", "Wren Adair", "Oskar", "Quillfeather"} < set(stored.values())
    assert {entity.id: entity.name for entity in memory.entities()} == stored
    assert len(memory.messages()) == 12
    assert stated(memory) == CLAIMS | ({"I diet vegan"} if format > 1 else set())
    assert [m.days[0] for m in memory.mentions("move") if m.days] == [date(2026, 3, 16)]
    assert "Quillon" in memory.ask("Where does Noor work?", at=THURSDAY).text
    assert "keeps bees" in memory.context("Who keeps bees?").text
    assert [review.mention.text for review in memory.reviews()] == ["Ilse"]
    assert only(memory, "QF2").type == "product"

    say(memory, "Casimir is in Gdynia.", id="gone")
    say(memory, "I met Yevgenia. The roof leaks.", id="roof")
    assert memory.find("Gdynia") == []
    assert memory.message("roof").text.strip() == "The roof leaks."

    [id] = say(memory, "Noor Haddad rang.")
    assert stored[memory.mentions(id)[0].entity_id] == "Noor H."
    assert memory.rebuild() == []

    decisions = (LATER_DECISIONS if format > 1 else []) + DECISIONS
    assert [memory.undo() for _ in decisions] == decisions
    with pytest.raises(InputError, match="no decision"):
        memory.undo()
    assert stored[only(memory, "Noor Haddad").id] == "Noor H."
    assert only(memory, "Wren Oduya").id != only(memory, "Wren Adair").id
    assert only(memory, "Oskar").mention_count == 2


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_database_is_whole(db, format):
    assert rows(format, "SELECT version FROM em_format") == [(format,)]
    with EntityMemory(restore(format, db), "ana", QUICK) as memory:
        assert_is_whole(memory, format)
        assert names(memory.for_user("bo"), "place") == ["Ghent"]
        assert memory.for_user("cy").flush()
        assert names(memory.for_user("cy"), "place") == ["Lisbon"]


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_export_is_whole(db, format):
    with EntityMemory(db, "ana", QUICK) as memory:
        memory.import_(FOLDER / f"{format}.jsonl")
        assert_is_whole(memory, format)

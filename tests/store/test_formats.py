"""A database and an export of each format keep opening. `formats/write.py` says what they hold."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from memory import EntityMemory
from memory.store.schema import MIGRATIONS
from tests.support import THURSDAY, names, only, say

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def old(request, tmp_path):
    path = shutil.copyfile(FORMATS / f"{request.param}.db", tmp_path / "old.db")
    with EntityMemory(path, "ana") as memory:
        yield memory


def assert_is_whole(memory):
    assert len(memory.messages()) == 8
    assert names(memory, "person") == ["Noor H.", "Wren Adair", "Ilse Brandvold", "Ilse Marchetti"]
    assert [m.days[0] for m in memory.mentions("move") if m.days] == [date(2026, 3, 16)]
    facts = memory.facts(only(memory, "Noor").id, history=True)
    assert [fact.message_id for fact in facts if not fact.current] == ["job"]
    assert "Quillon" in memory.ask("Where does Noor work?", at=THURSDAY).text
    assert "keeps bees" in memory.context("Who keeps bees?").text
    assert [review.mention.text for review in memory.reviews()] == ["Ilse"]
    say(memory, "Casimir is in Gdynia.", id="gone")
    assert memory.find("Gdynia") == []


def test_an_old_database_is_whole(old):
    assert_is_whole(old)
    assert names(old.for_user("bo"), "place") == ["Ghent"]
    assert old.for_user("cy").flush()
    assert names(old.for_user("cy"), "place") == ["Lisbon"]


def test_an_old_database_goes_on(old):
    noor = only(old, "Noor")
    [id] = say(old, "Noor Haddad rang.")
    assert old.mentions(id)[0].entity_id == noor.id
    assert old.undo() == "merge"
    assert "Wren Oduya" in names(old, "person")
    old.rebuild()
    assert only(old, "Noor").id == noor.id


@pytest.mark.parametrize("path", sorted(FORMATS.glob("*.jsonl")), ids=lambda path: path.name)
def test_an_old_export_is_whole(db, path):
    with EntityMemory(db, "ana") as memory:
        memory.import_(path)
        assert_is_whole(memory)

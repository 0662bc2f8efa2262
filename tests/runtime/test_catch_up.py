"""Messages that an older model read are read again in the background."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from memory import EntityMemory, Settings
from memory.runtime import catch_up
from tests.labelled import stated
from tests.store.formats.old import QUICK, later_reader, restore
from tests.support import PATIENCE, Capitals, names, only, say, state, stored_bytes, wait_until

KILLED = """
import os, sys
from memory import EntityMemory
from memory.runtime import catch_up
from memory.store.draft import Change
from memory.runtime import rework
from tests.store.formats.old import QUICK, later_reader

db, moment = sys.argv[1:]
catch_up.PIECE, rework.SHORT_ENTRIES, apply = 2, 1, Change.apply

def die_if(is_due):
    if is_due:
        os.kill(os.getpid(), 9)

Change.apply = lambda change, to: (apply(change, to), die_if(change.table == "em_links"))
with later_reader(lambda entry: die_if(entry.id == moment)):
    EntityMemory(db, "ana", QUICK).entities()
"""


@contextmanager
def held_up(db, monkeypatch):
    """A big memory of format 1, whose catching up waits at one message until the block ends."""
    monkeypatch.setattr(catch_up, "SMALL_ENTRIES", 2)
    monkeypatch.setattr(catch_up, "PIECE", 2)
    reached, opened = threading.Event(), threading.Event()

    def hold(entry):
        if entry.id == "other":
            reached.set()
            assert opened.wait(PATIENCE)

    def finish():
        opened.set()
        wait_until(lambda: not memory.stats()["catching_up"])

    with later_reader(hold), EntityMemory(restore(1, db), "ana", QUICK) as memory:
        try:
            assert reached.wait(PATIENCE)
            yield memory, finish
        finally:
            opened.set()


def test_a_big_memory_is_usable_at_once(db, monkeypatch):
    with held_up(db, monkeypatch) as (memory, finish):
        assert 0 < memory.stats()["catching_up"] < 2 * len(memory.messages())
        noor = only(memory, "Noor")
        assert "Quillon" in memory.context("Where does Noor work?").text
        assert memory.ask("Who keeps bees?").message_ids
        assert memory.facts(noor.id)
        [id] = say(memory, "Noor Haddad rang.")
        assert memory.mentions(id)[0].entity_id == noor.id
        memory.rename(only(memory, "Liesel").id, "Lisa")
        assert stated(memory) == set()
        finish()
        assert {"Noor H. employer Quillon", "I sister Lisa"} < stated(memory)
        assert only(memory, "Noor").id == noor.id
        assert memory.rebuild() == []


def test_what_is_forgotten_meanwhile_stays_gone(db, monkeypatch):
    with held_up(db, monkeypatch) as (memory, finish):
        for oskar in memory.find("Oskar"):
            memory.forget(oskar.id)
        finish()
        assert "Oskar" not in names(memory, "person")
        assert b"oskar" not in stored_bytes(memory, db)


@pytest.mark.parametrize("moment", ["other", "publishing"])
def test_a_kill_loses_nothing(db, tmp_path, moment):
    command = [sys.executable, "-c", KILLED, restore(1, db), moment]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == -9
    with later_reader(), EntityMemory(restore(1, str(tmp_path / "twin.db")), "ana", QUICK) as twin:
        expected = state(twin)
    read = []
    with later_reader(read.append), EntityMemory(db, "ana", QUICK) as memory:
        assert state(memory) == expected
    ids = {entry.id for entry in read}
    assert "job" not in ids
    assert ("other" in ids) == (moment == "other")


def test_a_name_that_the_user_decided_on_outlives_a_reader_that_misses_it(db):
    missed = ["Wren Oduya keeps bees.", "I met Ilse Brandvold."]
    with later_reader(misses=missed), EntityMemory(restore(1, db), "ana", QUICK) as memory:
        assert only(memory, "Wren Oduya").name == "Wren Adair"
        assert "Ilse Brandvold" not in names(memory, "person")


def test_another_extractor_is_not_run_again(db):
    with EntityMemory(db, "ana", QUICK, Capitals()) as memory:
        say(memory, "We met Casimir.")
    extractor, read = Capitals(), []
    with later_reader(read.append), EntityMemory(db, "ana", QUICK, extractor) as memory:
        assert names(memory, "person") == ["Casimir"]
    assert ([entry.text for entry in read], extractor.seen) == (["We met Casimir."], [])


def test_nothing_is_derived_again_with_resolution_off(db):
    with later_reader(), EntityMemory(restore(1, db), "ana", Settings(resolution=False)) as memory:
        assert "Noor H." in names(memory, "person")

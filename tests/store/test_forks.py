"""A forked child's writes are kept, or it is told why it can't write."""

import subprocess
import sys
from pathlib import Path

import pytest

from memory import EntityMemory
from tests.support import PATIENCE, names

START = """
import os, sqlite3, sys
from memory import EntityMemory, ResourceError, Settings
from tests.support import Capitals

def opened():
    return EntityMemory(sys.argv[1], "ana", Settings(embeddings=False), Capitals())

def in_child(work):
    if not (child := os.fork()):
        try:
            work()
        except ResourceError as error:
            print(error, flush=True)
        os._exit(0)
    return child
"""
PARENT_LEAVES_FIRST = """
parent = opened()
parent.add("We met Liesel.")
(is_open, opening), (is_closed, closing) = os.pipe(), os.pipe()

def work():
    own = opened()
    own.add("We met Oskar.")
    os.write(opening, b"."), os.read(is_closed, 1)
    own.add("We met Wren.")

child = in_child(work)
os.close(opening), os.read(is_open, 1)
parent.close()
os.write(closing, b"."), os.waitpid(child, 0)
"""
INHERITED = """
with opened() as memory:
    memory.add("We met Liesel.")
    os.waitpid(in_child(lambda: memory.add("We met Oskar.")), 0)
    memory.submit("We met Wren.")  # the worker is about to start, or at work
    os.waitpid(in_child(lambda: (memory.flush(), memory.context("Wren?"), memory.close())), 0)
    assert len(memory.entities()) == 3
"""
OTHER_CONNECTION = """
memory = opened()
other = sqlite3.connect(sys.argv[1])
other.execute("SELECT * FROM em_log").fetchall()
os.waitpid(in_child(lambda: opened().submit("We met Oskar.")), 0)
"""
IN_A_TRANSACTION = """
memory = opened()
with memory._engine.store.write("ana"):
    os.waitpid(in_child(lambda: memory.submit("We met Oskar.")), 0)
"""


def run(code, db):
    command, root = [sys.executable, "-c", START + code, db], Path(__file__).parents[2]
    return subprocess.check_output(command, cwd=root, text=True, timeout=PATIENCE)


@pytest.mark.parametrize("code", [PARENT_LEAVES_FIRST, INHERITED], ids=["own", "inherited"])
def test_what_a_child_adds_is_kept(db, code):
    assert run(code, db) == ""
    with EntityMemory(db, "ana") as memory:
        assert names(memory, "person") == ["Liesel", "Oskar", "Wren"]
        assert [entity.mention_count for entity in memory.entities()] == [1, 1, 1]


@pytest.mark.parametrize("code", [OTHER_CONNECTION, IN_A_TRANSACTION], ids=["foreign", "own"])
def test_a_child_that_could_lose_writes_is_refused(tmp_path, code):
    assert "Fork before opening the memory" in run(code, tmp_path / "memory.db")
    with EntityMemory(tmp_path / "memory.db", "ana") as memory:
        assert memory.messages() == []

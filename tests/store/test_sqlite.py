import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from memory import EntityMemory, ResourceError, Settings
from tests.support import Capitals, names, say, stored_bytes, wait_until


def test_an_old_sqlite_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(ResourceError, match=r"SQLite 3\.34\.1.*needs 3\.35.*PostgreSQL"):
        EntityMemory(tmp_path / "memory.db", "ana")
    assert list(tmp_path.iterdir()) == []


def test_others_write_while_a_forget_waits_for_an_outside_reader(tmp_path):
    db = str(tmp_path / "memory.db")
    with (
        EntityMemory(db, "ana", Settings(embeddings=False), Capitals()) as ana,
        ThreadPoolExecutor(1) as thread,
        closing(sqlite3.connect(db)) as outside,
    ):
        [id], bo = say(ana, "We met Yevgenia."), ana.for_user("bo")
        outside.execute("BEGIN").execute("SELECT * FROM em_log").fetchall()
        forget = thread.submit(ana.forget_message, id)
        wait_until(lambda: not ana.messages())
        say(bo, "We met Oskar.", "We met Wren.")
        assert (names(bo, "person"), forget.done()) == (["Oskar", "Wren"], False)
        outside.rollback()
        assert forget.result() == ["We met Yevgenia."]
        assert b"yevgenia" not in stored_bytes(ana, db)

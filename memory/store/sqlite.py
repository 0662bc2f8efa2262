"""SQLite: one writer at a time, with readers beside it."""

import logging
import os
import sqlite3
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from memory.errors import ResourceError
from memory.store import forks, schema
from memory.store.database import Connection, Row

OLDEST_VERSION = (3, 35)  # the first with RETURNING
BUSY_SECONDS = 120
SCRUB_AT_OPENING_SECONDS = 1
DAMAGED = "is damaged or is not a memory. Restore it from a backup, or choose another file"
TROUBLES = {
    sqlite3.SQLITE_FULL: "can't grow, because the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check the disk and its free space",
    sqlite3.SQLITE_READONLY: "is read-only. Allow writing to it and its folder, or use a copy",
    sqlite3.SQLITE_CANTOPEN: "can't be opened. Name a file in a folder that you may write to",
    sqlite3.SQLITE_BUSY: "stayed locked by another program. Close that one and try again",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}

# Files that were open as this process was forked. SQLite takes the parent's locks on them for its
# own, so that what this process wrote would be lost.
_inherited: list[os.stat_result] = []


def is_recent_enough() -> bool:
    return sqlite3.sqlite_version_info >= OLDEST_VERSION


class SqliteConnection:
    skip_locked = ""

    def __init__(self, raw: sqlite3.Connection) -> None:
        self.raw = raw

    def run(self, sql: str, *values: object) -> list[Row]:
        return self.raw.execute(sql, values).fetchall()

    def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        if rows:
            self.raw.executemany(sql, rows)

    def has_table(self, name: str) -> bool:
        return bool(self.run("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def owe_scrub(self) -> None:
        self.run("UPDATE em_format SET unscrubbed = ?", uuid.uuid4().hex)


class Sqlite:
    pool = None
    blob_type = "BLOB"

    def __init__(self, path: Path | None) -> None:
        if not is_recent_enough():
            raise ResourceError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and entity-memory needs 3.35 "
                "or later. Install a newer Python or SQLite, or use PostgreSQL."
            )
        self.path = path
        self.name = str(path or ":memory:")
        self._idle: list[sqlite3.Connection] = []
        self._writing = threading.Lock()
        self._closed = False
        forks.register(self)
        try:
            with forks.held_off():
                self._prepare()
                self._finish_scrub()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        if self.path and not self.path.exists():
            self._create(self.path)
        with self.read() as connection:
            if schema.is_current(connection, self.name):
                return
        with self._borrow() as raw:
            _use_write_ahead_log(raw)
        schema.migrate(self)

    def _create(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # Not `touch`: closing any descriptor of a file drops this process's locks on it.
            sqlite3.connect(path).close()
            path.chmod(0o600)
        except (OSError, sqlite3.Error) as error:
            raise ResourceError(
                f"{path} can't be made ({error}). Name a file in a folder that you may write to."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        if self._is_among(_inherited):
            raise ResourceError(
                f"{self.name} was in use when this process was forked, so SQLite can't lock it "
                f"here. {forks.ADVICE}"
            )
        raw = sqlite3.connect(
            self.name,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=512,
        )
        try:
            # Temporary data stays in memory, so that no text reaches a file that forget can't.
            for pragma in ("synchronous = FULL", "secure_delete = ON", "temp_store = MEMORY"):
                raw.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            raw.close()
            raise
        return raw

    @contextmanager
    def _borrow(self) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise ResourceError("This memory is closed. Open it again to use it.")
        try:
            try:
                raw = self._idle.pop()
            except IndexError:
                raw = self._connect()
            try:
                yield raw
            finally:
                if raw.in_transaction:
                    raw.rollback()
                self._idle.append(raw)
                if self._closed:
                    self.close()
        except sqlite3.Error as error:
            trouble = TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if trouble is None:
                raise
            raise ResourceError(f"{self.name} {trouble}. ({error})") from error

    @contextmanager
    def read(self) -> Iterator[Connection]:
        # A database in memory exists on its one connection only.
        lock = nullcontext() if self.path else self._writing
        with forks.held_off(), lock, self._borrow() as raw:
            raw.execute("BEGIN")
            yield SqliteConnection(raw)

    @contextmanager
    def write(self, lock: str) -> Iterator[Connection]:
        with forks.held_off(), self._writing, self._borrow() as raw:
            raw.execute("BEGIN IMMEDIATE")
            yield SqliteConnection(raw)
            raw.commit()

    def claim(self, user: str) -> AbstractContextManager[bool]:
        return nullcontext(True)

    def scrub(self, patience: float | None = None) -> None:
        if self.path is None:
            return
        owed = self._scrub_owed()
        with forks.held_off(), self._writing, self._borrow() as raw:
            # Pages keep stray copies of moved rows, which only a rewrite clears.
            raw.execute("VACUUM")
        self._empty_write_ahead_log(BUSY_SECONDS if patience is None else patience)
        if owed:
            with self.write("") as connection:
                connection.run("UPDATE em_format SET unscrubbed = NULL WHERE unscrubbed = ?", owed)

    def _scrub_owed(self) -> str | None:
        with self.read() as connection:
            owed: str | None = connection.run("SELECT unscrubbed FROM em_format")[0][0]
            return owed

    def _finish_scrub(self) -> None:
        """That of a forget which was killed, or which a reader outlasted."""
        if self._scrub_owed():
            try:
                self.scrub(SCRUB_AT_OPENING_SECONDS)
            except ResourceError as error:
                logging.getLogger("memory").warning(
                    "Forgotten text may still be in the files: %s The next start clears it.", error
                )

    def _empty_write_ahead_log(self, patience: float) -> None:
        deadline, before = time.monotonic() + patience, None
        while True:
            with forks.held_off(), self._borrow() as raw:
                [(_, _, copied)] = raw.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
                # Writers wait while this one does, so it waits only for readers that move on.
                wait = 0 if before in (None, copied) else 500
                raw.execute(f"PRAGMA busy_timeout = {wait}")
                try:
                    [(is_busy, _, _)] = raw.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                finally:
                    raw.execute(f"PRAGMA busy_timeout = {round(BUSY_SECONDS * 1000)}")
            if not is_busy:
                return
            if time.monotonic() > deadline:
                raise ResourceError(f"{self.name} is held open by another program's read.")
            before = copied
            time.sleep(0.05)

    def close(self) -> None:
        self._closed = True
        self._disconnect()

    def before_fork(self) -> None:
        if self.path:
            self._disconnect()

    def after_fork(self) -> None:
        """Other code may have had a connection of its own to the file."""
        for descriptor in os.listdir("/dev/fd") if self.path and not self._closed else ():  # noqa: PTH208
            with suppress(OSError):  # the listing's own is closed by now
                if self._is_among([file := os.fstat(int(descriptor))]):
                    _inherited.append(file)

    def _is_among(self, files: Sequence[os.stat_result]) -> bool:
        path = self.path
        return any(path and path.exists() and os.path.samestat(path.stat(), x) for x in files)

    def _disconnect(self) -> None:
        idle, self._idle = self._idle, []
        for raw in idle:
            raw.close()


def _use_write_ahead_log(raw: sqlite3.Connection) -> None:
    """The switch ignores the busy time-out, so two first starts have to take turns."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            raw.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)

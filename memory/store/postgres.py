"""PostgreSQL: one pool a process, one writer at a time for each user."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool

from memory.errors import InputError, ResourceError
from memory.store import forks, schema
from memory.store.database import Connection, Row

POOL_SIZE = 12
WAIT_SECONDS = 15
TROUBLES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    errors.InsufficientPrivilege,
    errors.ReadOnlySqlTransaction,
    errors.DataCorrupted,
)
NO_PRIVILEGE = (
    "Open it once, and once after each upgrade, with a role that may create and alter its tables. "
    "Other roles need SELECT, INSERT, UPDATE and DELETE on them."
)


_inherited: list[object] = []


class PostgresConnection:
    skip_locked = "FOR UPDATE SKIP LOCKED"

    def __init__(self, raw: psycopg.Connection[Row]) -> None:
        self.raw = raw

    def run(self, sql: str, *values: object) -> list[Row]:
        cursor = self.raw.execute(sql.replace("?", "%s").encode(), values)
        return cursor.fetchall() if cursor.description else []

    def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        if rows:
            self.raw.cursor().executemany(sql.replace("?", "%s").encode(), rows)

    def has_table(self, name: str) -> bool:
        sql = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?"
        return bool(self.run(sql, name))

    def owe_scrub(self) -> None:
        """There is none here."""


class Postgres:
    path: Path | None = None
    blob_type = "BYTEA"

    def __init__(self, url: str) -> None:
        try:
            parts = conninfo_to_dict(url)
        except psycopg.ProgrammingError:
            # The driver's own message would quote the password.
            raise InputError(
                "The PostgreSQL URL can't be read. Write postgresql://user:password@host:port/name."
            ) from None
        self.name = f"PostgreSQL at {parts.get('host', 'localhost')}/{parts.get('dbname', '')}"
        options: dict[str, Any] = {
            "autocommit": True,
            "prepare_threshold": None,  # a pooler may give each transaction another session
            "client_encoding": "utf8",
            "connect_timeout": parts.get("connect_timeout", WAIT_SECONDS),
        }
        # A pool would retry in silence, so the first connection is made directly.
        with self._explained(), psycopg.connect(url, **options) as raw:
            current = schema.is_current(PostgresConnection(raw), self.name)
        self._url, self._options, self._closed = url, options, False
        self._set_up()
        forks.register(self)
        try:
            if not current:
                schema.migrate(self)
        except BaseException:
            self.close()
            raise

    def _set_up(self) -> None:
        self._writing: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()
        self._pool: ConnectionPool[psycopg.Connection[Row]] = ConnectionPool(
            self._url,
            kwargs=self._options,
            min_size=1,
            max_size=POOL_SIZE,
            timeout=WAIT_SECONDS,
            check=self._check,
            open=False,
        )

    @property
    def pool(self) -> ConnectionPool[psycopg.Connection[Row]]:
        """Opened on first use, which a forked child may never come to."""
        if self._pool.closed and not self._closed:
            self._pool.open()
        return self._pool

    def _check(self, raw: psycopg.Connection[Row]) -> None:
        try:
            ConnectionPool.check_connection(raw)
        except psycopg.Error:
            # After a restart all are dead, and the pool would back off between each of them.
            self.pool.check()
            raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TROUBLES as error:
            cause = " ".join(str(error).split("\n")[0].split())
            advice = "Check the URL, and that the server runs, has space and lets this role write."
            if isinstance(error, errors.InsufficientPrivilege):
                advice = NO_PRIVILEGE
            raise ResourceError(f"{self.name} can't be used: {cause}. {advice}") from error

    @contextmanager
    def _transaction(self, begin: bytes) -> Iterator[Connection]:
        # The pool's block commits, or rolls back on an error.
        with forks.held_off(), self._explained(), self.pool.connection() as raw:
            raw.execute(begin)
            yield PostgresConnection(raw)

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction(b"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def write(self, lock: str) -> Iterator[Connection]:
        digest = hashlib.blake2b(lock.encode(), digest_size=8, person=b"entity-memory").digest()
        with self._guard:
            turn = self._writing.setdefault(lock, threading.Lock())
        # Those who wait for one user do so without a connection, or they would empty the pool.
        with turn, self._transaction(b"BEGIN ISOLATION LEVEL READ COMMITTED") as connection:
            connection.run("SELECT pg_advisory_xact_lock(?)", int.from_bytes(digest, signed=True))
            yield connection

    @contextmanager
    def claim(self, user: str) -> Iterator[bool]:
        # The lock ends with the transaction, so a killed worker's claim ends with it.
        with self._transaction(b"BEGIN ISOLATION LEVEL READ COMMITTED") as connection:
            sql = f"SELECT 1 FROM em_lanes WHERE user_id = ? {connection.skip_locked}"
            yield bool(connection.run(sql, user))

    def scrub(self) -> None:
        """Dead rows are left to the server's own vacuum; see docs/storage.md."""

    def close(self) -> None:
        self._closed = True
        self._pool.close()

    def before_fork(self) -> None:
        """The parent keeps its connections."""

    def after_fork(self) -> None:
        _inherited.append(self._pool)  # closing it would end the parent's sessions
        self._set_up()

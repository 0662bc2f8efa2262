"""A private copy of one user's rows, so that long work on them holds no lock."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from memory.models.priority import give_way
from memory.store.database import Connection, Row, chunks, marks
from memory.store.schema import USER_TABLES
from memory.store.session import Session
from memory.store.sqlite import Sqlite, SqliteConnection
from memory.store.table import ALL

TABLES = tuple(table for table in USER_TABLES if table != "em_users")
CACHES = ("em_readings", "em_search")  # large, and needed only where the work starts
# What a replay reads. It writes the other tables.
SOURCES = ("em_log", "em_queue", "em_anchors", "em_refining", *CACHES)


@dataclass(frozen=True)
class Stamp:
    """How far a user's memory is. Queueing a message does not change it."""

    epoch: str
    derived_seq: int
    decisions: frozenset[int]
    findings: str = ""

    @classmethod
    def of(cls, session: Session) -> Self:
        last = session.log.derived_seq()
        decided = frozenset(e.seq for e in session.log.decisions(ALL) if e.seq <= last)
        return cls(session.derived.epoch(), last, decided, session.refining.revision())

    def follows(self, old: "Stamp") -> bool:
        """Whether entries were derived since, and nothing else happened."""
        decided = frozenset(seq for seq in self.decisions if seq <= old.derived_seq)
        return (self.epoch, decided, self.findings) == (old.epoch, old.decisions, old.findings)


@dataclass(frozen=True)
class Change:
    table: str
    columns: Sequence[str]
    key: Sequence[str]
    removed: Sequence[Row]  # their keys
    written: Sequence[Row]

    def apply(self, connection: Connection) -> None:
        at_key = " AND ".join(f"{column} = ?" for column in self.key)
        connection.run_many(f"DELETE FROM {self.table} WHERE {at_key}", self.removed)
        values = ", ".join(f"{c} = excluded.{c}" for c in self.columns if c not in self.key)
        connection.run_many(
            f"INSERT INTO {self.table} VALUES ({marks(len(self.columns))}) ON CONFLICT "
            f"({', '.join(self.key)}) DO {f'UPDATE SET {values}' if values else 'NOTHING'}",
            self.written,
        )


class _Yielding(SqliteConnection):
    def run(self, sql: str, *values: object) -> list[Row]:
        give_way()
        return super().run(sql, *values)

    def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        for run in chunks(rows):
            give_way()
            super().run_many(sql, run)


class Draft:
    """Lies in RAM. Beside each table it keeps the stored rows, to tell what the work changed."""

    def __init__(self, user: str) -> None:
        self._user, self._since = user, 0
        self._resources = ExitStack()
        scratch = Sqlite(None)
        self._resources.callback(scratch.close)
        raw = self._resources.enter_context(scratch.write(""))
        assert isinstance(raw, SqliteConnection)
        self._own = _Yielding(raw.raw)
        self.stamp = Stamp("", 0, frozenset())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def session(self) -> Session:
        return Session(self._own, self._user)

    def fill(self, stored: Session, since: int) -> None:
        """Copy the user's rows, for work that derives from this position on."""
        self.stamp = Stamp.of(stored)
        self._since = min(since, self.stamp.derived_seq + 1)
        self._copy(stored, "em_users", "em_users")
        for table in TABLES:
            self._copy(stored, table, table)
            self._own.run(f"CREATE TABLE stored_{table} AS SELECT * FROM {table}")

    def follow(self, stored: Session) -> int | None:
        """Take in the entries derived since. Returns where they start, or None if more happened."""
        old, self.stamp = self.stamp, Stamp.of(stored)
        if not self.stamp.follows(old) or self._rewrote_entries_after(old.derived_seq):
            return None
        for table in TABLES:
            self._own.run(f"CREATE TABLE newer AS SELECT * FROM {table} LIMIT 0")
            self._copy(stored, table, "newer")
            if table in SOURCES:
                self._change(table, f"stored_{table}", "newer").apply(self._own)
            self._own.run(f"DROP TABLE stored_{table}")
            self._own.run(f"ALTER TABLE newer RENAME TO stored_{table}")
        return old.derived_seq + 1

    def _rewrote_entries_after(self, seq: int) -> bool:
        """What was cached of them since then comes from their old text."""
        sql = "SELECT * FROM em_log WHERE seq > ? EXCEPT SELECT * FROM stored_em_log WHERE seq > ?"
        return bool(self._own.run(sql, seq, seq))

    def changes(self) -> list[Change]:
        return [self._change(table, f"stored_{table}", table) for table in TABLES]

    def apply(self, stored: Session, changes: Sequence[Change]) -> None:
        """The caller holds the user's write lock, and has seen that the stamp is the same."""
        for change in changes:
            change.apply(stored.connection)
        own = self.session()
        stored.log.mark_derived(own.log.derived_seq())
        if own.derived.epoch() != self.stamp.epoch:
            stored.log.start_epoch()
        if self._own.run("SELECT unscrubbed FROM em_format")[0][0]:
            stored.owe_scrub()

    def _copy(self, stored: Session, table: str, into: str) -> None:
        for rows in self._stored_rows(stored, table):
            self._own.run_many(f"INSERT INTO {into} VALUES ({marks(len(rows[0]))})", rows)

    def _stored_rows(self, stored: Session, table: str) -> Iterator[list[Row]]:
        sql, run = f"SELECT * FROM {table} WHERE user_id = ?", stored.connection.run
        if table not in CACHES:
            yield from filter(None, [run(sql, self._user)])
            return
        since = self._since
        while rows := run(sql + " AND seq >= ? ORDER BY seq LIMIT 500", self._user, since):
            yield rows
            since = rows[-1][1] + 1

    def _change(self, table: str, old: str, new: str) -> Change:
        described = self._own.run("SELECT name, pk FROM pragma_table_info(?) ORDER BY cid", table)
        key = [name for name, is_key in described if is_key]
        keys = ", ".join(key)
        return Change(
            *(table, [name for name, _ in described], key),
            self._own.run(f"SELECT {keys} FROM {old} EXCEPT SELECT {keys} FROM {new}"),
            self._own.run(f"SELECT * FROM {new} EXCEPT SELECT * FROM {old}"),
        )

"""The log's rows."""

import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from memory.schema.log import Entry
from memory.store.codec import ENTRY_COLUMNS, dump, entry_from
from memory.store.schema import USER_TABLES
from memory.store.table import ALL, UserTable

SELECT = f"SELECT {ENTRY_COLUMNS} FROM em_log g WHERE user_id = ?"
IS_DECISION = "kind <> 'message' AND kind <> 'reply' AND kind <> 'tombstone' AND kind <> 'finding'"
IS_SAID = "kind IN ('message', 'reply')"


class LogTable(UserTable):
    def append(self, entries: Sequence[Entry]) -> list[Entry]:
        """Store the entries, and return them with their positions."""
        [(last, epoch)] = self._run(
            "INSERT INTO em_users VALUES (?, ?, 0, ?) ON CONFLICT (user_id) DO UPDATE "
            "SET last_seq = em_users.last_seq + excluded.last_seq RETURNING last_seq, epoch",
            len(entries),
            fresh := uuid.uuid4().hex,
        )
        if epoch == fresh:
            self._run("INSERT INTO em_lanes VALUES (?) ON CONFLICT DO NOTHING")
        placed = [replace(e, seq=seq) for seq, e in enumerate(entries, last - len(entries) + 1)]
        self._run_many(
            "INSERT INTO em_log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (e.seq, e.id, e.kind, e.text, e.at.isoformat(), e.thread, e.speaker, dump(e.data))
                for e in placed
            ],
        )
        return placed

    def rewrite(self, entries: Iterable[Entry]) -> None:
        self._connection.run_many(
            "UPDATE em_log SET kind = ?, text = ?, thread = ?, speaker = ?, data = ? "
            "WHERE user_id = ? AND seq = ?",
            [
                (e.kind, e.text, e.thread, e.speaker, dump(e.data), self._user, e.seq)
                for e in entries
            ],
        )

    def rename_thread(self, old: str, new: str) -> None:
        sql = "UPDATE em_log SET thread = ? WHERE user_id = ? AND thread = ?"
        self._connection.run(sql, new, self._user, old)

    def remove(self, seq: int) -> None:
        for table in ("em_log", "em_queue", "em_anchors"):
            self._run(f"DELETE FROM {table} WHERE user_id = ? AND seq = ?", seq)

    def remove_user(self) -> None:
        for table in USER_TABLES:
            self._run(f"DELETE FROM {table} WHERE user_id = ?")
        # A worker that holds the lane may be waiting for this very transaction.
        free = f"SELECT user_id FROM em_lanes WHERE user_id = ? {self._connection.skip_locked}"
        self._run(f"DELETE FROM em_lanes WHERE user_id IN ({free})")

    def by_id(self, ids: Collection[str]) -> dict[str, Entry]:
        return {row[1]: entry_from(row) for row in self._run_in(SELECT + " AND id IN ({})", ids)}

    def by_seq(self, seqs: Collection[int]) -> dict[int, Entry]:
        return {row[0]: entry_from(row) for row in self._run_in(SELECT + " AND seq IN ({})", seqs)}

    def since(self, seq: int = 0) -> Iterator[Entry]:
        """The entries from this position on, fetched a page at a time."""
        while rows := self._run(SELECT + " AND seq >= ? ORDER BY seq LIMIT 500", seq):
            yield from map(entry_from, rows)
            seq = rows[-1][0] + 1

    def conversation(self, thread: str | None, before: int = ALL) -> Iterator[Entry]:
        """Messages and replies before this position, the last first."""
        sql = f"{SELECT} AND {IS_SAID} {'AND thread = ?' if thread else ''} AND seq < ?"
        values = [thread] if thread else []
        while rows := self._run(sql + " ORDER BY seq DESC LIMIT 50", *values, before):
            yield from map(entry_from, rows)
            before = rows[-1][0]

    def preceding(self, entry: Entry, limit: int) -> list[Entry]:
        """The thread's last messages and replies before this one, oldest first."""
        sql = f"{SELECT} AND {IS_SAID} AND thread = ? AND seq < ? ORDER BY seq DESC LIMIT ?"
        return [entry_from(row) for row in self._run(sql, entry.thread, entry.seq, limit)][::-1]

    def latest_thread(self) -> str:
        sql = "SELECT thread FROM em_log WHERE user_id = ? AND kind = 'message' ORDER BY seq DESC"
        return next((row[0] for row in self._run(sql + " LIMIT 1")), "default")

    def threads(self) -> list[str]:
        rows = self._run(
            f"SELECT thread FROM em_log WHERE user_id = ? AND {IS_SAID} "
            "GROUP BY thread ORDER BY MAX(seq) DESC"
        )
        return [thread for (thread,) in rows]

    def decisions(self, limit: int) -> list[Entry]:
        """The last first."""
        rows = self._run(f"{SELECT} AND {IS_DECISION} ORDER BY seq DESC LIMIT ?", limit)
        return [entry_from(row) for row in rows]

    def counts(self) -> dict[str, int]:
        """By kind, without entries that are wholly forgotten."""
        sql = "SELECT kind, COUNT(*) FROM em_log WHERE user_id = ? AND ({}) GROUP BY kind"
        return dict(self._run(sql.format(f"TRIM(text) <> '' OR ({IS_DECISION})")))

    def length(self) -> int:
        return self._column("SELECT COUNT(*) FROM em_log WHERE user_id = ?")[0]

    def derived_seq(self) -> int:
        """The last position that has been derived."""
        return next(iter(self._column("SELECT derived_seq FROM em_users WHERE user_id = ?")), 0)

    def mark_derived(self, seq: int) -> None:
        self._connection.run(
            "UPDATE em_users SET derived_seq = ? WHERE user_id = ? AND derived_seq < ?",
            *(seq, self._user, seq),
        )

    def start_epoch(self) -> None:
        """Tell every process that its search index is stale."""
        sql = "UPDATE em_users SET epoch = ? WHERE user_id = ?"
        self._connection.run(sql, uuid.uuid4().hex, self._user)

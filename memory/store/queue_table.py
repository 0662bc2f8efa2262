"""The durable queue: one row for each entry that is not derived yet."""

from collections.abc import Collection, Iterable

from memory.schema.log import Entry
from memory.store.codec import ENTRY_COLUMNS, entry_from
from memory.store.database import Connection
from memory.store.table import ALL, UserTable

QUEUED = "em_queue q JOIN em_log g ON g.user_id = q.user_id AND g.seq = q.seq WHERE q.user_id = ?"


class QueueTable(UserTable):
    def push(self, seqs: Iterable[int]) -> None:
        self._run_many("INSERT INTO em_queue VALUES (?, ?, 0, 0, NULL)", [(seq,) for seq in seqs])

    def head(self, limit: int) -> list[tuple[Entry, int]]:
        """The next entries, each with its failed attempts so far."""
        sql = (
            f"SELECT {ENTRY_COLUMNS}, attempts FROM {QUEUED} AND parked = 0 ORDER BY q.seq LIMIT ?"
        )
        return [(entry_from(row), row[-1]) for row in self._run(sql, limit)]

    def take(self, seqs: Collection[int]) -> set[int]:
        """Remove these rows. Only the caller that gets a position back may derive it."""
        sql = "DELETE FROM em_queue WHERE user_id = ? AND seq IN ({}) RETURNING seq"
        return {seq for (seq,) in self._run_in(sql, seqs)}

    def seqs(self) -> set[int]:
        return set(self._column("SELECT seq FROM em_queue WHERE user_id = ?"))

    def waiting(self, up_to: int = ALL) -> tuple[int, int]:
        """How many entries wait, up to this position, and the last of them."""
        [(count, last)] = self._run(
            "SELECT COUNT(*), MAX(seq) FROM em_queue WHERE user_id = ? AND parked = 0 AND seq <= ?",
            up_to,
        )
        return count, last or 0

    def waiting_replies(self, up_to: int = ALL) -> int:
        """They wait only for their search data, so they don't count as pending."""
        sql = f"SELECT COUNT(*) FROM {QUEUED} AND parked = 0 AND q.seq <= ? AND kind = 'reply'"
        return self._column(sql, up_to)[0]

    def fail(self, seq: int, error: str, park: bool) -> None:
        self._connection.run(
            "UPDATE em_queue SET attempts = attempts + 1, parked = ?, error = ? "
            "WHERE user_id = ? AND seq = ?",
            *(int(park), error, self._user, seq),
        )

    def parked(self) -> list[tuple[str, str]]:
        """Each parked message's id and last error."""
        return self._run(f"SELECT g.id, error FROM {QUEUED} AND parked = 1 ORDER BY q.seq")

    def unpark(self) -> int:
        sql = "UPDATE em_queue SET attempts = 0, parked = 0, error = NULL WHERE user_id = ?"
        return len(self._run(sql + " AND parked = 1 RETURNING seq"))

    def clear_errors(self, seqs: Collection[int]) -> None:
        """An error may quote its message."""
        self._run_in("UPDATE em_queue SET error = '' WHERE user_id = ? AND seq IN ({})", seqs)


def users_with_work(connection: Connection) -> list[str]:
    sql = "SELECT DISTINCT user_id FROM em_queue WHERE parked = 0"
    return [user for (user,) in connection.run(sql)]

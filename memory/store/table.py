"""What every part of the store starts from."""

from collections.abc import Iterable

from memory.store.database import Connection, Row, chunks, marks

ALL = 2**62  # a limit that both databases take as none


class UserTable:
    """Runs SQL whose first parameter is the user, so that no query can leave the user out."""

    def __init__(self, connection: Connection, user: str) -> None:
        self._connection = connection
        self._user = user

    def _run(self, sql: str, *values: object) -> list[Row]:
        return self._connection.run(sql, self._user, *values)

    def _run_many(self, sql: str, rows: Iterable[Row]) -> None:
        self._connection.run_many(sql, [(self._user, *row) for row in rows])

    def _run_in(self, sql: str, items: Iterable[object]) -> list[Row]:
        """Run SQL whose `{}` stands for a list of any length."""
        return [
            row for run in chunks(items) for row in self._run(sql.format(marks(len(run))), *run)
        ]

    def _column(self, sql: str, *values: object) -> list[int]:
        return [row[0] for row in self._run(sql, *values)]


def at_most(limit: int | None) -> int:
    return ALL if limit is None else limit

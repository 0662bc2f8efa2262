"""What the models made of each message, so that deriving again runs none of them."""

import json
from collections.abc import Sequence

from memory.schema.extractor import Name
from memory.store.codec import dump
from memory.store.table import UserTable


class CacheTable(UserTable):
    def save_reading(self, seq: int, version: str, parse: bytes, names: Sequence[Name]) -> None:
        self._run(
            "INSERT INTO em_readings VALUES (?, ?, ?, ?, ?) ON CONFLICT (user_id, seq) DO UPDATE "
            "SET version = excluded.version, parse = excluded.parse, names = excluded.names",
            *(seq, version, parse, dump([(n.start, n.end, n.type, n.confidence) for n in names])),
        )

    def save_search_data(self, seq: int, version: str, data: bytes) -> None:
        self._run(
            "INSERT INTO em_search VALUES (?, ?, ?, ?) ON CONFLICT (user_id, seq) DO UPDATE "
            "SET version = excluded.version, data = excluded.data",
            *(seq, version, data),
        )

    def reading(self, seq: int) -> tuple[str, bytes, list[Name]] | None:
        """The version, the packed parse and the names."""
        sql = "SELECT version, parse, names FROM em_readings WHERE user_id = ? AND seq = ?"
        for version, parse, names in self._run(sql, seq):
            return version, bytes(parse), [Name(*name) for name in json.loads(names)]
        return None

    def stale_readings(self, version: str) -> list[int]:
        return self._stale("em_readings", version)

    def stale_search_data(self, version: str) -> list[int]:
        return self._stale("em_search", version)

    def _stale(self, table: str, version: str) -> list[int]:
        sql = f"SELECT seq FROM {table} WHERE user_id = ? AND version <> ? ORDER BY seq"
        return self._column(sql, version)

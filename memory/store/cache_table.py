"""What the models made of each message, so that deriving again runs none of them."""

import json
from collections.abc import Collection

from memory.schema.extractor import Name
from memory.schema.reading import ReadClaim, Reading, Stretch
from memory.store.codec import dump, pack, stretch_rows, unpack
from memory.store.table import UserTable


class CacheTable(UserTable):
    def save_reading(self, seq: int, version: str, parse: bytes, reading: Reading) -> None:
        names = [(n.start, n.end, n.type, n.confidence) for n in reading.names]
        rest = [stretch_rows(reading.stretches), list(map(pack, reading.claims))]
        self._run(
            "INSERT INTO em_readings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (user_id, seq) "
            "DO UPDATE SET version = excluded.version, parse = excluded.parse, "
            "names = excluded.names, rest = excluded.rest",
            *(seq, version, parse, dump(names), dump(rest)),
        )

    def save_search_data(self, seq: int, version: str, data: bytes) -> None:
        self._run(
            "INSERT INTO em_search VALUES (?, ?, ?, ?) ON CONFLICT (user_id, seq) DO UPDATE "
            "SET version = excluded.version, data = excluded.data",
            *(seq, version, data),
        )

    def reading(self, seq: int) -> tuple[str, bytes, Reading] | None:
        """The version, the packed parse and the reading."""
        sql = "SELECT version, parse, names, rest FROM em_readings WHERE user_id = ? AND seq = ?"
        for version, parse, names, rest in self._run(sql, seq):
            stretches, claims = json.loads(rest)
            reading = Reading(
                [Name(*name) for name in json.loads(names)],
                [Stretch(*stretch) for stretch in stretches],
                [unpack(ReadClaim, claim) for claim in claims],
            )
            return version, bytes(parse), reading
        return None

    def indexed_among(self, seqs: Collection[int]) -> set[int]:
        """Those that have search data: processed messages and replies."""
        sql = "SELECT seq FROM em_search WHERE user_id = ? AND seq IN ({})"
        return {seq for (seq,) in self._run_in(sql, seqs)}

    def stale_readings(self, version: str) -> list[int]:
        return self._stale("em_readings", version)

    def stale_search_data(self, version: str) -> list[int]:
        return self._stale("em_search", version)

    def _stale(self, table: str, version: str) -> list[int]:
        sql = f"SELECT seq FROM {table} WHERE user_id = ? AND version <> ? ORDER BY seq"
        return self._column(sql, version)

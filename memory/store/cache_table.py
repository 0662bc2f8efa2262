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

    def unindexed_replies(self) -> list[int]:
        """Those that format 1 logged."""
        lacks = "NOT EXISTS (SELECT 1 FROM {} x WHERE x.user_id = g.user_id AND x.seq = g.seq)"
        return self._column(
            "SELECT seq FROM em_log g WHERE user_id = ? AND kind = 'reply' "
            f"AND {lacks.format('em_search')} AND {lacks.format('em_queue')} ORDER BY seq"
        )

    def has_readings(self) -> bool:
        return bool(self._run("SELECT 1 FROM em_readings WHERE user_id = ? LIMIT 1"))

    def size_since(self, seq: int, limit: int) -> tuple[int, int]:
        """The number and the characters of the processed messages from here on, up to a limit."""
        lengths = self._column(
            "SELECT LENGTH(text) FROM em_readings r JOIN em_log g ON g.user_id = r.user_id "
            "AND g.seq = r.seq WHERE r.user_id = ? AND r.seq >= ? LIMIT ?",
            *(seq, limit),
        )
        return len(lengths), sum(lengths)

    def reading_versions(self) -> list[str]:
        return self._versions("em_readings")

    def search_versions(self) -> list[str]:
        return self._versions("em_search")

    def read_with(self, versions: Collection[str]) -> list[int]:
        return self._made_with("em_readings", versions)

    def indexed_with(self, versions: Collection[str]) -> list[int]:
        return self._made_with("em_search", versions)

    def _versions(self, table: str) -> list[str]:
        sql = f"SELECT DISTINCT version FROM {table} WHERE user_id = ?"
        return [version for (version,) in self._run(sql)]

    def _made_with(self, table: str, versions: Collection[str]) -> list[int]:
        sql = f"SELECT seq FROM {table} WHERE user_id = ? AND version IN ({{}})"
        return sorted(seq for (seq,) in self._run_in(sql, versions))

    def version(self) -> str:
        """Of the models that the whole memory was last derived with; empty in format 1."""
        return next(iter(self._versions("em_versions")), "")

    def save_version(self, version: str) -> None:
        self._run(
            "INSERT INTO em_versions VALUES (?, ?) "
            "ON CONFLICT (user_id) DO UPDATE SET version = excluded.version",
            version,
        )

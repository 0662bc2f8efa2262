"""Which mention founded each entity id, so that ids outlive a rebuild and an export."""

from collections.abc import Iterable
from typing import NamedTuple

from memory.store.table import UserTable

SELECT = "SELECT entity_id, seq, start_at, end_at FROM em_anchors WHERE user_id = ?"


class Anchor(NamedTuple):
    entity_id: str
    seq: int
    start: int
    end: int


class AnchorTable(UserTable):
    def in_message(self, seq: int) -> list[Anchor]:
        return sorted(Anchor(*row) for row in self._run(SELECT + " AND seq = ?", seq))

    def all(self) -> list[Anchor]:
        return sorted(Anchor(*row) for row in self._run(SELECT))

    def save(self, anchors: Iterable[Anchor]) -> None:
        self._run_many(
            "INSERT INTO em_anchors VALUES (?, ?, ?, ?, ?) ON CONFLICT (user_id, entity_id) DO "
            "UPDATE SET seq = excluded.seq, start_at = excluded.start_at, end_at = excluded.end_at",
            anchors,
        )

    def remove(self, entity_id: str) -> None:
        self._run("DELETE FROM em_anchors WHERE user_id = ? AND entity_id = ?", entity_id)

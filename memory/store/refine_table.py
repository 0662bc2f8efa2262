"""How far a language model has gone over the log, and what that has cost."""

import json
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from memory.schema.log import Entry
from memory.store.codec import dump, entry_from, pack, unpack
from memory.store.log_table import SELECT
from memory.store.table import UserTable


@dataclass(frozen=True, slots=True)
class Progress:
    done_to: int = 0  # no message up to this position waits
    stale_from: int = 0  # the first message whose findings are not derived yet, or 0
    changes: int = 0  # how often `stale_from` was set
    busy_until: float = 0.0  # a Unix time, so that two processes don't pay for the same call
    calls: int = 0
    tokens: int = 0
    accepted: int = 0
    dropped: int = 0
    failures: int = 0
    refusals: int = 0  # in a row: calls that failed on their text, and not on the server
    error: str = ""  # of the last call; it holds none of the user's words


class RefineTable(UserTable):
    def progress(self) -> Progress:
        return unpack(Progress, json.loads(self._get("progress") or "{}"))

    def update(self, **changes: Any) -> None:
        self._set("progress", dump(pack(replace(self.progress(), **changes))))

    def mark_stale(self, seq: int) -> None:
        now = self.progress()
        self.update(stale_from=min(seq, now.stale_from or seq), changes=now.changes + 1)
        self.revise()

    def reopen(self, seq: int) -> None:
        """Look for waiting messages from this position on."""
        if self.progress().done_to >= seq:
            self.update(done_to=max(seq - 1, 0))

    def revision(self) -> str:
        """Changes whenever findings are logged or derived, which voids any draft made before."""
        return self._get("revision")

    def revise(self) -> None:
        self._set("revision", uuid.uuid4().hex)

    def findings(self) -> Iterator[Entry]:
        sql, seq = SELECT + " AND kind = 'finding' AND seq > ? ORDER BY seq LIMIT 500", 0
        while rows := self._run(sql, seq):
            yield from map(entry_from, rows)
            seq = rows[-1][0]

    def _get(self, name: str) -> str:
        rows = self._run("SELECT value FROM em_refining WHERE user_id = ? AND name = ?", name)
        return str(rows[0][0]) if rows else ""

    def _set(self, name: str, value: str) -> None:
        self._run(
            "INSERT INTO em_refining VALUES (?, ?, ?) "
            "ON CONFLICT (user_id, name) DO UPDATE SET value = excluded.value",
            *(name, value),
        )

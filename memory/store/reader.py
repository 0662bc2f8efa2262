"""Read what was derived: the `Library` that the resolver, recall and answers see."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from functools import cache

from memory.schema.library import Heard
from memory.schema.links import Link
from memory.schema.log import REPLY, Entry
from memory.schema.profile import Profile
from memory.store.claim_tables import ClaimTables
from memory.store.codec import (
    ENTRY_COLUMNS,
    LINK_COLUMNS,
    entry_from,
    link_from,
    load_profile,
    load_statements,
    load_stretches,
)
from memory.store.database import Connection, chunks
from memory.store.log_table import LogTable
from memory.store.queue_table import QUEUED
from memory.store.table import at_most

KEY_LENGTH = 200  # PostgreSQL limits the size of an index entry
PENDING_SHOWN = 50
LINKS = f"SELECT {LINK_COLUMNS} FROM em_links WHERE user_id = ?"
IN_ORDER = " ORDER BY seq, start_at, end_at"
STATED = "em_log g JOIN em_statements s ON s.user_id = g.user_id AND s.seq = g.seq"


@cache
def _candidates_sql(keys: int) -> str:
    """One statement with a limit for each key, so that a common key crowds out no rare one."""
    one = (
        "SELECT * FROM (SELECT key, founded, entity_id FROM em_keys WHERE user_id = ? AND key = ? "
        "ORDER BY founded DESC, entity_id DESC LIMIT ?) AS k"
    )
    return " UNION ALL ".join([one] * keys)


class Reader(ClaimTables):
    def __init__(self, connection: Connection, user: str) -> None:
        super().__init__(connection, user)
        # Both last as long as the transaction.
        self._profiles: dict[str, Profile] = {}
        self._heard: dict[int, Heard] = {}

    def own_profile(self, entity_id: str) -> Profile | None:
        """The entity with just this id, following no merge."""
        self.load_profiles([entity_id])
        return self._profiles.get(entity_id)

    def profile(self, entity_id: str) -> Profile | None:
        passed = set()
        while (found := self.own_profile(entity_id)) is None:
            passed.add(entity_id)
            sql = "SELECT into_id FROM em_redirects WHERE user_id = ? AND entity_id = ?"
            rows = self._run(sql, entity_id)
            if not rows or rows[0][0] in passed:
                return None
            entity_id = rows[0][0]
        return found

    def load_profiles(self, ids: Collection[str]) -> None:
        missing = [id for id in ids if id not in self._profiles]
        sql = "SELECT id, profile FROM em_entities WHERE user_id = ? AND id IN ({})"
        for id, profile in self._run_in(sql, missing):
            self._profiles[id] = load_profile(profile)

    def candidates(self, keys: Collection[str], limit: int) -> dict[str, list[Profile]]:
        asked = {key[:KEY_LENGTH]: key for key in sorted(keys)}
        rows = []
        for run in chunks(asked, 24):
            values = [value for key in run for value in (self._user, key, limit)]
            rows += self._connection.run(_candidates_sql(len(run)), *values)
        self.load_profiles({entity_id for _, _, entity_id in rows})
        found: dict[str, list[Profile]] = {}
        for key, _, entity_id in sorted(rows, key=lambda row: (row[0], -row[1], row[2])):
            found.setdefault(asked[key], []).append(self._profiles[entity_id])
        return found

    def recent(self, thread: str, messages: int) -> list[tuple[Entry, list[Link]]]:
        seqs = self._column(
            f"SELECT g.seq FROM {STATED} WHERE g.user_id = ? AND g.thread = ? AND g.seq <= "
            "(SELECT MAX(seq) FROM em_statements WHERE user_id = ?) ORDER BY g.seq DESC LIMIT ?",
            *(thread, self._user, messages),
        )
        heard = self.heard(seqs)
        return [(heard[seq].entry, list(heard[seq].links)) for seq in reversed(seqs)]

    def kept_apart(self, entity_id: str) -> set[str]:
        sql = "SELECT other_id FROM em_apart WHERE user_id = ? AND entity_id = ?"
        others = (self.profile(other) for (other,) in self._run(sql, entity_id))
        return {other.id for other in others if other}

    def profiles(self, type: str | None = None, limit: int | None = None) -> list[Profile]:
        rows = self._run(
            "SELECT id, profile FROM em_entities WHERE user_id = ? AND named = 1 "
            f"{'' if type is None else 'AND type = ?'} "
            "ORDER BY last_seq DESC, founded DESC LIMIT ?",
            *([] if type is None else [type]),
            at_most(limit),
        )
        for id, profile in rows:
            if id not in self._profiles:
                self._profiles[id] = load_profile(profile)
        return [self._profiles[id] for id, _ in rows]

    def all_profiles(self) -> list[Profile]:
        """With the unlisted: roles that were never named, and doubtful or dismissed names."""
        sql = (
            "SELECT profile FROM em_entities WHERE user_id = ? ORDER BY last_seq DESC, founded DESC"
        )
        return [load_profile(profile) for (profile,) in self._run(sql)]

    def founding_order(self) -> dict[str, int]:
        return dict(self._run("SELECT id, founded FROM em_entities WHERE user_id = ?"))

    def counts(self) -> dict[str, int]:
        sql = "SELECT type, COUNT(*) FROM em_entities WHERE user_id = ? AND named = 1 GROUP BY type"
        return dict(sorted(self._run(sql)))

    def links_in(self, seqs: Collection[int]) -> dict[int, list[Link]]:
        links = defaultdict(list)
        for row in self._run_in(LINKS + " AND seq IN ({})" + IN_ORDER, seqs):
            links[row[0]].append(link_from(row))
        return links

    def messages_after(self, seq: int, thread: str, limit: int) -> list[int]:
        return self._column(
            "SELECT seq FROM em_log WHERE user_id = ? AND thread = ? AND seq > ? "
            "AND kind = 'message' ORDER BY seq LIMIT ?",
            *(thread, seq, limit),
        )

    def links_to(self, entity_id: str) -> list[Link]:
        # Sorted here: an ORDER BY tempts SQLite into walking all of the user's links.
        rows = self._run(LINKS + " AND entity_id = ?", entity_id)
        return [link_from(row) for row in sorted(rows, key=lambda row: row[:3])]

    def unresolved(self) -> list[Link]:
        rows = self._run(LINKS + " AND entity_id IS NULL AND action <> 'review'")
        return [link_from(row) for row in sorted(rows, key=lambda row: row[:3])]

    def link_count(self) -> int:
        return self._column("SELECT COUNT(*) FROM em_links WHERE user_id = ? AND start_at >= 0")[0]

    def heard(self, seqs: Collection[int]) -> dict[int, Heard]:
        missing = [seq for seq in dict.fromkeys(seqs) if seq not in self._heard]
        links = self.links_in(missing)
        sql = (
            f"SELECT {ENTRY_COLUMNS}, s.data, s.stretches FROM {STATED} "
            "WHERE g.user_id = ? AND g.seq IN ({})"
        )
        for row in self._run_in(sql, missing):
            self._heard[row[0]] = Heard(
                entry_from(row), links[row[0]], load_statements(row[-2]), load_stretches(row[-1])
            )
        sql = f"SELECT {ENTRY_COLUMNS} FROM em_log g WHERE user_id = ? AND kind = 'reply'"
        for row in self._run_in(sql + " AND seq IN ({})", set(missing).difference(self._heard)):
            self._heard[row[0]] = Heard(entry_from(row), (), ())
        return {seq: self._heard[seq] for seq in seqs if seq in self._heard}

    def preceding(self, entry: Entry, limit: int) -> list[Entry]:
        return LogTable(self._connection, self._user).preceding(entry, limit)

    def mentioning(self, entity_id: str, limit: int | None = None) -> list[int]:
        # Only messages have statements: a declaration or a rename has none.
        return self._last_said(
            "em_links l WHERE user_id = ? AND entity_id = ? AND EXISTS "
            "(SELECT 1 FROM em_statements s WHERE s.user_id = l.user_id AND s.seq = l.seq)",
            [entity_id],
            limit,
        )

    def tagged(self, tag: str, limit: int | None = None, entity_id: str | None = None) -> list[int]:
        tag = tag[:KEY_LENGTH]
        if entity_id is None:
            return self._last_said("em_tags WHERE user_id = ? AND tag = ?", [tag], limit)
        return self._last_said(
            "em_links l WHERE user_id = ? AND entity_id = ? AND EXISTS (SELECT 1 FROM em_tags t "
            "WHERE t.user_id = l.user_id AND t.seq = l.seq AND t.tag = ?)",
            [entity_id, tag],
            limit,
        )

    def dated(self, first: date, last: date, limit: int | None = None) -> list[int]:
        source = "em_links WHERE user_id = ? AND last_day >= ? AND first_day <= ?"
        return self._last_said(source, [first.isoformat(), last.isoformat()], limit)

    def _last_said(self, source: str, values: list[str], limit: int | None) -> list[int]:
        sql = f"SELECT DISTINCT seq, said FROM {source} ORDER BY said DESC, seq DESC LIMIT ?"
        return self._column(sql, *values, at_most(limit))

    def unsettled(self, limit: int | None = None) -> list[Link]:
        sql = LINKS + " AND action = 'review' ORDER BY seq DESC LIMIT ?"
        links = map(self._with_open_candidates, map(link_from, self._run(sql, at_most(limit))))
        still_open = (link for link in links if link.candidates)
        return sorted(still_open, key=lambda link: (-link.seq, link.span.start))

    def _with_open_candidates(self, link: Link) -> Link:
        """Without the candidates that were since forgotten, merged with it or told apart."""
        settled = {link.entity_id, *self.kept_apart(link.entity_id)} if link.entity_id else set()
        ids = (found.id for found in map(self.profile, link.candidates) if found)
        return replace(link, candidates=tuple(id for id in dict.fromkeys(ids) if id not in settled))

    def pending(self) -> list[Entry]:
        sql = f"SELECT {ENTRY_COLUMNS} FROM {QUEUED} AND kind = 'message' ORDER BY q.seq DESC"
        return [entry_from(row) for row in reversed(self._run(sql + " LIMIT ?", PENDING_SHOWN))]

    def epoch(self) -> str:
        rows = self._run("SELECT epoch FROM em_users WHERE user_id = ?")
        return str(rows[0][0]) if rows else ""

    def indexed(self, after: int, replies: bool = False) -> Iterator[tuple[Entry, bytes]]:
        sql = (
            f"SELECT {ENTRY_COLUMNS}, x.data FROM em_search x JOIN em_log g ON g.user_id = "
            "x.user_id AND g.seq = x.seq WHERE x.user_id = ? AND x.seq > ? "
            f"{'' if replies else 'AND g.kind <> ?'} ORDER BY x.seq LIMIT 500"
        )
        while rows := self._run(sql, after, *([] if replies else [REPLY])):
            yield from ((entry_from(row), bytes(row[-1])) for row in rows)
            after = rows[-1][0]

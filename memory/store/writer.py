"""Write what was derived: links, and the entities and statements that follow from them."""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import date

from memory.schema.library import Heard
from memory.schema.links import Link
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.store.codec import LINK_COLUMNS, dump, dump_statements, link_row, pack, stretch_rows
from memory.store.database import Row
from memory.store.reader import KEY_LENGTH, Reader

# The entity that each link was first given, by its (seq, start, end).
Origins = dict[tuple[int, int, int], str | None]

ORIGINS = "SELECT seq, start_at, end_at, origin_id FROM em_links WHERE user_id = ?"
AT_LINK = "user_id = ? AND seq = ? AND start_at = ? AND end_at = ?"


class Writer(Reader):
    def add_links(self, entry: Entry, links: Sequence[Link]) -> None:
        said = entry.at.timestamp()
        self._run_many(
            "INSERT INTO em_links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(*link_row(link), link.entity_id, said, *_searched_days(link)) for link in links],
        )

    def change_links(self, links: Sequence[Link], as_of: int | None) -> None:
        """Replace stored links. A rewind to `as_of` brings the old ones back."""
        if as_of is not None:
            self._connection.run_many(
                f"INSERT INTO em_relinks SELECT user_id, ?, {LINK_COLUMNS} FROM em_links "
                f"WHERE {AT_LINK} ON CONFLICT DO NOTHING",
                [(as_of, self._user, *_place(link)) for link in links],
            )
        self._set_links(map(link_row, links))

    def _set_links(self, rows: Iterable[Row]) -> None:
        self._heard.clear()
        self._connection.run_many(
            f"UPDATE em_links SET entity_id = ?, action = ?, data = ? WHERE {AT_LINK}",
            [(*row[3:], self._user, *row[:3]) for row in rows],
        )

    def remove_links(self, links: Sequence[Link]) -> None:
        self._heard.clear()
        self._run_many(f"DELETE FROM em_links WHERE {AT_LINK}", map(_place, links))
        gone = set(map(_place, links))
        rows = self._run("SELECT seq, start_at, end_at, as_of FROM em_relinks WHERE user_id = ?")
        self._run_many(
            f"DELETE FROM em_relinks WHERE {AT_LINK} AND as_of = ?",
            [row for row in rows if row[:3] in gone],
        )

    def origins_since(self, seq: int) -> Origins:
        return {row[:3]: row[3] for row in self._run(ORIGINS + " AND seq >= ?", seq)}

    def origins_in(self, seqs: Collection[int]) -> Origins:
        return {row[:3]: row[3] for row in self._run_in(ORIGINS + " AND seq IN ({})", seqs)}

    def rewind(self, to: int) -> set[str]:
        """Take back all that was derived from this position on; return the entities it touched."""
        touched = set()
        relinks = self._run(
            f"SELECT {LINK_COLUMNS} FROM em_relinks WHERE user_id = ? AND as_of >= ? AND seq < ? "
            "ORDER BY as_of DESC",
            *(to, to),
        )
        for row in relinks:
            now = self._run(f"SELECT entity_id FROM em_links WHERE {AT_LINK}", *row[:3])
            touched |= {row[3], *(entity_id for (entity_id,) in now)}
        self._set_links(relinks)
        sql = "DELETE FROM em_links WHERE user_id = ? AND seq >= ? RETURNING entity_id"
        touched |= {entity_id for (entity_id,) in self._run(sql, to)}
        for table in ("em_statements", "em_tags"):
            self._run(f"DELETE FROM {table} WHERE user_id = ? AND seq >= ?", to)
        for table in ("em_relinks", "em_redirects", "em_apart"):
            self._run(f"DELETE FROM {table} WHERE user_id = ? AND as_of >= ?", to)
        return touched - {None}

    def save_entity(self, profile: Profile, keys: Collection[str], founded: int | None) -> None:
        """Store the entity under these keys. With `founded` None, its start stays as it is."""
        rows = self._run(
            "SELECT founded, keys FROM em_entities WHERE user_id = ? AND id = ?", profile.id
        )
        old = {(key, start, profile.id) for start, held in rows for key in json.loads(held)}
        founded = rows[0][0] if founded is None else founded
        cut = sorted({key[:KEY_LENGTH] for key in keys})
        new = {(key, founded, profile.id) for key in cut}
        self._remove_keys(old - new)
        self._run_many("INSERT INTO em_keys VALUES (?, ?, ?, ?)", sorted(new - old))
        self._run(
            "INSERT INTO em_entities VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (user_id, id) "
            "DO UPDATE SET type = excluded.type, named = excluded.named, keys = excluded.keys, "
            "founded = excluded.founded, last_seq = excluded.last_seq, profile = excluded.profile",
            *(profile.id, profile.listed_type, int(profile.is_listed), founded, profile.last_seq),
            *(dump(pack(profile)), dump(cut)),
        )
        self._profiles[profile.id] = profile

    def remove_entity(self, entity_id: str) -> None:
        sql = "DELETE FROM em_entities WHERE user_id = ? AND id = ? RETURNING founded, keys"
        for founded, keys in self._run(sql, entity_id):
            self._remove_keys((key, founded, entity_id) for key in json.loads(keys))
        self._profiles.pop(entity_id, None)

    def _remove_keys(self, rows: Iterable[Row]) -> None:
        sql = "DELETE FROM em_keys WHERE user_id = ? AND key = ? AND founded = ? AND entity_id = ?"
        self._run_many(sql, rows)

    def redirect(self, entity_id: str, into: str, as_of: int) -> None:
        self._run(
            "INSERT INTO em_redirects VALUES (?, ?, ?, ?) ON CONFLICT (user_id, entity_id) "
            "DO UPDATE SET as_of = excluded.as_of, into_id = excluded.into_id",
            *(entity_id, as_of, into),
        )

    def keep_apart(self, entity_id: str, others: Collection[str], as_of: int) -> None:
        pairs = [
            pair for o in others if o != entity_id for pair in ((entity_id, o), (o, entity_id))
        ]
        sql = "INSERT INTO em_apart VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
        self._run_many(sql, [(*pair, as_of) for pair in pairs])

    def add_statements(self, heard: Heard) -> None:
        entry, stretches = heard.entry, dump(stretch_rows(heard.stretches))
        sql = "INSERT INTO em_statements VALUES (?, ?, ?, ?)"
        self._run(sql, entry.seq, dump_statements(list(heard.statements)), stretches)
        own = {tag[:KEY_LENGTH] for statement in heard.statements for tag in statement.tags}
        tags = sorted(own | {f"stretch:{stretch.kind}" for stretch in heard.stretches})
        rows = [(entry.seq, tag, entry.at.timestamp()) for tag in tags]
        self._run_many("INSERT INTO em_tags VALUES (?, ?, ?, ?)", rows)
        # The next message of a batch looks back at this one; a long replay must not keep them all.
        if len(self._heard) > 1000:
            self._heard.clear()
        self._heard[entry.seq] = heard

    def remove_statements(self, seq: int) -> None:
        self._heard.pop(seq, None)
        for table in ("em_statements", "em_tags"):
            self._run(f"DELETE FROM {table} WHERE user_id = ? AND seq = ?", seq)


def _place(link: Link) -> tuple[int, int, int]:
    return link.seq, link.span.start, link.span.end


def _searched_days(link: Link) -> tuple[str | None, str | None]:
    if link.span.days is None:
        return None, None
    first, last = (date.min, date.max) if link.span.yearly else link.span.days
    return first.isoformat(), last.isoformat()

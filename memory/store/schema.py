"""The tables, as named migrations. Append new ones; never change one that was released."""

from memory.errors import ResourceError
from memory.store.database import Connection, Database

FIRST_TABLES = """
CREATE TABLE em_format (version INTEGER NOT NULL);
INSERT INTO em_format VALUES (0);

-- The record.
CREATE TABLE em_users (
    user_id TEXT PRIMARY KEY, last_seq BIGINT NOT NULL, derived_seq BIGINT NOT NULL,
    epoch TEXT NOT NULL);
CREATE TABLE em_log (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL,
    text TEXT NOT NULL, at TEXT NOT NULL, thread TEXT NOT NULL, speaker TEXT, data TEXT NOT NULL,
    PRIMARY KEY (user_id, seq), UNIQUE (user_id, id));
CREATE INDEX em_log_thread ON em_log (user_id, thread, seq);
CREATE INDEX em_log_decisions ON em_log (user_id, seq)
    WHERE kind <> 'message' AND kind <> 'reply' AND kind <> 'tombstone';
CREATE TABLE em_anchors (
    user_id TEXT NOT NULL, entity_id TEXT NOT NULL, seq BIGINT NOT NULL, start_at INTEGER NOT NULL,
    end_at INTEGER NOT NULL, PRIMARY KEY (user_id, entity_id));
CREATE INDEX em_anchors_message ON em_anchors (user_id, seq);

-- Work to do.
CREATE TABLE em_lanes (user_id TEXT PRIMARY KEY);
CREATE TABLE em_queue (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, attempts INTEGER NOT NULL, parked INTEGER NOT NULL,
    error TEXT, PRIMARY KEY (user_id, seq));

-- What the models made of each message, cached by their version.
CREATE TABLE em_readings (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, version TEXT NOT NULL, parse {blob} NOT NULL,
    names TEXT NOT NULL, PRIMARY KEY (user_id, seq));
CREATE TABLE em_search (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, version TEXT NOT NULL, data {blob} NOT NULL,
    PRIMARY KEY (user_id, seq));

-- Derived.
CREATE TABLE em_links (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, start_at INTEGER NOT NULL, end_at INTEGER NOT NULL,
    entity_id TEXT, action TEXT NOT NULL, data TEXT NOT NULL, origin_id TEXT,
    said DOUBLE PRECISION NOT NULL, first_day TEXT, last_day TEXT,
    PRIMARY KEY (user_id, seq, start_at, end_at));
CREATE INDEX em_links_entity ON em_links (user_id, entity_id, said, seq);
CREATE INDEX em_links_review ON em_links (user_id, seq) WHERE action = 'review';
CREATE INDEX em_links_days ON em_links (user_id, last_day, first_day, said, seq)
    WHERE last_day IS NOT NULL;
CREATE TABLE em_relinks (
    user_id TEXT NOT NULL, as_of BIGINT NOT NULL, seq BIGINT NOT NULL, start_at INTEGER NOT NULL,
    end_at INTEGER NOT NULL, entity_id TEXT, action TEXT NOT NULL, data TEXT NOT NULL,
    PRIMARY KEY (user_id, as_of, seq, start_at, end_at));
CREATE TABLE em_entities (
    user_id TEXT NOT NULL, id TEXT NOT NULL, type TEXT NOT NULL, named INTEGER NOT NULL,
    founded BIGINT NOT NULL, last_seq BIGINT NOT NULL, profile TEXT NOT NULL, keys TEXT NOT NULL,
    PRIMARY KEY (user_id, id));
CREATE INDEX em_entities_type ON em_entities (user_id, named, type, last_seq, founded);
CREATE INDEX em_entities_recent ON em_entities (user_id, named, last_seq, founded);
CREATE TABLE em_keys (
    user_id TEXT NOT NULL, key TEXT NOT NULL, founded BIGINT NOT NULL, entity_id TEXT NOT NULL,
    PRIMARY KEY (user_id, key, founded, entity_id));
CREATE TABLE em_redirects (
    user_id TEXT NOT NULL, entity_id TEXT NOT NULL, as_of BIGINT NOT NULL, into_id TEXT NOT NULL,
    PRIMARY KEY (user_id, entity_id));
CREATE TABLE em_apart (
    user_id TEXT NOT NULL, entity_id TEXT NOT NULL, other_id TEXT NOT NULL, as_of BIGINT NOT NULL,
    PRIMARY KEY (user_id, entity_id, other_id));
CREATE TABLE em_statements (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (user_id, seq));
CREATE TABLE em_tags (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, tag TEXT NOT NULL, said DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (user_id, seq, tag));
CREATE INDEX em_tags_tag ON em_tags (user_id, tag, said, seq)
"""

LEDGER = """
ALTER TABLE em_readings ADD COLUMN rest TEXT NOT NULL DEFAULT '[[],[]]';
ALTER TABLE em_statements ADD COLUMN stretches TEXT NOT NULL DEFAULT '[]';
CREATE TABLE em_assertions (
    user_id TEXT NOT NULL, seq BIGINT NOT NULL, id TEXT NOT NULL, subject_id TEXT NOT NULL,
    slot TEXT NOT NULL, value_id TEXT, data TEXT NOT NULL, PRIMARY KEY (user_id, seq, id));
CREATE INDEX em_assertions_slot ON em_assertions (user_id, subject_id, slot);
CREATE INDEX em_assertions_value ON em_assertions (user_id, value_id);
CREATE TABLE em_claims (
    user_id TEXT NOT NULL, subject_id TEXT NOT NULL, slot TEXT NOT NULL, id TEXT NOT NULL,
    value_id TEXT, data TEXT NOT NULL, PRIMARY KEY (user_id, subject_id, slot, id));
CREATE INDEX em_claims_value ON em_claims (user_id, value_id);
CREATE INDEX em_claims_id ON em_claims (user_id, id);
CREATE TABLE em_versions (user_id TEXT PRIMARY KEY, version TEXT NOT NULL);
ALTER TABLE em_format ADD COLUMN unscrubbed TEXT;

CREATE TABLE em_refining (
    user_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (user_id, name));
CREATE INDEX em_log_findings ON em_log (user_id, seq) WHERE kind = 'finding';
DROP INDEX em_log_decisions;
CREATE INDEX em_log_decisions ON em_log (user_id, seq)
    WHERE kind <> 'message' AND kind <> 'reply' AND kind <> 'tombstone' AND kind <> 'finding'
"""

MIGRATIONS = [("the first tables", FIRST_TABLES), ("the ledger and refining", LEDGER)]

# Without em_lanes, whose row a worker may hold locked.
USER_TABLES = (
    *("em_users", "em_log", "em_anchors", "em_queue", "em_readings", "em_search", "em_links"),
    *("em_relinks", "em_entities", "em_keys", "em_redirects", "em_apart", "em_statements"),
    *("em_tags", "em_assertions", "em_claims", "em_versions", "em_refining"),
)


def is_current(connection: Connection, name: str) -> bool:
    return _version(connection, name) == len(MIGRATIONS)


def migrate(database: Database) -> None:
    """Bring the format up to date, wholly or not at all."""
    with database.write("") as connection:
        for _, script in MIGRATIONS[_version(connection, database.name) :]:
            for statement in script.format(blob=database.blob_type).split(";"):
                connection.run(statement)
        connection.run("UPDATE em_format SET version = ?", len(MIGRATIONS))


def _version(connection: Connection, name: str) -> int:
    if not connection.has_table("em_format"):
        return 0
    [(version,)] = connection.run("SELECT version FROM em_format")
    if version > len(MIGRATIONS):
        raise ResourceError(
            f"{name} has format {version}, from a newer version of entity-memory; this one reads "
            f"up to format {len(MIGRATIONS)}. Upgrade entity-memory. Nothing was changed."
        )
    return int(version)

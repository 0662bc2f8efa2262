"""Open the fixtures with a reader that stands for a later model, and reads as labelled here."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from memory import Settings
from memory.schema.reading import Reading
from memory.store.database import marks
from memory.store.schema import MIGRATIONS
from tests.labelled import as_reading
from training import labels

FOLDER = Path(__file__).parent
QUICK = Settings(embeddings=False, reranker=False)
LABELLED = """\
> <Noor Haddad> works at [Halvex].
= Noor Haddad | employer | Halvex
> <Noor> now works at [Quillon]. She starts on Monday.
+ Noor | employer | Quillon
> <Wren Adair> is a pilot.
> <Wren Oduya> keeps bees.
> I met <Oskar>.
> <Oskar> rang.
> My sister <Liesel> lives in {Tartu}.
= me | role:sister | Liesel
= Liesel | home | Tartu
> I met <Ilse Brandvold>.
> <Ilse Marchetti> is my vet.
= me | role:vet | Ilse Marchetti
> <Ilse> rang.
> <Dorrit> lives in {Ghent}.
> We flew to {Lisbon}.
> <Casimir> is in {Gdynia}.
> <Noor Haddad> rang."""


@contextmanager
def later_reader(before_each=lambda entry: None, misses=()):
    messages = []
    for line in LABELLED.split("\n"):
        labels.read_line(messages, line)
    known = {message.text: message for message in messages if message.text not in misses}

    def read(entry, before=()):
        before_each(entry)
        return as_reading(known[entry.text], [entry.seq], 1.0) if entry.text in known else Reading()

    with (
        patch("memory.extract.model.reader.read", read),
        patch("memory.extract.model.reader.weights_version", lambda: "labelled"),
    ):
        yield


def rows(format, sql):
    uri = f"{(FOLDER / f'{format}.db').as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as raw:
        return raw.execute(sql).fetchall()


def restore(format, db):
    """Make `db` a database of that format. PostgreSQL gets the same rows."""
    if not db.startswith("postgresql://"):
        shutil.copyfile(FOLDER / f"{format}.db", db)
        return db
    import psycopg

    from memory.store.postgres import PostgresConnection

    with psycopg.connect(db) as raw:
        connection = PostgresConnection(raw)
        for _, script in MIGRATIONS[:format]:
            connection.run(script.format(blob="BYTEA"))
        connection.run("DELETE FROM em_format")
        for (table,) in rows(format, "SELECT name FROM sqlite_master WHERE type = 'table'"):
            if own := rows(format, f"SELECT * FROM {table}"):
                connection.run_many(f"INSERT INTO {table} VALUES ({marks(len(own[0]))})", own)
    return db

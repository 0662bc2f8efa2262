"""What tests of the whole memory share."""

import re
import threading
import time
from datetime import datetime
from pathlib import Path
from subprocess import check_output

from memory import Name

THURSDAY = datetime(2026, 3, 12, 9, 0)
PATIENCE = 120  # seconds; only a broken test ever waits this long


def say(memory, *texts, **options):
    return [memory.add(text, **{"at": THURSDAY, **options}) for text in texts]


def only(memory, name):
    [entity] = memory.find(name)
    return entity


def names(memory, type):
    return [entity.name for entity in memory.entities(type)]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def state(memory):
    """All that is derived, for comparing two moments or two memories."""
    entities = memory.entities()
    return {
        "entities": entities,
        "mentions": [memory.mentions(message.id) for message in memory.messages()],
        "facts": [memory.facts(entity.id, history=True) for entity in entities],
        "claims": memory.claims(history=True),
        "reviews": memory.reviews(),
    }


def stored_bytes(memory, db):
    """SQLite's files as they lie on disk, or all of PostgreSQL's live rows. In lower case."""
    if not db.startswith("postgresql://"):
        # Closing a file in this process would drop SQLite's locks on it.
        return check_output(["cat", *Path(db).parent.glob(Path(db).name + "*")]).lower()
    with memory._engine.database.read() as connection:
        tables = connection.run(
            "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        )
        rows = [row for (table,) in tables for row in connection.run(f"SELECT * FROM {table}")]
    return repr(rows).encode().lower()


class Capitals:
    """An extractor that takes each capitalised word after "met" for a person."""

    version = "capitals-1"

    def __init__(self):
        self.seen = []

    def extract(self, docs):
        self.seen += [doc.text for doc in docs]
        found = (re.finditer(r"(?<=met )[A-Z]\w+", doc.text) for doc in docs)
        return [[Name(*match.span(), "person") for match in matches] for matches in found]


class Gate(Capitals):
    """Holds each batch until it is opened."""

    def __init__(self):
        super().__init__()
        self.reached, self.opened = threading.Event(), threading.Event()

    def extract(self, docs):
        self.reached.set()
        assert self.opened.wait(PATIENCE)
        return super().extract(docs)


class Failing(Capitals):
    """Fails so many times on any text with this word."""

    def __init__(self, word, times):
        super().__init__()
        self.word, self.times = word, times

    def extract(self, docs):
        for doc in docs:
            if self.word in doc.text and self.times > 0:
                self.times -= 1
                raise RuntimeError(f"can't read {doc.text}")
        return super().extract(docs)

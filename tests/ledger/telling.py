"""Tell a memory a short story with a fixed cast, so that a test doesn't turn on reading names."""

import re
from contextlib import contextmanager
from datetime import UTC, timedelta

from memory import EntityMemory, Name
from memory.ledger.statements import Statements
from tests.support import THURSDAY

START = THURSDAY.replace(tzinfo=UTC)
CAST = {
    "person": "Noor|Tariq|Oskar|Liesel|Odile|Theo|Isla|Steph|Miguel|Linda|Marcus",
    "place": "Tartu|Ghent|Porto|Estonia",
    "organization": "Halvex|Quillon|Northwind|Solana",
}


class Cast:
    version = "cast-2"

    def extract(self, docs):
        return [
            [
                Name(*match.span(), type)
                for type, names in CAST.items()
                for match in re.finditer(rf"(?i)\b({names})\b", doc.text)
            ]
            for doc in docs
        ]


@contextmanager
def told(story, db=":memory:", settings=None):
    """A memory of the messages in "one / two", said a minute apart on the Thursday."""
    with EntityMemory(db, user="ana", settings=settings, extractor=Cast()) as memory:
        for minute, text in enumerate(story.split(" / ")):
            memory.add(text, at=START + timedelta(minutes=minute))
        yield memory


def ask(story, question, days_later=0, settings=None):
    with told(story, settings=settings) as memory:
        return memory.ask(question, at=START + timedelta(days=days_later, hours=1))


@contextmanager
def statements_of(memory, at=START + timedelta(days=1)):
    """The reader of statements, and all of them in order."""
    count = len(memory.messages())
    with memory._read() as session:
        statements = Statements(session.derived, at)
        yield statements, statements.read(range(count + 1))

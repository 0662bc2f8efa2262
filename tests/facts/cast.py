"""A fixed cast of names, so that a test of the rules doesn't turn on the tagger's weights."""

import re
from contextlib import contextmanager
from datetime import timedelta

from memory import EntityMemory, Name
from tests.support import THURSDAY

CAST = {
    "person": "Noor|Imogen|Tariq|Oskar|Liesel|Ansel|Dorrit|Casimir|Marisol|Teodor|Odile|Pepper",
    "place": "Tartu|Ghent|Leipzig|Osaka|Porto|Gdynia|Belgium|Estonia",
    "organization": "Halvex|Quillon|Veltrix|Brindle Corp",
}


class Cast:
    version = "cast-1"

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
def told(story, settings=None):
    """A memory of the messages in "one / two", said a minute apart on the Thursday."""
    with EntityMemory(":memory:", user="ana", settings=settings, extractor=Cast()) as memory:
        for minute, text in enumerate(story.split(" / ")):
            memory.add(text, at=THURSDAY + timedelta(minutes=minute))
        yield memory


def ask(story, question, days_later=0, settings=None):
    with told(story, settings) as memory:
        return memory.ask(question, at=THURSDAY + timedelta(days=days_later, hours=1))


def links(memory, current=True):
    """The relations as "Noor employer Halvex"."""
    names = {None: "I"} | {entity.id: entity.name for entity in memory.entities()}
    return {
        f"{names[relation.subject_id]} {relation.label} {names[relation.object_id]}"
        for relation in memory.relations()
        if relation.current == current
    }

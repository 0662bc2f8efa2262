"""A real memory whose names are marked in the text, so that no test depends on the tagger.

`[Ilse]` is a person; `[Ghent|place]` and `[Halvex|org]` are the other types.
"""

import re
from datetime import timedelta

from memory import EntityMemory, Name, Settings
from tests.support import THURSDAY

MARK = re.compile(r"\[([^|\]]+)(?:\|(\w+))?\]")
TYPES = {None: "person", "org": "organization"}


class Marks:
    version = "marks-1"

    def __init__(self):
        self.names, self.confidence = {}, 1.0

    def strip(self, marked):
        names = []
        for mark in MARK.finditer(marked):
            start = len(MARK.sub(r"\1", marked[: mark.start()]))
            type = TYPES.get(mark[2], mark[2])
            names.append(Name(start, start + len(mark[1]), type, self.confidence))
        text = MARK.sub(r"\1", marked)
        self.names[text] = names
        return text

    def extract(self, docs):
        return [self.names.get(doc.text, []) for doc in docs]


class Chat:
    def __init__(self, **settings):
        self.marks = Marks()
        settings = Settings(**{"embeddings": False, **settings})
        self.memory = EntityMemory(":memory:", user="ana", settings=settings, extractor=self.marks)

    def say(self, messages, day=0, **options):
        """Add messages that " / " separates."""
        for marked in messages.split(" / "):
            self.memory.add(self.marks.strip(marked), at=THURSDAY + timedelta(day), **options)
        return self

    def mentions(self, text):
        every = (m for message in self.memory.messages() for m in self.memory.mentions(message.id))
        return [mention for mention in every if mention.text == text]

    def last(self, text):
        return self.mentions(text)[-1]

    def who(self, text):
        """The name of the entity that the last mention with this text stands for, or None."""
        found = [mention.entity_id for mention in self.mentions(text)[-1:]]
        return next((e.name for e in self.memory.entities() if e.id in found), None)

    def names(self, type="person"):
        return sorted(entity.name for entity in self.memory.entities(type))

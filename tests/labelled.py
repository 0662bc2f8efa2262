"""A memory whose reader reads as the test says, so that what follows doesn't turn on its weights.

Talk is written as in training/LABELS.md, with " / " for a new line.
"""

from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

from memory import EntityMemory, Name, Settings
from memory.extract.model.heads import STANCES
from memory.schema.reading import (
    AUTHOR,
    ENDS_PLAY,
    FOREIGN,
    OPENS_PLAY,
    SECRET,
    ReadClaim,
    Reading,
    Stretch,
)
from tests.support import THURSDAY
from training import labels

FLAGS = {"(": OPENS_PLAY, ")": ENDS_PLAY, "*": FOREIGN}


def as_reading(message, seqs, sure):
    def place(words):
        return (seqs[-1 - words.back], words.start, words.end) if words else ()

    stretches = [Stretch(s.start, s.end, s.kind) for s in message.stretches]
    stretches += [Stretch(a.start, a.end, AUTHOR) for a in message.authors]
    stretches += [Stretch(0, len(message.text), FLAGS[f]) for f in message.flags if f in FLAGS]
    stretches += [Stretch(n.start, n.end, SECRET) for n in message.names if n.kind == SECRET]
    names = [Name(n.start, n.end, n.kind) for n in message.names if n.kind != SECRET]
    claims = []
    for claim in message.claims:
        attribute, _, implied = claim.attribute.partition(":")
        is_echo = claim.value.back > 0
        claims.append(
            ReadClaim(
                *((0, 3) if is_echo else (claim.value.start, claim.value.end)),
                *(attribute, STANCES[labels.SIGNS.index(claim.sign)], sure),
                *(place(claim.subject), place(claim.label), implied),
                echo=place(claim.value) if is_echo else (),
                change=sure * (claim.sign in "+!x0"),
            )
        )
    return Reading(names, stretches, claims)


class Talk:
    def __init__(self, memory):
        self.memory, self.at, self.ids = memory, THURSDAY, []
        self._conversation, self._labels = [], {}

    def read(self, entry, before=()):
        if entry.text not in self._labels:
            return Reading()
        message, sure = self._labels[entry.text]
        return as_reading(message, [other.seq for other in (*before, entry)], sure)

    def say(self, talk, sure=1.0, **options):
        first = len(self._conversation)
        for line in talk.split(" / "):
            labels.read_line(self._conversation, line)
        for message in self._conversation[first:]:
            self._labels[message.text] = message, sure
            self.at += timedelta(minutes=1)
            add = self.memory.add_reply if message.side == "<" else self.memory.add
            self.ids.append(add(message.text, **{"at": self.at, **options}))
        return self.memory


@contextmanager
def talking(db=":memory:"):
    with EntityMemory(db, "ana", Settings(embeddings=False, reranker=False)) as memory:
        talk = Talk(memory)
        with patch("memory.extract.model.reader.read", talk.read):
            yield talk


def stated(memory, **options):
    """The claims as "Noor employer Halvex", with "x" before a former one."""
    return {
        f"{'' if c.current else 'x '}{c.subject if c.subject_id else 'I'} "
        f"{c.label or c.attribute} {c.value}"
        for c in memory.claims(**{"history": True, **options})
    }

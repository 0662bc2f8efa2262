"""Cached reads of statements, by message and through the index."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice

from memory.ledger.linked import LinkedStatement
from memory.schema.library import Heard, Library

# How far back "sorry, I meant" and "it's moved" reach: in log entries, and in statements.
NEARBY, MOST_NEARBY = 8, 40


class StatementCache:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._read: dict[int, list[LinkedStatement]] = {}
        self._seqs: dict[tuple[str, int | None, str | None], list[int]] = {}
        self._tagged: dict[tuple[str, tuple[int, ...]], list[LinkedStatement]] = {}
        self._in_log_order: dict[str, list[int]] = {}

    def of(self, heard: Heard) -> list[LinkedStatement]:
        if heard.entry.seq not in self._read:
            links = sorted(heard.links, key=lambda link: link.span.start)
            self._read[heard.entry.seq] = [
                LinkedStatement(heard, own, links) for own in heard.statements
            ]
        return self._read[heard.entry.seq]

    def read(self, seqs: Iterable[int]) -> list[LinkedStatement]:
        """The statements of these messages, in the order they were said."""
        seqs = list(dict.fromkeys(seqs))
        if missing := [seq for seq in seqs if seq not in self._read]:
            for heard in self._library.heard(missing).values():
                self.of(heard)
        found = (said for seq in seqs for said in self._read.get(seq, ()))
        return sorted(found, key=lambda said: said.order)

    def seqs(self, tag: str, limit: int | None = None, entity_id: str | None = None) -> list[int]:
        """The messages with the tag, the last said first."""
        if (key := (tag, limit, entity_id)) not in self._seqs:
            self._seqs[key] = self._library.tagged(*key)
        return self._seqs[key]

    def tagged(self, tag: str, seqs: Iterable[int]) -> list[LinkedStatement]:
        """The statements of these messages that have the tag."""
        if (key := (tag, tuple(seqs))) not in self._tagged:
            self._tagged[key] = [x for x in self.read(key[1]) if tag in x.statement.tags]
        return self._tagged[key]

    def after(
        self, said: LinkedStatement, tag: str, seqs: Iterable[int]
    ) -> Iterator[LinkedStatement]:
        """Those of them that were said after this one."""
        found = self.tagged(tag, seqs)
        first = bisect_right(found, said.order, key=lambda later: later.order)
        return map(found.__getitem__, range(first, len(found)))

    def just_after(self, said: LinkedStatement, tag: str) -> Iterator[LinkedStatement]:
        """The statements with the tag that are near enough to point back at this one."""
        if tag not in self._in_log_order:
            self._in_log_order[tag] = sorted(self.seqs(tag))
        seqs, seq = self._in_log_order[tag], said.entry.seq
        near = seqs[bisect_left(seqs, seq) : bisect_right(seqs, seq + NEARBY)]
        return islice(self.after(said, tag, near), MOST_NEARBY)

    def just_before(self, said: LinkedStatement) -> list[LinkedStatement]:
        """What its writer said just before it in its thread, the last first."""
        own, entry = self.of(said.heard), said.entry
        at = bisect_left(own, said.order, key=lambda other: other.order)
        found = own[max(0, at - MOST_NEARBY) : at]
        if at < MOST_NEARBY:
            earlier = self.read(range(entry.seq - NEARBY, entry.seq))[-MOST_NEARBY:]
            found[:0] = [
                other
                for other in earlier
                if other.order < said.order and other.entry.thread == entry.thread
                if other.writer == said.writer
            ]
        return found[::-1]

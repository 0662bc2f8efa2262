"""Bounded, cached reads of statements."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from memory.ledger.linked import LinkedStatement
from memory.schema.library import Heard, Library

REACH = 40  # messages looked at for one relation of one entity


class StatementCache:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._said: dict[int, list[LinkedStatement]] = {}
        self._tagged: dict[tuple[str, str | None, int], list[int]] = {}

    def of(self, heard: Heard) -> list[LinkedStatement]:
        if heard.entry.seq not in self._said:
            links = sorted(heard.links, key=lambda link: link.span.start)
            self._said[heard.entry.seq] = [
                LinkedStatement(heard, own, links) for own in heard.statements
            ]
        return self._said[heard.entry.seq]

    def read(self, seqs: Iterable[int]) -> list[LinkedStatement]:
        """The statements of these messages, in the order they were said."""
        seqs = list(dict.fromkeys(seqs))
        if missing := [seq for seq in seqs if seq not in self._said]:
            for heard in self.library.heard(missing).values():
                self.of(heard)
        found = (said for seq in seqs for said in self._said.get(seq, ()))
        return sorted(found, key=lambda said: said.order)

    def seqs(self, tag: str, entity_id: str | None = None, limit: int = REACH) -> list[int]:
        if (key := (tag, entity_id, limit)) not in self._tagged:
            self._tagged[key] = self.library.tagged(tag, limit, entity_id)
        return self._tagged[key]

    def sentence(self, said: LinkedStatement) -> list[LinkedStatement]:
        own, start = self.of(said.heard), said.statement.sentence
        first, stop = (
            bisect_left(own, at, key=lambda x: x.statement.sentence) for at in (start, start + 1)
        )
        return own[first:stop]

    def before(self, said: LinkedStatement, messages: int) -> Iterator[LinkedStatement]:
        """The statements that lead up to it in its message and those just before, last first."""
        own = self.of(said.heard)
        yield from reversed(own[: bisect_left(own, said.order, key=lambda x: x.order)])
        earlier = self.read(range(said.entry.seq - messages, said.entry.seq))
        yield from (other for other in reversed(earlier) if other.order < said.order)

"""Bounded, cached reads of statements."""

from collections.abc import Iterable

from memory.facts.protocol import claim_tag
from memory.facts.said import Held, Said
from memory.library import Heard, Library
from memory.resolve.protocol import SELF

REACH = 40  # messages looked at for one relation of one entity


class Shelf:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._said: dict[int, list[Said]] = {}
        self._tagged: dict[tuple[str, str | None, int], list[int]] = {}

    def of(self, heard: Heard) -> list[Said]:
        if heard.entry.seq not in self._said:
            self._said[heard.entry.seq] = [Said(heard, own) for own in heard.statements]
        return self._said[heard.entry.seq]

    def read(self, seqs: Iterable[int]) -> list[Said]:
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

    def claims(self, relation: str, entity_id: str | None = None, family: str = "") -> list[Held]:
        """Such claims in the messages that mention the entity, in the order they were said."""
        is_own = entity_id == SELF
        seqs = self.seqs(claim_tag(relation, family, is_own), None if is_own else entity_id)
        return [
            held
            for said in self.read(seqs)
            for held in said.held
            if held.claim.relation == relation
        ]

    def sentence(self, said: Said) -> list[Said]:
        return [x for x in self.of(said.heard) if x.statement.sentence == said.statement.sentence]

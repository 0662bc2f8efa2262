"""A statement in its message, and a claim with its entities looked up."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from memory.lang.stems import stems_of
from memory.schema.library import Heard
from memory.schema.links import SELF, Link
from memory.schema.spans import DATE, SPEAKER
from memory.schema.statements import UNSAID, EventClaim, Ref, Statement


class LinkedStatement:
    """`links` are all of its message's, by offset."""

    def __init__(self, heard: Heard, statement: Statement, links: Sequence[Link]) -> None:
        self._links = links
        self._at: dict[Ref, Link | None] = {}
        self.heard, self.entry, self.statement = heard, heard.entry, statement
        self.order: tuple[datetime, int, int] = (self.entry.at, self.entry.seq, statement.start)

    @cached_property
    def parts(self) -> list[Ref]:
        own = self.statement
        return [part for part in (own.lead, (own.start, own.end)) if part]

    @cached_property
    def text(self) -> str:
        return " ".join(self.words(part) for part in self.parts)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems_of(self.text))

    @cached_property
    def links(self) -> list[Link]:
        return [link for start, end in self.parts for link in self._starting(start, end)]

    def _starting(self, start: int, end: int) -> Sequence[Link]:
        first, stop = (
            bisect_left(self._links, at, key=lambda x: x.span.start) for at in (start, end)
        )
        return self._links[first:stop]

    @cached_property
    def writer(self) -> str | None:
        if self.entry.speaker is None:
            return SELF
        return next((x.entity_id for x in self._starting(-1, 0) if x.span.kind == SPEAKER), None)

    @cached_property
    def entities(self) -> list[str]:
        """Who and what it mentions, but for dates and the user."""
        ids = (link.entity_id for link in self.links if link.span.kind != DATE)
        return [id for id in dict.fromkeys(ids) if id and id != SELF]

    @cached_property
    def days(self) -> tuple[date, date] | None:
        return next((link.span.days for link in self.links if link.span.days), None)

    def words(self, ref: Ref) -> str:
        return self.entry.text[ref[0] : ref[1]]

    def link(self, ref: Ref) -> Link | None:
        if ref not in self._at:
            starting = self._starting(ref[0], ref[0] + 1) if ref else ()
            self._at[ref] = next((link for link in starting if link.span.end == ref[1]), None)
        return self._at[ref]

    def entity(self, ref: Ref) -> str | None:
        if ref in ((), UNSAID):
            return self.writer
        link = self.link(ref)
        return link.entity_id if link else None

    @cached_property
    def held(self) -> list["LinkedClaim"]:
        return [
            LinkedClaim(self, claim, self.entity(claim.subject)) for claim in self.statement.claims
        ]


@dataclass(frozen=True, slots=True)
class LinkedClaim:
    said: LinkedStatement
    claim: EventClaim
    subject: str | None

    @property
    def link(self) -> Link | None:
        return self.said.link(self.claim.value)

    @property
    def value(self) -> str | None:
        """The entity that is its value. The writer can hold a role: "I am Tom's boss"."""
        return self.said.entity(self.claim.value)

    @property
    def key(self) -> str:
        """Equal for two claims with the same value."""
        if not self.claim.value:
            return ""
        return self.value or self.said.words(self.claim.value).casefold()


@dataclass(frozen=True, slots=True)
class Change:
    """What retired a claim, and the words in it that give the value now, if it has any."""

    by: LinkedStatement | None  # None where it was a decision of the user's
    value: Ref = ()
    was_wrong: bool = False  # the old value never held
    decided: datetime = datetime.min

    @property
    def at(self) -> datetime:
        return self.by.entry.at if self.by else self.decided

"""A statement in its message, with its entities looked up."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from memory.lang import wordlists
from memory.lang.stems import stems_of
from memory.schema.library import Heard
from memory.schema.links import SELF, Link
from memory.schema.spans import DATE, NAME, PERSON, SPEAKER
from memory.schema.statements import EventClaim, Ref, Statement


class LinkedStatement:
    """`links` are all of its message's, by offset."""

    def __init__(self, heard: Heard, statement: Statement, links: Sequence[Link]) -> None:
        self._links = links
        self._at: dict[Ref, Link | None] = {}
        self.heard, self.entry, self.statement = heard, heard.entry, statement
        self.order: tuple[datetime, int, int] = (self.entry.at, self.entry.seq, statement.start)

    @cached_property
    def parts(self) -> list[tuple[int, int]]:
        own = self.statement
        return [(part[0], part[1]) for part in (own.lead, (own.start, own.end)) if part]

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

    def key(self, ref: Ref) -> str:
        """Equal for two mentions of one entity, or else for the same words."""
        words, link = self.words(ref).casefold(), self.link(ref)
        if words in wordlists.words("statement_words", "first_person"):
            return self.writer or words
        return link.entity_id if link and link.entity_id else words

    def names(self, ref: Ref) -> set[str]:
        """The entities that are named between these offsets."""
        links = self._starting(ref[0], ref[1]) if ref else ()
        return {x.entity_id for x in links if x.entity_id and x.span.kind == NAME} - {SELF}

    @cached_property
    def owner(self) -> str | None:
        return self.key(self.statement.owner) if self.statement.owner else None

    @cached_property
    def person(self) -> str | None:
        """Whom it speaks of first: the sister, in "my sister rang"."""
        spans = (link.span for link in self.links if link.span.type == PERSON)
        span = min(spans, key=lambda span: (span.start, -span.end), default=None)
        return self.key((span.start, span.end)) if span else None

    def claims(self, *relations: str) -> list[EventClaim]:
        return [claim for claim in self.statement.claims if claim.relation in relations]

    def days_of(self, claim: EventClaim) -> tuple[date, date] | None:
        link = self.link(claim.value)
        return link.span.days if link else None


@dataclass(frozen=True, slots=True)
class Change:
    """What retired a claim, and the words in it that give the value now, if it has any."""

    by: LinkedStatement | None  # None where it was a decision of the user's
    value: Ref = ()
    was_wrong: bool = False  # the old value never held
    at: datetime = datetime.min  # when it took effect

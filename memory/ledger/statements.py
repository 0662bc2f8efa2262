"""Which statements still hold: those that no change of claim or later revision has reached."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime

from memory.ledger import timeline
from memory.ledger.claims import Ledger
from memory.ledger.follow_ups import follow_ups
from memory.ledger.linked import Change, LinkedStatement
from memory.ledger.revisions import Revisions
from memory.ledger.statement_cache import StatementCache
from memory.ledger.timeline import Days
from memory.records import Fact
from memory.schema import statements as p
from memory.schema.claims import BIRTHDAY, READER, Assertion, StoredClaim
from memory.schema.library import Heard, Library
from memory.schema.links import SELF
from memory.schema.log import MESSAGE, Entry
from memory.schema.statements import EventClaim, Ref, Statement

MOST_LIKELY = 2  # follow-ups that are offered for one statement: the last said
MOST_STEPS = 4  # how far a change of a change is followed


class Statements:
    """Reads one library, and caches as long as it lives. A limit counts messages, the last said.

    With no time, all that was said counts, and a change announced for a date waits for the clock.
    """

    def __init__(self, library: Library, at: datetime | None = None) -> None:
        self.library, self.ledger, self._at = library, Ledger(library, at), at
        self._cache = StatementCache(library)
        self._revisions = Revisions(self._cache)
        self._changes: dict[LinkedStatement, dict[Ref, Change]] = {}
        self._next: dict[LinkedStatement, list[LinkedStatement]] = {}
        self._asserted: dict[int, list[Assertion]] = {}

    def of(self, heard: Heard) -> list[LinkedStatement]:
        return self._cache.of(heard)

    def read(self, seqs: Iterable[int]) -> list[LinkedStatement]:
        """The statements of these messages, in the order they were said."""
        return self._cache.read(seqs)

    def changes(self, said: LinkedStatement) -> dict[Ref, Change]:
        """What has surely retired each of its values. The empty key is for all of it."""
        now = self._at or datetime.now(UTC)
        return {
            ref: change
            for ref, change in self._announced(said).items()
            if change.at <= now or change.by is None or change.at <= change.by.entry.at
        }

    def later(self, said: LinkedStatement) -> list[LinkedStatement]:
        """The later statements that surely or probably change it, the first said first."""
        found, last = set[LinkedStatement](), [said]
        for _ in range(MOST_STEPS):
            steps = {other for one in last for other in self._followed_by(one)} - found - {said}
            found |= steps
            last = sorted(steps, key=lambda other: other.order)[-1:]
        return sorted(found, key=lambda other: other.order)

    def _followed_by(self, said: LinkedStatement) -> list[LinkedStatement]:
        if said not in self._next:
            likely = filter(self._is_said, follow_ups(self._cache, said))
            self._next[said] = [
                *(change.by for change in self._announced(said).values() if change.by),
                *sorted(likely, key=lambda other: other.order)[-MOST_LIKELY:],
            ]
        return self._next[said]

    def _is_said(self, said: LinkedStatement | None) -> bool:
        return said is None or self._at is None or said.entry.at <= self._at

    def _announced(self, said: LinkedStatement) -> dict[Ref, Change]:
        """Its changes, with those that have yet to take effect."""
        if said not in self._changes:
            found = {ref: x for ref, x in self._revisions.of(said).items() if self._is_said(x.by)}
            for assertion in self._assertions(said):
                if claim := self.ledger.fate(assertion):
                    found[assertion.start, assertion.end] = self._ending(claim)
                elif assertion.attribute != BIRTHDAY:  # on a claim, the ledger has the last word
                    found.pop((assertion.start, assertion.end), None)
            self._changes[said] = found
        return self._changes[said]

    def _assertions(self, said: LinkedStatement) -> list[Assertion]:
        seq, own = said.entry.seq, said.statement
        if seq not in self._asserted:
            self._asserted[seq] = self.library.assertions_in([seq])
        return [x for x in self._asserted[seq] if own.start <= x.start < own.end]

    def _ending(self, claim: StoredClaim) -> Change:
        seq, start, end = claim.ended_by
        by = next((x for x in self._cache.read([seq]) if start < x.statement.end), None)
        at = datetime.fromisoformat(claim.until or claim.last_said)
        return Change(by, (start, end), not claim.held, by.entry.at if by else at)

    def until(self, said: LinkedStatement) -> datetime | None:
        return min((change.at for change in self.changes(said).values()), default=None)

    def retired(self, heard: Heard) -> dict[int, datetime]:
        """For each statement that no longer holds in full, by its start: since when."""
        untils = ((said.statement.start, self.until(said)) for said in self._cache.of(heard))
        return {start: until for start, until in untils if until}

    def facts(self, entity_id: str, history: bool = False, limit: int | None = None) -> list[Fact]:
        seqs = self.library.mentioning(entity_id, limit)
        if entity_id == SELF:  # chat drops the "I"
            seqs += [claim.seq for claim in self.library.claims(SELF)]
        statements = self._cache.read(seqs)
        kept = set(list(dict.fromkeys(said.entry.seq for said in reversed(statements)))[:limit])
        facts = (
            self.fact(said)
            for said in statements
            if said.entry.seq in kept and said.statement.mood == p.FACT
            if self._is_about(said, entity_id)
        )
        return [fact for fact in facts if history or fact.current]

    def _is_about(self, said: LinkedStatement, entity_id: str) -> bool:
        is_named = any(link.entity_id == entity_id for link in said.links)
        return is_named or any(x.subject_id == entity_id for x in self._assertions(said))

    def fact(self, said: LinkedStatement, days: Days | None = None) -> Fact:
        until = self.until(said)
        return Fact(
            said.text, said.entry.id, until is None, said.entry.at, until, days or said.days
        )

    def timeline(self, first: date, last: date, limit: int | None = None) -> list[Fact]:
        """What happens in this range, by date. A date that was moved or cancelled is left out."""
        return [
            Fact(self.matter(said), said.entry.id, True, said.entry.at, None, days)
            for days, said in self.dated(first, last, limit)
        ]

    def dated(
        self, first: date, last: date, limit: int | None
    ) -> list[tuple[Days, LinkedStatement]]:
        """Each date and occurrence in the range. The limit spares what recurs."""
        seqs = [*self.library.dated(first, last, limit), *self._cache.seqs(p.REPEATS)]
        found = [
            (days, said)
            for said in self._cache.read(seqs)
            for days in self._days(said, first, last)
        ]
        found += self._birthdays(first, last)
        return sorted(found, key=lambda pair: (pair[0], pair[1].order))

    def _days(self, said: LinkedStatement, first: date, last: date) -> Iterator[Days]:
        if repeats := said.claims(p.REPEATS):
            for claim in repeats:
                yield from timeline.wanted(self._occurrences(said, claim, first), last)
            return
        found = {
            claim.value: self._within(said, claim, first, last)
            for claim in said.claims(p.WHEN)
            if claim.stands
        }
        if any(found.values()) and () not in (changes := self.changes(said)):
            standing = (days for ref in found if ref not in changes for days in found[ref])
            yield from timeline.narrowest(standing)

    def _within(
        self, said: LinkedStatement, claim: EventClaim, first: date, last: date
    ) -> list[Days]:
        link = said.link(claim.value)
        if link is None or (days := link.span.days) is None:
            return []
        if link.span.yearly:
            return timeline.wanted(timeline.anniversaries(days[0], self._from(said, first)), last)
        return [days] if days[0] <= last and first <= days[1] else []

    def _from(self, said: LinkedStatement, first: date) -> date:
        """In a range with no start, what recurs is counted from now, or else from its telling."""
        return (self._at or said.entry.at).date() if first == date.min else first

    def _occurrences(self, said: LinkedStatement, claim: EventClaim, first: date) -> Iterator[date]:
        changes = self._announced(said)
        end = changes.get(claim.value) or changes.get(())
        if not claim.stands or (end and end.was_wrong):
            return
        one_offs = list(filter(self._is_said, self._revisions.on_matter(said)))
        for day in timeline.occurrences(said, claim, self._from(said, first)):
            if end and day >= end.at.date():
                return
            if not any(timeline.is_called_off(said, claim, day, later) for later in one_offs):
                yield day

    def _birthdays(self, first: date, last: date) -> Iterator[tuple[Days, LinkedStatement]]:
        """The ledger's, but for those that a statement puts on the timeline itself."""
        for stored in self.library.claims(None):
            if stored.attribute != BIRTHDAY or not (born := self._day_of_birth(stored)):
                continue
            for claim in self.ledger.values(stored.subject_id, BIRTHDAY):
                if claim.id == stored.id:
                    whose = f"{claim.subject}'s" if claim.subject_id else "My"
                    said = _in_words(stored, f"{whose} birthday ({claim.value})")
                    days = timeline.anniversaries(born, max(self._from(said, first), born))
                    yield from ((x, said) for x in timeline.wanted(days, last) if x[0] != born)

    def _day_of_birth(self, claim: StoredClaim) -> date | None:
        own = (x for x in self._cache.read([claim.seq]) if claim.start < x.statement.end)
        said = next(own, None)
        if said is None or claim.author != READER:
            return timeline.day_of_birth(claim.value)
        return timeline.told_day_of_birth(said, claim.value)

    def matter(self, said: LinkedStatement) -> str:
        """The statement's text. That of a bare "I meant Friday" gains what it was about."""
        if said.statement.mood == p.HEARSAY and said.statement.claims:
            return f"{said.text} (somebody else's words)"
        origin = self._revisions.origin(said)
        if origin is None or (origin is said and said.statement.matter[0] >= said.parts[0][0]):
            return said.text
        return f"{said.text} (about: {origin.words(origin.statement.matter)})"


def _in_words(claim: StoredClaim, text: str) -> LinkedStatement:
    """A claim as a statement of its own, where its message may say no more than "June 3"."""
    entry = Entry(
        claim.seq, claim.message_id, MESSAGE, text, datetime.fromisoformat(claim.last_said)
    )
    statement = Statement(claim.seq, 0, len(text))
    return LinkedStatement(Heard(entry, (), (statement,)), statement, ())

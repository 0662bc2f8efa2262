"""Which statements still hold: those that no change of claim or later revision has reached."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime

from memory.ledger.claims import Ledger
from memory.ledger.linked import Change, LinkedClaim, LinkedStatement
from memory.ledger.revisions import Revisions
from memory.ledger.statement_cache import StatementCache
from memory.records import Fact
from memory.schema import statements as p
from memory.schema.claims import Assertion, StoredClaim
from memory.schema.library import Heard, Library
from memory.schema.links import SELF
from memory.schema.spans import Span
from memory.schema.statements import Ref


class Statements:
    """Reads one library, and caches as long as it lives. A limit counts messages, the last said."""

    def __init__(self, library: Library, at: datetime | None = None) -> None:
        self.library, self.ledger = library, Ledger(library, at)
        self._cache = StatementCache(library)
        self._revisions = Revisions(self._cache)
        self._changes: dict[LinkedStatement, dict[Ref, Change]] = {}
        self._asserted: dict[int, list[Assertion]] = {}

    def of(self, heard: Heard) -> list[LinkedStatement]:
        return self._cache.of(heard)

    def read(self, seqs: Iterable[int]) -> list[LinkedStatement]:
        """The statements of these messages, in the order they were said."""
        return self._cache.read(seqs)

    def later(self, said: LinkedStatement) -> list[LinkedStatement]:
        """The later statements that surely or probably change it, the first said first."""
        sure = {change.by for change in self.changes(said).values() if change.by}
        return sorted(sure - {said}, key=lambda other: other.order)

    def changes(self, said: LinkedStatement) -> dict[Ref, Change]:
        """What retired each of its values. The empty key is for all of the statement."""
        if said not in self._changes:
            found = self._revisions.of(said) if said.statement.mood == p.FACT or said.held else {}
            for assertion in self._assertions(said):
                place = (assertion.start, assertion.end)
                found.pop(place, None)  # on a claim, the ledger has the last word
                if claim := self.ledger.fate(assertion):
                    found[place] = self._ending(claim)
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
        return Change(by, (start, end), not claim.held, at)

    def until(self, said: LinkedStatement) -> datetime | None:
        return min((change.at for change in self.changes(said).values()), default=None)

    def retired(self, heard: Heard) -> dict[int, datetime]:
        """For each statement that no longer holds in full, by its start: since when."""
        untils = ((said.statement.start, self.until(said)) for said in self._cache.of(heard))
        return {start: until for start, until in untils if until}

    def is_current(self, held: LinkedClaim) -> bool:
        return held.claim.stands and held.claim.value not in self.changes(held.said)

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
        own = self._assertions(said)
        is_named = any(link.entity_id == entity_id for link in said.links)
        return is_named or any(assertion.subject_id == entity_id for assertion in own)

    def fact(self, said: LinkedStatement, days: tuple[date, date] | None = None) -> Fact:
        until = self.until(said)
        return Fact(
            said.text, said.entry.id, until is None, said.entry.at, until, days or said.days
        )

    def timeline(self, first: date, last: date, limit: int | None = None) -> list[Fact]:
        """What happens in this range, by date. A date that was moved or cancelled is left out."""
        return [
            replace(self.fact(said, days), text=self.matter(said), current=True, until=None)
            for days, said in self.dated(first, last, limit)
        ]

    def dated(
        self, first: date, last: date, limit: int | None
    ) -> list[tuple[tuple[date, date], LinkedStatement]]:
        found = []
        for said in self._cache.read(self.library.dated(first, last, limit)):
            for held in said.held:
                link = held.link if held.claim.relation == p.WHEN else None
                days = _days_within(link.span, first, last) if link else None
                if days and self.is_current(held) and () not in self.changes(said):
                    found.append((days, said))
                    break
        return sorted(found, key=lambda pair: (pair[0], pair[1].order))

    def matter(self, said: LinkedStatement) -> str:
        """The statement's text. That of a bare "I meant Friday" gains what it was about."""
        if said.statement.topics or not any(tag == p.revision_tag() for tag in said.statement.tags):
            return said.text
        target = self._revisions.origin(said)
        return f"{said.text} (about: {' '.join(target)})" if target else said.text


def _days_within(span: Span, first: date, last: date) -> tuple[date, date] | None:
    if span.days is None:
        return None
    if span.days[0] <= last and first <= span.days[1]:
        return span.days
    if span.yearly:
        from dateutil.relativedelta import relativedelta

        for year in range(first.year, min(last.year, first.year + 1) + 1):
            day = span.days[0] + relativedelta(year=year)
            if first <= day <= last:
                return day, day
    return None

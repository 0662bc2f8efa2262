"""What holds now, worked out when it is read."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime

from memory.facts.revisions import Revisions
from memory.facts.said import Change, Held, Said
from memory.facts.shelf import Shelf
from memory.facts.succession import RELATIONS, succeeded
from memory.records import Fact, Relation
from memory.schema import statements as p
from memory.schema.library import Heard, Library
from memory.schema.links import SELF
from memory.schema.spans import PERSON, Span
from memory.schema.statements import Ref, claim_tag

EVERYTHING = 1_000_000
_WORDING = {
    p.EMPLOYER: ("I work at {value}.", "{subject} works at {value}."),
    p.SCHOOL: ("I study at {value}.", "{subject} studies at {value}."),
    p.TITLE: ("My job: {value}.", "{subject}'s job: {value}."),
    p.HOME: ("I am based in {value}.", "{subject} is based in {value}."),
    p.ORIGIN: ("I am from {value}.", "{subject} is from {value}."),
    p.ROLE: ("{value} is my {role}.", "{value} is {subject}'s {role}."),
}


class Ledger:
    """Reads one library, and caches as long as it lives. A limit counts messages, the last said.

    A move or a job that was announced for a date takes over once `today` has reached it.
    """

    def __init__(self, library: Library, today: date | None = None) -> None:
        self.library, self.today = library, today
        self.shelf = Shelf(library)
        self._revisions = Revisions(self.shelf)
        self._changes: dict[Said, dict[Ref, Change]] = {}

    def changes(self, said: Said) -> dict[Ref, Change]:
        """What retired each of its values. The empty key is for all of the statement."""
        if said not in self._changes:
            found = self._revisions.of(said) if said.statement.mood == p.FACT or said.held else {}
            for held in said.held:
                if _is_standing(held) and (change := succeeded(held, self.shelf, self.today)):
                    known = found.get(held.claim.value)
                    if held.claim.value and (known is None or change.by.order < known.by.order):
                        found[held.claim.value] = change
            self._changes[said] = found
        return self._changes[said]

    def until(self, said: Said) -> datetime | None:
        return min((change.by.entry.at for change in self.changes(said).values()), default=None)

    def retired(self, heard: Heard) -> dict[int, datetime]:
        """For each statement that no longer holds in full, by its start: since when."""
        untils = ((said.statement.start, self.until(said)) for said in self.shelf.of(heard))
        return {start: until for start, until in untils if until}

    def is_current(self, held: Held) -> bool:
        return held.claim.stands and held.claim.value not in self.changes(held.said)

    def is_former(self, held: Held) -> bool:
        """Whether it held once. What was denied or put right never did."""
        if held.claim.change in (p.PAST, p.END):
            return bool(held.claim.value) and held.said.statement.mood == p.FACT
        change = self.changes(held.said).get(held.claim.value)
        return held.claim.stands and change is not None and not change.was_wrong

    def with_heirs(self, held: Held) -> Iterator[Held]:
        """The claim, and the same claim with each value that was put in its value's place."""
        while True:
            yield held
            change = self.changes(held.said).get(held.claim.value)
            if change is None or not change.value:
                return
            told = (held.claim.relation, change.value, held.subject)
            if any((x.claim.relation, x.claim.value, x.subject) == told for x in change.by.held):
                return
            claim = replace(held.claim, value=change.value, change=p.STATED)
            held = Held(change.by, claim, held.subject)
            if later := succeeded(held, self.shelf, self.today):
                self.changes(change.by).setdefault(change.value, later)

    def facts(self, entity_id: str, history: bool = False, limit: int | None = None) -> list[Fact]:
        seqs = self.library.mentioning(entity_id, limit)
        if entity_id == SELF:  # chat drops the "I"
            for relation in RELATIONS:
                seqs += self.library.tagged(claim_tag(relation, own=True), limit)
        statements = self.shelf.read(seqs)
        kept = set(list(dict.fromkeys(said.entry.seq for said in reversed(statements)))[:limit])
        return [
            fact
            for said in statements
            if said.entry.seq in kept
            for fact in self._facts_in(said, entity_id)
            if history or fact.current
        ]

    def _facts_in(self, said: Said, entity_id: str) -> Iterator[Fact]:
        claims = [x for x in said.held if _is_standing(x) and entity_id in (x.subject, x.value)]
        if not claims and all(link.entity_id != entity_id for link in said.links):
            return
        is_fact = said.statement.mood == p.FACT
        if is_fact:
            yield self.fact(said)
        if not is_fact or self.changes(said):
            # What still holds of a former statement, or is taken for granted in a wish.
            for held in filter(self.is_current, claims):
                if text := self._worded(held):
                    yield Fact(text, said.entry.id, True, said.entry.at)

    def fact(self, said: Said, days: tuple[date, date] | None = None) -> Fact:
        until = self.until(said)
        return Fact(
            said.text, said.entry.id, until is None, said.entry.at, until, days or said.days
        )

    def _worded(self, held: Held) -> str | None:
        claim, said = held.claim, held.said
        if not claim.value or claim.change in (p.LOOSE, p.NEXT) or claim.subject == p.UNSAID:
            return None
        profile = self.library.profile(held.subject) if held.subject else None
        subject = (profile.name if profile else "") or said.words(claim.subject or (0, 0))
        wording = _WORDING[claim.relation][held.subject != SELF]
        return wording.format(subject=subject, value=said.words(claim.value), role=held.role)

    def relations(self, entity_id: str | None = None, limit: int | None = None) -> list[Relation]:
        """The links between named entities, each once, as it was last told."""
        found: dict[tuple[str, str, str], Relation] = {}
        for held in self._relation_claims(entity_id, limit):
            subject, value = held.subject, held.value
            if (
                not subject
                or not value
                or not held.claim.value
                or held.claim.change in (p.END, p.UNMET)
            ):
                continue
            if held.claim.subject == p.UNSAID or _is_only_there(held):
                continue
            if (
                entity_id in (None, subject, value)
                and self._is_named(subject)
                and self._is_named(value)
                and value != SELF
            ):
                label = held.role or held.claim.relation
                owner = None if subject == SELF else subject
                found[subject, label, value] = Relation(
                    owner, label, value, held.said.entry.id, self.is_current(held)
                )
        return list(found.values())

    def _relation_claims(self, entity_id: str | None, limit: int | None) -> list[Held]:
        is_own = entity_id == SELF
        seqs = [
            seq
            for relation in RELATIONS
            if relation != p.TITLE
            for seq in self.shelf.seqs(
                claim_tag(relation, own=is_own), None if is_own else entity_id, limit or EVERYTHING
            )
        ]
        return [
            heir
            for said in self.shelf.read(seqs)
            for held in said.held
            if held.claim.relation in RELATIONS and held.claim.relation != p.TITLE
            for heir in self.with_heirs(held)
        ]

    def _is_named(self, entity_id: str) -> bool:
        profile = self.library.profile(entity_id)
        return entity_id == SELF or bool(profile and profile.name)

    def timeline(self, first: date, last: date, limit: int | None = None) -> list[Fact]:
        """What happens in this range, by date. A date that was moved or cancelled is left out."""
        return [
            replace(self.fact(said, days), text=self.matter(said), current=True, until=None)
            for days, said in self.dated(first, last, limit)
        ]

    def dated(
        self, first: date, last: date, limit: int | None
    ) -> list[tuple[tuple[date, date], Said]]:
        found = []
        for said in self.shelf.read(self.library.dated(first, last, limit)):
            for held in said.held:
                link = held.link if held.claim.relation == p.WHEN else None
                days = _days_within(link.span, first, last) if link else None
                if days and self.is_current(held) and () not in self.changes(said):
                    found.append((days, said))
                    break
        return sorted(found, key=lambda pair: (pair[0], pair[1].order))

    def matter(self, said: Said) -> str:
        """The statement's text. That of a bare "I meant Friday" gains what it was about."""
        if said.statement.topics or not any(tag == p.revision_tag() for tag in said.statement.tags):
            return said.text
        target = self._revisions.origin(said)
        return f"{said.text} (about: {' '.join(target)})" if target else said.text


def _is_standing(held: Held) -> bool:
    return held.claim.relation in RELATIONS and held.claim.stands


def _is_only_there(held: Held) -> bool:
    """ "Mum is in Spain" may be a holiday."""
    link = held.said.link(held.claim.subject)
    is_person = link is None or link.span.type == PERSON
    return is_person and (held.claim.relation, held.claim.change) == (p.HOME, p.LOOSE)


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

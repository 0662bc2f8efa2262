"""When a later claim about a person or an organization retires an earlier one."""

from datetime import date, timedelta

from memory.facts import protocol as p
from memory.facts.roles import family_of, is_exclusive, is_job
from memory.facts.said import Change, Held
from memory.facts.shelf import Shelf

RELATIONS = (p.ROLE, p.EMPLOYER, p.SCHOOL, p.TITLE, p.HOME, p.ORIGIN)
# "I joined Acme in 2010" says nothing against a job that was told of last week.
OLD_NEWS = timedelta(days=90)


def is_due(held: Held, today: date | None) -> bool:
    """Whether a change that was announced has come."""
    days = held.said.days
    return bool(today and days and days[0] <= today)


def succeeded(held: Held, shelf: Shelf, today: date | None) -> Change | None:
    """The first later claim that ends this one or takes its place."""
    claim = held.claim
    if held.subject is None:
        return None
    family = family_of(claim.word) if claim.relation == p.ROLE else ""
    found = [
        Change(later.said, () if later.claim.change == p.END else later.claim.value)
        for later in shelf.claims(claim.relation, held.subject, family)
        if later.said.order > held.said.order and _retires(later, held, shelf, today)
    ]
    # Who stops working has no job title and is nobody's editor any more.
    worker = held.value if claim.relation == p.ROLE and is_job(claim.word) else None
    if worker := held.subject if claim.relation == p.TITLE else worker:
        found += [
            Change(later.said)
            for later in shelf.claims(p.EMPLOYER, worker)
            if later.said.order > held.said.order and later.subject == worker
            if later.claim.change == p.END and not later.claim.value
        ]
    return min(found, key=lambda change: change.by.order, default=None)


def _retires(later: Held, held: Held, shelf: Shelf, today: date | None) -> bool:
    relation, change = held.claim.relation, later.claim.change
    if relation == p.ROLE and family_of(later.claim.word) != family_of(held.claim.word):
        return False
    if later.claim.detail != held.claim.detail and (
        later.claim.detail or is_exclusive(held.claim.word)
    ):
        return False
    if change == p.END and relation == p.ROLE and not later.key:
        return later.subject in (held.subject, held.value)
    if later.subject != held.subject:
        return False
    if change in (p.END, p.PAST):
        return later.key == held.key or (change == p.END and not later.key)
    if later.key == held.key or _is_old_news(later, held):
        return False
    if change == p.NEW or (change == p.NEXT and is_due(later, today)):
        return _can_be_replaced(held) and not (
            later.said.heard is held.said.heard and held.claim.change == p.NEW
        )
    if change != p.STATED or later.said.entry.seq == held.said.entry.seq:
        return False
    if relation == p.HOME:
        return _are_of_a_kind(later, held, shelf)
    return (
        relation == p.ROLE
        and is_exclusive(held.claim.word)
        and held.claim.change not in (p.ALSO, p.LOOSE)
    )


def _can_be_replaced(held: Held) -> bool:
    if held.claim.relation == p.ROLE:
        return is_exclusive(held.claim.word) or is_job(held.claim.word)
    return held.claim.change != p.ALSO


def _is_old_news(later: Held, held: Held) -> bool:
    days = later.said.days
    return days is not None and days[1] < held.said.entry.at.date() - OLD_NEWS


def _are_of_a_kind(later: Held, held: Held, shelf: Shelf) -> bool:
    """Two cities exclude each other; a city and a country, or a street, may not."""
    profiles = [shelf.library.profile(one.value) if one.value else None for one in (later, held)]
    kinds = {profile.place_kind if profile else None for profile in profiles}
    return len(kinds) == 1 and None not in kinds

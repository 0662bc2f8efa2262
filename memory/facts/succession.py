"""When a later claim about a person or an organization retires an earlier one."""

from datetime import date, timedelta
from itertools import pairwise

from memory.facts.roles import family_of, is_exclusive, is_job
from memory.facts.said import Change, Held
from memory.facts.shelf import Shelf
from memory.schema import statements as p

RELATIONS = (p.ROLE, p.EMPLOYER, p.SCHOOL, p.TITLE, p.HOME, p.ORIGIN)
# "I joined Acme in 2010" says nothing against a job that was told of last week.
OLD_NEWS = timedelta(days=90)
UNDATED = timedelta(days=60)  # how long "I'm joining Acme" is taken to be a plan


def is_due(held: Held, today: date | None) -> bool:
    """Whether a change that was announced has come."""
    days = held.said.days
    start = days[0] if days else held.said.entry.at.date() + UNDATED
    return today is not None and start <= today


def succeeded(held: Held, shelf: Shelf, today: date | None) -> Change | None:
    """The first later claim that ends this one or takes its place."""
    claim = held.claim
    if held.subject is None:
        return None
    family = family_of(claim.word)
    later = shelf.claims(claim.relation, held.subject, family)
    found = [
        Change(other.said, () if other.claim.change in (p.END, p.PAST) else other.claim.value)
        for other in later
        if other.said.order > held.said.order and _retires(other, held, shelf, today)
    ]
    if claim.relation == p.ROLE and is_job(claim.word):
        found += _new_holder(held, shelf) + _end_of_work(held, held.value, shelf)
    if claim.relation == p.ROLE and claim.word == "boss":
        found += _change_of_employer(held, shelf, today)
    elif claim.relation == p.TITLE:
        found += _end_of_work(held, held.subject, shelf)
    return min(found, key=lambda change: (change.by.order, not change.value), default=None)


def _new_holder(held: Held, shelf: Shelf) -> list[Change]:
    """ "The new dentist" replaces the dentist who was last spoken of, whoever's that was."""
    claims = [x for x in shelf.claims(p.ROLE, None, held.claim.word) if _is_same_role(x, held)]
    return [
        Change(later.said, later.claim.value)
        for earlier, later in pairwise(claims)
        if (earlier.subject, earlier.key) == (held.subject, held.key) != (held.subject, later.key)
        if later.claim.subject == p.UNSAID and later.claim.change == p.NEW
        if later.said.order > held.said.order
    ]


def _end_of_work(held: Held, worker: str | None, shelf: Shelf) -> list[Change]:
    """Who stops working has no job title and is nobody's editor any more."""
    return [
        Change(later.said)
        for later in (shelf.claims(p.EMPLOYER, worker) if worker else ())
        if later.said.order > held.said.order and later.subject == worker
        if later.claim.change == p.END and not later.claim.value
    ]


def _change_of_employer(held: Held, shelf: Shelf, today: date | None) -> list[Change]:
    """A boss stays behind with the job."""
    jobs = [x for x in shelf.claims(p.EMPLOYER, held.subject) if x.subject == held.subject]
    before = [job for job in jobs if job.said.entry.at <= held.said.entry.at][-1:]
    return [
        Change(later.said)
        for job in before
        for later in jobs
        if later.said.entry.at > held.said.entry.at and _retires(later, job, shelf, today)
    ]


def _is_same_role(later: Held, held: Held) -> bool:
    """A new maths teacher is no piano teacher, and a running partner no partner."""
    if family_of(later.claim.word) != family_of(held.claim.word):
        return False
    is_vague = not later.claim.detail and not is_exclusive(held.claim.word)
    return is_vague or later.claim.detail == held.claim.detail


def _retires(later: Held, held: Held, shelf: Shelf, today: date | None) -> bool:
    relation, change = held.claim.relation, later.claim.change
    if relation == p.ROLE and not _is_same_role(later, held):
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
        return _can_be_replaced(held)
    if change != p.STATED or later.said.entry.seq == held.said.entry.seq:
        return False
    if relation == p.HOME:
        return _are_of_a_kind(later, held, shelf)
    is_owned = p.UNSAID not in (later.claim.subject, held.claim.subject)
    return is_owned and is_exclusive(held.claim.word) and held.claim.change != p.ALSO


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

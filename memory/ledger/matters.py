"""Whether two statements surely speak of one thing, and which of their values compete."""

import re
from datetime import date, timedelta
from functools import cache

from memory.lang import wordlists
from memory.lang.stems import stem, stems_of
from memory.ledger.linked import LinkedStatement
from memory.schema import statements as p
from memory.schema.spans import NAME
from memory.schema.statements import EventClaim, Ref

# An appointment that was over by this long is not the one being moved.
GRACE = timedelta(days=3)
_NUMBER = re.compile(r"\d[\d,]*(?:[.:]\d+)?")


@cache
def _stems(key: str) -> frozenset[str]:
    return frozenset(map(stem, wordlists.words("statement_words", key)))


def same_head(said: LinkedStatement, later: LinkedStatement) -> bool:
    """ "The dentist appointment" is "the appointment" and "the dentist", but not "the vet"."""
    old, new = said.statement.head, later.statement.head
    bare_old, bare_new = ([x for x in head if x not in _stems("occasions")] for head in (old, new))
    if not bare_new:
        return bool(new) and set(new) <= set(old)
    known = stems_of(said.words(said.statement.matter)) if old else []  # "budget for the kitchen"
    return bare_new[-1:] == bare_old[-1:] and set(bare_new) <= {*bare_old, *known}


def same_matter(said: LinkedStatement, later: LinkedStatement) -> bool:
    """Nothing that the later one says of its matter may be missing from the earlier one."""
    if not same_head(said, later):
        return False
    if later.owner not in (None, said.owner or said.person or said.writer, *said.entities):
        return False
    matter, names = later.statement.matter, later.names(later.statement.matter)
    # "$175, or 150 for nonprofits": what narrows a second value says nothing of the first.
    is_single = len(said.claims(p.AMOUNT)) < 2
    known = said.stems if is_single else stems_of(said.words(said.statement.matter))
    narrowing = set(stems_of(later.words(matter))).intersection(later.statement.topics)
    return names <= set(said.entities) and narrowing - _stems("occasions") <= {
        *known,
        *said.statement.head,
    }


def are_two_things(said: LinkedStatement, later: LinkedStatement) -> bool:
    """ "The kitchen budget" and "the budget for the trip" each say what the other lacks."""
    if not said.statement.head or said.statement.head[-1:] != later.statement.head[-1:]:
        return False
    old, new = (
        set(x.statement.topics).intersection(stems_of(x.words(x.statement.matter)))
        | x.names(x.statement.matter)
        for x in (said, later)
    )
    return bool(old - new and new - old)


def is_open(said: LinkedStatement, later: LinkedStatement) -> bool:
    """Whether it still held or lay ahead, and was no report of what had happened."""
    if said.claims(p.REPEATS):
        return True
    dates = [said.days_of(x) for x in said.claims(p.WHEN) if x.change not in (p.PAST, p.START)]
    is_news = any(claim.change in (p.NEW, p.CORRECTED) for claim in said.claims(p.AMOUNT, p.WHERE))
    if is_news or not any(dates):
        return is_news or said.statement.tense != p.PAST
    earliest = max(said.entry.at.date(), later.entry.at.date() - GRACE)
    return any(days and days[1] >= earliest for days in dates)


def rivals(said: LinkedStatement, later: LinkedStatement, new: EventClaim) -> list[Ref]:
    """The values of a statement that the new one could stand in for, whatever the matter."""
    if new.relation == p.CANCELS:
        return [x.value for x in said.claims(p.WHEN) if _is_off(said, x, later, new)]
    link = later.link(new.value)
    if link and link.span.kind == NAME and new.change == p.CORRECTED:
        spans = (
            x.span for x in said.links if x.span.kind == NAME and x.span.type == link.span.type
        )
        found = [(x.start, x.end) for x in spans]
        refs: list[Ref] = [ref for ref in found if said.key(ref) not in later.entities]
    else:
        own = (x for x in said.claims(new.relation) if x.stands and x.change != p.START)
        refs = [x.value for x in own if _is_comparable(said, x, later, new)]
    # Where it names the old value, that is the one.
    old = {value_key(later, x.value) for x in later.claims(new.relation) if x.change == p.PAST}
    return [ref for ref in refs if not old or _day_key(said, ref) in {key[:1] for key in old}]


def value_key(said: LinkedStatement, ref: Ref) -> tuple[object, ...]:
    """Equal for the same entity, the same number, or the same days and hour."""
    if link := said.link(ref):
        return said.key(ref), link.span.time
    number = _NUMBER.search(said.words(ref))
    is_number = number and len(said.words(ref).split()) <= 2
    return (number[0].replace(",", "") if number and is_number else said.key(ref),)


def _day_key(said: LinkedStatement, ref: Ref) -> tuple[object, ...]:
    return value_key(said, ref)[:1]


def differs(said: LinkedStatement, old: Ref, later: LinkedStatement, new: Ref) -> bool:
    before, after = value_key(said, old), value_key(later, new)
    if before[0] != after[0]:
        return not _overlap(_days(said, old), _days(later, new))
    return None not in (*before, *after) and before != after


def _days(said: LinkedStatement, ref: Ref) -> tuple[date, date] | None:
    link = said.link(ref)
    return link.span.days if link else None


def _overlap(one: tuple[date, date] | None, other: tuple[date, date] | None) -> bool:
    """One holds the other: "in April" is not against "9 April"."""
    if not one or not other:
        return False
    return one[0] <= other[0] <= other[1] <= one[1] or other[0] <= one[0] <= one[1] <= other[1]


def _is_off(
    said: LinkedStatement, old: EventClaim, later: LinkedStatement, cancel: EventClaim
) -> bool:
    days = later.days_of(cancel)
    is_once = old.stands and not said.claims(p.REPEATS)  # a series may be off just this week
    return is_once and (days is None or _overlap(said.days_of(old), days))


def _is_comparable(
    said: LinkedStatement, old: EventClaim, later: LinkedStatement, new: EventClaim
) -> bool:
    """A dose is no price, and a bare number is like one of about its size."""
    if new.relation != p.AMOUNT or (old.word and new.word):
        return new.relation != p.AMOUNT or old.word == new.word
    sizes = [_NUMBER.search(words) for words in (said.words(old.value), later.words(new.value))]
    digits = [len(re.split(r"[.:]", size[0])[0].replace(",", "")) for size in sizes if size]
    return len(digits) < 2 or abs(digits[0] - digits[1]) <= 1

"""The days on which a statement's event falls, or a birthday in the ledger."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile

from dateutil import parser
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from memory.lang import wordlists
from memory.lang.stems import words_of
from memory.ledger.linked import LinkedStatement
from memory.schema import statements as p
from memory.schema.statements import EventClaim

Days = tuple[date, date]

MOST_OCCURRENCES = 1000  # of one event in one range
HALF_A_WEEK = timedelta(days=3)


def narrowest(found: Iterable[Days]) -> list[Days]:
    """Of "next week, on Friday the 20th", only the day."""
    found = list(dict.fromkeys(found))
    return [x for x in found if not any(x != y and x[0] <= y[0] <= y[1] <= x[1] for y in found)]


def wanted(days: Iterator[date], last: date) -> list[Days]:
    """A range with no end holds only the next occurrence."""
    within = takewhile(lambda day: day <= last, days)
    return [(day, day) for day in islice(within, 1 if last == date.max else MOST_OCCURRENCES)]


def anniversaries(day: date, first: date) -> Iterator[date]:
    """29 February falls on the 28th in other years."""
    days = (day + relativedelta(year=year) for year in range(first.year, date.max.year + 1))
    return (day for day in days if day >= first)


def occurrences(said: LinkedStatement, claim: EventClaim, first: date) -> Iterator[date]:
    """The days of a recurring event, from `first` on."""
    limits = {x.change: days for x in said.claims(p.WHEN) if (days := said.days_of(x))}
    start, finish = said.entry.at.date(), date.max
    if told := limits.get(p.START) or limits.get(p.STATED):
        start = told[0]
    if told and p.START not in limits:  # "every Saturday in June"
        finish = told[1] if told[0] != told[1] else finish
    if p.FINISH in limits:
        finish = limits[p.FINISH][1]
    if "INTERVAL" not in claim.word:
        start = max(start, first)
    elif told is None:
        return  # "every other Friday" doesn't say which
    rule = rrulestr(claim.word, dtstart=datetime.combine(start, time()))
    each = takewhile(lambda day: day <= finish, (moment.date() for moment in rule))
    yield from (day for day in each if day >= first)


def is_called_off(
    said: LinkedStatement, repeat: EventClaim, day: date, later: LinkedStatement
) -> bool:
    """Whether a later statement on its matter cancels or moves this one occurrence."""
    claims = later.claims(p.CANCELS) or [x for x in later.claims(p.WHEN) if x.change == p.PAST]
    for claim in claims:
        days = later.days_of(claim)
        if days is None:
            return day == next(occurrences(said, repeat, later.entry.at.date()), None)
        return days[0] <= day <= days[1]
    moved_to = (later.days_of(x) for x in later.claims(p.WHEN) if x.change == p.NEW)
    is_ahead = day >= later.entry.at.date()
    return is_ahead and any(days and abs(days[0] - day) <= HALF_A_WEEK for days in moved_to)


def told_day_of_birth(said: LinkedStatement, words: str) -> date | None:
    """None where the statement recurs by itself, or its date is more likely something else's."""
    if any(link.span.yearly for link in said.links):
        return None
    is_birth = not wordlists.words("date_context", "yearly").isdisjoint(words_of(said.text))
    if said.statement.head and not is_birth:
        return None
    # With its year, the grammar's reading also settles the order of day and month.
    days = said.days
    is_full = days and days[0] == days[1] and days[0].year < said.entry.at.year - 1
    return days[0] if days and is_full else day_of_birth(words)


def day_of_birth(words: str) -> date | None:
    """The day that a birthday's value names. With no year, that is the year 4, a leap year."""
    try:
        readings = [
            parser.parse(words, default=default, fuzzy=True, dayfirst=day_first, ignoretz=True)
            for default, day_first in ((datetime(4, 1, 1), False), (datetime(4, 3, 2), True))
        ]
    except (ValueError, OverflowError):
        return None
    # They differ where the words lack a day or a month, or could have them either way round.
    is_iso = words[:4].isdigit() and words.count("-") == 2
    is_plain = is_iso or readings[0] == readings[1]
    return readings[0].date() if is_plain else None

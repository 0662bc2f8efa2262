"""Pick the dates out of all the phrases that the grammar finds."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING

# Importing these modules fills the table of rules.
from memory.extract.dates import absolute, amounts, counted, feasts, parts, ranges, relative  # noqa: F401
from memory.extract.dates.chart import Column, parse
from memory.extract.dates.checks import is_date
from memory.extract.dates.lexer import tokenize
from memory.extract.dates.neighbours import Found, counts_from, is_listed_day, place_together
from memory.extract.dates.periods import Now, When
from memory.extract.dates.site import Site, listed
from memory.extract.dates.tense import Lean, choose, lean_of
from memory.extract.dates.usage import is_habit
from memory.models.priority import give_way, giving_way

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True)
class DateSpan:
    """A date in a text, as its first and last day."""

    start: int
    end: int
    first: date
    last: date
    time: dt.time | None = None
    ambiguous: bool = False  # day and month could be read the other way round
    yearly: bool = False  # a birthday or anniversary with no year
    reason: str = ""  # names the rule; holds none of the text


def find_dates(
    doc: "Doc", at: datetime, *, day_first: bool = False, country: str = "US"
) -> list[DateSpan]:
    """The dates in a parsed text, in order, counted from the wall clock of `at`."""
    country = "GB" if country.upper() == "UK" else country.upper()
    now = Now(at.replace(tzinfo=None), at.date(), day_first, country)
    found = list(read_dates(doc, now))
    place_together(found, now)
    return [
        DateSpan(
            one.site.start,
            one.site.end,
            *one.days,
            time=one.when.clock,
            ambiguous=one.when.ambiguous,
            yearly=is_anniversary(one.when, one.site),
            reason=one.when.reason + (one.placed or side_of(one, now.today)),
        )
        for one in giving_way(found)
    ]


def read_dates(doc: "Doc", now: Now) -> Iterator[Found]:
    """From left to right, the longest phrase that its surroundings allow."""
    text = doc.text
    tokens = tokenize(text)
    previous, free = None, 0
    for first, column in enumerate(parse(tokens, now)):
        if first < free or ("DATE" not in column and "DAY" not in column):
            continue
        give_way()
        for when, site in readings(column, Site(doc, text, tokens, first, first), now):
            if is_habit(when, site):
                free = site.stop
                break
            if counts_from(previous, when, site) or is_date(when, site):
                # Words that name no day ("29 February this year") aren't read again in pieces.
                free = site.stop
                if one := settle(when, site, now.today):
                    previous = one
                    yield one
                break


def readings(column: Column, start: Site, now: Now) -> Iterator[tuple[When, Site]]:
    for stop, when in sorted(column.get("DATE", {}).items(), reverse=True):
        yield when, start.up_to(stop)
    for stop, number in sorted(column.get("DAY", {}).items(), reverse=True):
        if is_listed_day(site := start.up_to(stop)) and (day := absolute.day_of_month(now, number)):
            yield day._replace(doubt="", reason="day in a list"), site


def settle(when: When, site: Site, today: date) -> Found | None:
    lean = lean_of(site) if when.cycle else Lean.NONE
    if not lean.is_past and is_anniversary(when, site):
        lean = Lean.FUTURE
    days = choose(when, today, lean)
    return days and Found(when, site, lean, days)


def side_of(found: Found, today: date) -> str:
    if not found.when.cycle or found.days.first <= today <= found.days.last:
        return ""
    return ", the one before" if found.days.last < today else ", the one to come"


def is_anniversary(when: When, site: Site) -> bool:
    if when.cycle != "year" or when.grain != "day" or when.reason == "holiday":
        return False
    near = site.words_before(7) + site.words_after(5)
    return not listed("yearly").isdisjoint(near) and "party" not in near

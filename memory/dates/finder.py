"""Pick the dates out of all the phrases that the grammar finds."""

import datetime as dt
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING

# Importing these modules fills the table of rules.
from memory.dates import absolute, amounts, feasts, parts, ranges, relative  # noqa: F401
from memory.dates.chart import parse
from memory.dates.checks import is_date
from memory.dates.lexer import tokenize
from memory.dates.periods import Now, When
from memory.dates.site import Site, listed
from memory.dates.tense import Lean, choose, lean_of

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
    text, country = doc.text, country.upper()
    now = Now(at.replace(tzinfo=None), at.date(), day_first, "GB" if country == "UK" else country)
    tokens = tokenize(text)
    found: list[DateSpan] = []
    free = 0
    for first, column in enumerate(parse(tokens, now)):
        if first < free or "DATE" not in column:
            continue
        for stop in sorted(column["DATE"], reverse=True):
            when, site = column["DATE"][stop], Site(doc, text, tokens, first, stop)
            if is_date(when, site):
                # Words that name no day ("29 February 2025") aren't read again in pieces.
                free = stop
                found.extend(filter(None, [settle(when, site, now.today)]))
                break
    return found


def settle(when: When, site: Site, today: date) -> DateSpan | None:
    lean = lean_of(site) if when.cycle else Lean.NONE
    yearly = when.cycle == "year" and when.grain == "day" and is_anniversary(site)
    if yearly and not lean.is_past:
        lean = Lean.FUTURE
    days = choose(when, today, lean)
    if days is None:
        return None
    reason = when.reason
    if when.cycle and not days.first <= today <= days.last:
        reason += ", the one before" if days.last < today else ", the one to come"
    return DateSpan(site.start, site.end, *days, when.clock, when.ambiguous, yearly, reason)


def is_anniversary(site: Site) -> bool:
    near = site.words_before(7) + site.words_after(5)
    return not listed("yearly").isdisjoint(near) and "party" not in near

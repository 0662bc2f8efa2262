"""Rules for what recurs: "every Saturday", "the first Monday of each month".

Each gives a recurrence rule of RFC 5545, without its start.
"""

import re
from datetime import date, datetime, time

from memory.extract.dates.amounts import Clock
from memory.extract.dates.chart import parse, rule
from memory.extract.dates.lexer import tokenize
from memory.extract.dates.periods import Now, When
from memory.extract.dates.site import listed

DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
# Every pattern here holds one of these, so other text is not parsed again.
_MAY_REPEAT = re.compile(r"(?i)\b(?:every|each|alternate|\w+(?:days|ings|noons)|nights|\w+ly)\b")

Weekdays = tuple[int, ...]


@rule("DAY_LIST", "WEEKDAY DAYPART?", "WEEKDAY DAYPART? ,|/? and? DAY_LIST:rest")
@rule("DAYS_LIST", "WEEKDAYS:weekday", "WEEKDAYS:weekday ,|/? and? DAYS_LIST:rest")
@rule("DAYS_LIST", "WEEKDAY {dayparts}", "WEEKDAY ,|/? and? DAYS_LIST:rest")
def weekday_list(now: Now, weekday: int, rest: Weekdays = (), daypart: int = 0) -> Weekdays:
    return (weekday, *rest)


@rule("DAY_LIST", "WEEKDAY:first {to} WEEKDAY:last")
def weekday_run(now: Now, first: int, last: int) -> Weekdays:
    return tuple((first + step) % 7 for step in range((last - first) % 7 + 1))


@rule("DAY_LIST", "weekend")
def weekend_days(now: Now) -> Weekdays:
    return (5, 6)


@rule("REPEAT", "every|each single? DAY_LIST:days", "on? DAYS_LIST:days")
@rule("REPEAT", "every|each week on DAY_LIST:days", "weekly on DAY_LIST:days")
@rule("REPEAT", "DAY_LIST:days every|each week", "weekly on DAYS_LIST:days")
def weekly(now: Now, days: Weekdays, weeks: int = 1) -> str:
    interval = f";INTERVAL={weeks}" if weeks > 1 else ""
    return f"FREQ=WEEKLY{interval};BYDAY={','.join(DAYS[day] for day in sorted(set(days)))}"


@rule("REPEAT", "every other|second DAY_LIST:days", "alternate DAYS_LIST:days")
@rule("REPEAT", "every NUMBER:weeks weeks on DAY_LIST:days", "every other week on DAY_LIST:days")
@rule("REPEAT", "every NUMBER:weeks weeks on DAYS_LIST:days")
@rule("REPEAT", "every other week on DAYS_LIST:days", "fortnightly|biweekly on DAYS_LIST:days")
def every_few_weeks(now: Now, days: Weekdays, weeks: int = 2) -> str:
    return weekly(now, days, weeks)


@rule("EVERY_MONTH", "of|in? every|each month", "monthly")
def every_month(now: Now) -> bool:
    return True


@rule("REPEAT", "the? NTH WEEKDAY EVERY_MONTH", "EVERY_MONTH on the NTH WEEKDAY")
@rule("REPEAT", "every|each NTH WEEKDAY of the month")
def monthly_on_weekday(now: Now, nth: int, weekday: int, every_month: bool = True) -> str | None:
    return f"FREQ=MONTHLY;BYDAY={nth:+}{DAYS[weekday]}" if abs(nth) <= 4 else None


@rule("REPEAT", "the? NTH day? EVERY_MONTH", "EVERY_MONTH on the NTH day?")
@rule("REPEAT", "the? NTH:other and the? NTH EVERY_MONTH", "every|each NTH of the month")
def monthly(now: Now, nth: int, other: int = 0, every_month: bool = True) -> str | None:
    days = ",".join(str(day) for day in (other, nth) if day)
    return f"FREQ=MONTHLY;BYMONTHDAY={days}" if max(abs(nth), abs(other)) <= 31 else None


@rule("REPEAT", "every|each DATE:when", "DATE:when of? every|each year", "DATE:when annually")
@rule("REPEAT", "every|each year on DATE:when", "annually|yearly on DATE:when")
def yearly(now: Now, when: When) -> str | None:
    is_fixed = when.reason in ("day and month", "month and day") and when.cycle == "year"
    days = when.onward(now.today) if is_fixed else None
    return days and f"FREQ=YEARLY;BYMONTH={days.first.month};BYMONTHDAY={days.first.day}"


@rule("REPEAT", "REPEAT ,? AT_TIME:clock")
def at_an_hour(now: Now, repeat: str, clock: Clock) -> str:
    return repeat


@rule("REPEAT", "REPEAT until|through DATE:when")
def until_a_day(now: Now, repeat: str, when: When) -> str | None:
    days = None if when.ambiguous or "UNTIL" in repeat else when.onward(now.today)
    return days and f"{repeat};UNTIL={days.last:%Y%m%d}"


def find_repeat(text: str, start: int, end: int, today: date) -> tuple[int, int, str] | None:
    """The first recurrence between these offsets: its own offsets, and its rule."""
    if not _MAY_REPEAT.search(text, start, end):
        return None
    tokens = tokenize(text[start:end])
    words = ["", *(token.word for token in tokens), ""]
    if not listed("irregularly").isdisjoint(words):
        return None
    now = Now(datetime.combine(today, time()), today, False, "US")
    for first, column in enumerate(parse(tokens, now)):
        if repeats := column.get("REPEAT"):
            stop = max(repeats)
            # "I hate Mondays" and "Sundays are slow" name no event.
            is_bare = stop - first == 1 and words[first] not in listed("before_weekdays")
            if is_bare or words[stop + 1] in ("are", "were"):
                return None
            return start + tokens[first].start, start + tokens[stop - 1].end, repeats[stop]
    return None

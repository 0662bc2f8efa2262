"""Rules for dates that lie a length of time from today or from another date."""

from datetime import datetime, time

from memory.extract.dates.amounts import Length, moved
from memory.extract.dates.chart import rule
from memory.extract.dates.periods import (
    DAY,
    MONTHS_IN,
    SECONDS_IN,
    WEAK,
    Days,
    Now,
    When,
    add,
    fixed,
    nth_weekday,
    one,
    period,
    weekday_in,
)


def offset(now: Now, length: Length, direction: int, doubt: str = "") -> When:
    moment = moved(now.moment, length, direction)
    unit = length[-1][1]
    if unit == "weekend":
        return fixed(period(moment.date(), unit), unit, doubt)
    clock = moment.time().replace(microsecond=0) if unit in SECONDS_IN else None
    if clock and moment.date() == now.today and (doubt or direction < 0):
        doubt = "shortly"
    return fixed(one(moment.date()), "day", doubt)._replace(clock=clock)


@rule("DATE", "LENGTH ago", "LENGTH ago today", "LENGTH before now")
def time_ago(now: Now, length: Length) -> When:
    return offset(now, length, -1)


def roughly(now: Now, length: Length, direction: int, doubt: str = "") -> When | None:
    """A vague count names the whole week, month or year that it ends in."""
    unit = {"fortnight": "week"}.get(length[-1][1], length[-1][1])
    if unit not in ("week", *MONTHS_IN):
        return None
    return fixed(period(moved(now.moment, length, direction).date(), unit), unit, doubt)


@rule("ROUGH", "{roughly} LENGTH", "LENGTH or so", "LENGTH -? ish")
def rough_length(now: Now, length: Length) -> Length:
    return length


@rule("ROUGH", "NUMBER:count -? ish UNIT", "NUMBER:count or so UNIT")
def rough_count(now: Now, unit: str, count: int) -> Length:
    return ((count, unit),)


@rule("ROUGH", "a? couple of? UNIT")
def couple(now: Now, unit: str) -> Length | None:
    return ((2, unit),) if unit in MONTHS_IN else None


@rule("DATE", "ROUGH:length ago|back", "LENGTH ago or so", "LENGTH ago -? ish")
def rough_time_ago(now: Now, length: Length) -> When | None:
    return roughly(now, length, -1)


@rule("DATE", "in ROUGH:length")
def in_rough_time(now: Now, length: Length) -> When | None:
    return roughly(now, length, 1, "offset") or in_time(now, length)


@rule("DATE", "{roughly}? NUMBER:fewest or|to|- NUMBER:most UNIT ago")
def between_times_ago(now: Now, fewest: int, most: int, unit: str) -> When | None:
    if not fewest < most or unit in SECONDS_IN:
        return None
    first, last = (period(add(now.today, -count, unit), unit) for count in (most, fewest))
    return fixed(Days(first.first, last.last), "range")


@rule("DATE", "LENGTH earlier|back|before|prior", "the day before")
def time_earlier(now: Now, length: Length = ((1, "day"),)) -> When:
    return offset(now, length, -1, "earlier")


@rule("DATE", "in? LENGTH from|after right? now", "LENGTH hence", "in LENGTH time")
def time_from_now(now: Now, length: Length) -> When:
    return offset(now, length, 1)


@rule("DATE", "in just|exactly|only|another? LENGTH")
def in_time(now: Now, length: Length) -> When:
    return offset(now, length, 1, "offset")


@rule("DATE", "LENGTH later|out|after|ahead", "after LENGTH", "the day after")
def time_later(now: Now, length: Length = ((1, "day"),)) -> When:
    return offset(now, length, 1, "later")


@rule("DATE", "SIGN LENGTH")
def signed_time(now: Now, sign: int, length: Length) -> When:
    return offset(now, length, sign, "alone")


@rule("DATE", "within the? SHIFT? LENGTH")
def within_time(now: Now, length: Length, shift: int = 0) -> When:
    """With no "next", it may be a standing term: "pay within 30 days"."""
    days = Days(now.today, moved(now.moment, length, shift or 1).date())
    return fixed(days, "range", "offset" if shift else "shortly")


@rule("DATE", "in? LENGTH DIRECTION DATE:when", "the? day DIRECTION DATE:when")
def counted_from_date(
    now: Now, when: When, length: Length = ((1, "day"),), direction: int = 1
) -> When | None:
    def count(days: Days) -> Days:
        edge = days.last if direction > 0 else days.first
        return one(moved(datetime.combine(edge, time()), length, direction).date())

    if length[-1][1] in SECONDS_IN or when.doubt in ("year", "the period", "fraction", *WEAK):
        return None
    counted = when.then(count, "day")
    # "A week from Friday" counts from the Friday to come, not from the one just gone.
    if when.cycle == "week" and direction > 0:
        return fixed(counted.at((when.onward(now.today) or one(now.today)).first), "day", "apart")
    return counted


@rule("DATE", "LENGTH on|this? DATE:when")
def weeks_on_day(now: Now, length: Length, when: When) -> When | None:
    """ "A week on Friday" and "a fortnight tomorrow"."""
    fits = length[-1][1] in ("week", "fortnight") and is_near_day(when)
    later = counted_from_date(now, when, length) if fits else None
    return later and later._replace(doubt="ahead")


def is_near_day(when: When) -> bool:
    return when.doubt == "weekday" or when.reason == "named day"


@rule("DATE", "DATE:when SIGN LENGTH")
def date_arithmetic(now: Now, when: When, sign: int, length: Length) -> When | None:
    counted = counted_from_date(now, when._replace(doubt=""), length, sign)
    return counted and counted._replace(doubt="alone")


@rule("DATE", "LENGTH prior to DATE:when", "LENGTH ago DATE:when")
@rule("DATE", "the night before DATE:when", "the eve of DATE:when")
def counted_back_from_date(now: Now, when: When, length: Length = ((1, "day"),)) -> When | None:
    if when.cycle == "week" and length[0][1] != "day":
        return None
    return counted_from_date(now, when, length, -1)


@rule("DATE", "DATE:when week")
def week_on_day(now: Now, when: When) -> When | None:
    """ "Tuesday week" and "tomorrow week"."""
    later = counted_from_date(now, when, ((1, "week"),))
    return later._replace(doubt="short year") if later and is_near_day(when) else None


@rule("DATE", "WEEKDAY:number ,? in LENGTH time?", "WEEKDAY:number ,? LENGTH from now|today")
@rule("DATE", "in LENGTH time? ,? on WEEKDAY:number", "LENGTH from now|today ,? on WEEKDAY:number")
def weekday_after_time(now: Now, number: int, length: Length, direction: int = 1) -> When:
    return fixed(one(weekday_in(moved(now.moment, length, direction).date(), number)), "day")


@rule("DATE", "WEEKDAY:number ,? LENGTH ago", "LENGTH ago ,? on? WEEKDAY:number")
def weekday_some_time_ago(now: Now, number: int, length: Length) -> When:
    return weekday_after_time(now, number, length, -1)


@rule("DATE", "COUNT WEEKDAYS from now|today", "in COUNT WEEKDAYS", "COUNT WEEKDAYS hence")
def weekdays_from_now(now: Now, count: int, weekdays: int) -> When:
    return fixed(one(nth_weekday(one(now.today + DAY), weekdays, count)), "day")


@rule("DATE", "COUNT WEEKDAYS ago|back")
def weekdays_ago(now: Now, count: int, weekdays: int) -> When:
    return fixed(one(nth_weekday(one(now.today - DAY), weekdays, -count)), "day")


@rule("DATE", "the? ORD:nth? WEEKDAY:number DIRECTION DATE:when")
def weekday_beside_date(
    now: Now, number: int, direction: int, when: When, nth: int = 1
) -> When | None:
    def pick(days: Days) -> Days:
        return one(nth_weekday(Days(days.last + DAY, days.first - DAY), number, nth * direction))

    fits = when.doubt not in ("year", "the period") and when.grain != "week"
    return when.then(pick, "day") if fits else None


@rule("DATE", "the UNIT DIRECTION DATE:when")
def period_beside_date(now: Now, unit: str, direction: int, when: When) -> When | None:
    def pick(days: Days) -> Days:
        edge = days.last if direction > 0 else days.first
        own = period(edge, unit)
        beside = own.first > edge if direction > 0 else own.last < edge
        return own if beside else period(add(edge, direction, unit), unit)

    return when.then(pick, unit) if unit != "day" and when.doubt != "year" else None


@rule("DATE", "the? NTH? closest|nearest WEEKDAY:number to DATE:when")
@rule("DATE", "the? WEEKDAY:number closest|nearest to? DATE:when")
def nearest_weekday(now: Now, number: int, when: When, nth: int = 1) -> When | None:
    def pick(days: Days) -> Days:
        own = weekday_in(days.first, number)
        near = [add(own, weeks, "week") for weeks in range(-nth, nth + 1)]
        return one(sorted(near, key=lambda day: abs(day - days.first))[nth - 1])

    return when.then(pick, "day") if when.grain == "day" and nth > 0 else None

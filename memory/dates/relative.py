"""Rules for dates that are counted from today or from another date."""

from datetime import date, datetime, time

from memory.dates.absolute import weekday
from memory.dates.amounts import Length, moved
from memory.dates.chart import rule
from memory.dates.lexer import lexicon
from memory.dates.periods import (
    DAY,
    SECONDS_IN,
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


def shift_of(word: str) -> int:
    return int(lexicon()[word]["SHIFT"])


def grain_of(unit: str) -> str:
    return "day" if unit == "workday" else unit


@rule("DATE", "NAMED_DAY:days", "earlier|later NAMED_DAY:days", "just now", "eod|cob")
@rule("DATE", "end of day|business")
def named_day(now: Now, days: int = 0) -> When:
    return fixed(one(now.today + DAY * days), "day")


@rule("DATE", "eod|cob on? DATE:when", "end of day|business on? DATE:when", "DATE:when eod|cob")
def close_of_day(now: Now, when: When) -> When | None:
    return when._replace(doubt="") if when.grain == "day" else None


@rule("DATE", "SHIFT DAYPART")
def part_of_named_day(now: Now, shift: int, daypart: int) -> When:
    doubt = "narrative" if shift > 0 else "shift" * (shift < 0)
    return named_day(now, shift)._replace(daypart=daypart, doubt=doubt)


@rule("WHICH", "this WHICH")
def this_coming(now: Now, which: str) -> str | None:
    return {-1: "past", 1: "coming"}.get(shift_of(which))


@rule("DATE", "WHICH UNIT")
def this_next_or_last_period(now: Now, which: str, unit: str) -> When:
    shift = shift_of(which)
    if unit == "weekend" and which == "this":
        return the_weekend(now)._replace(doubt="this")
    if unit == "weekend" and which in ("coming", "upcoming"):
        return fixed(the_weekend(now).after(now.today), unit)
    day = add(now.today, shift, unit) if shift else now.today
    doubt = "narrative" if unit == "day" or which == "following" else "shift"
    return fixed(period(day, unit), grain_of(unit), doubt)


@rule("DATE", "the weekend")
def the_weekend(now: Now) -> When:
    return When(lambda day: period(day, "weekend"), "weekend", "week", doubt="weekend")


@rule("DATE", "the UNIT")
def current_period(now: Now, unit: str) -> When | None:
    """A date mostly as part of one: "the end of the month"."""
    if unit == "weekend":
        return None
    return fixed(period(now.today, unit), grain_of(unit), "the period")


@rule("DATE", "the WHICH UNIT")
def the_next_or_last_period(now: Now, which: str, unit: str) -> When | None:
    if which in ("past", "last") and unit not in ("day", "weekend", "quarter"):
        return rolling_period(now, -1, unit)._replace(doubt="stretch")
    when = this_next_or_last_period(now, which, unit)
    return when._replace(doubt="narrative" if shift_of(which) > 0 else when.doubt)


@rule("DATE", "the? SHIFT COUNT UNIT", "the? COUNT SHIFT UNIT")
def rolling_period(now: Now, shift: int, unit: str, count: int = 1) -> When:
    if unit in SECONDS_IN:
        edge = moved(now.moment, ((count, unit),), shift).date()
        return fixed(Days(min(edge, now.today), max(edge, now.today)), "range", "shift")
    near, far = now.today + DAY * shift, add(now.today, shift * count, unit)
    if unit in ("quarter", "weekend"):
        near = add(now.today, shift, unit)
        days = Days(period(min(near, far), unit).first, period(max(near, far), unit).last)
        return fixed(days, "range", "shift")
    return fixed(Days(min(near, far), max(near, far)) if shift else None, "range", "shift")


@rule("DATE", "WHICH WEEKDAY:number")
def this_next_or_last_weekday(now: Now, which: str, number: int) -> When:
    when, shift = weekday(now, number), shift_of(which)
    if shift == 0:
        return when._replace(doubt="this")
    if which in ("coming", "upcoming"):
        return fixed(when.after(now.today), "day")
    # Nobody calls yesterday "last Monday" in the same week.
    if which == "past" or (which == "last" and number != now.today.weekday() - 1):
        return fixed(when.before(now.today), "day", "shift")
    return fixed(when.at(add(now.today, shift, "week")), "day", "shift")


@rule("DATE", "WEEKDAY:number next|coming")
def weekday_next(now: Now, number: int) -> When:
    return fixed(weekday(now, number).after(now.today), "day", "short year")


@rule("DATE", "WEEKDAY:number last")
def weekday_last(now: Now, number: int) -> When:
    return fixed(weekday(now, number).before(now.today), "day", "short year")


@rule("DATE", "WHICH DATE:when")
def this_next_or_last_occurrence(now: Now, which: str, when: When) -> When | None:
    if when.cycle != "year" or when.doubt in ("fraction", "fragment"):
        return None
    shift = shift_of(which)
    if shift == 0:
        return when._replace(doubt="this", reason="")
    days = when.after(now.today) if shift > 0 else when.before(now.today)
    return fixed(days, when.grain, "shift")._replace(clock=when.clock)


@rule("DATE", "the? UNIT DIRECTION SHIFT")
def period_after_next(now: Now, unit: str, direction: int, shift: int) -> When | None:
    days = period(add(now.today, 2 * shift, unit), unit)
    return fixed(days, grain_of(unit)) if shift == direction else None


@rule("DATE", "the? DATE:when DIRECTION SHIFT")
def occurrence_after_next(now: Now, when: When, direction: int, shift: int) -> When | None:
    if shift != direction or not when.cycle:
        return None
    step = when.after if shift > 0 else when.before
    days = step(now.today)
    return fixed(days and step(days.first), when.grain, "short year")


@rule("DATE", "the night before last")
def night_before_last(now: Now) -> When:
    return named_day(now, -2)._replace(daypart=12)


def offset(now: Now, length: Length, direction: int, doubt: str = "") -> When:
    moment = moved(now.moment, length, direction)
    unit = length[-1][1]
    if unit == "weekend":
        return fixed(period(moment.date(), unit), unit, doubt)
    clock = moment.time().replace(microsecond=0) if unit in SECONDS_IN else None
    return fixed(one(moment.date()), "day", doubt)._replace(clock=clock)


@rule("DATE", "LENGTH ago", "LENGTH ago today", "LENGTH before now")
def time_ago(now: Now, length: Length) -> When:
    return offset(now, length, -1)


@rule("DATE", "LENGTH earlier|back|before|prior", "the day before")
def time_earlier(now: Now, length: Length = ((1, "day"),)) -> When:
    return offset(now, length, -1, "earlier")


@rule("DATE", "in? LENGTH from|after now", "LENGTH hence", "in LENGTH time", "LENGTH today")
def time_from_now(now: Now, length: Length) -> When:
    return offset(now, length, 1)


@rule("DATE", "in around|just|exactly|only|another? LENGTH")
def in_time(now: Now, length: Length) -> When:
    return offset(now, length, 1, "offset")


@rule("DATE", "LENGTH later|out|after|ahead", "after LENGTH", "the day after")
def time_later(now: Now, length: Length = ((1, "day"),)) -> When:
    return offset(now, length, 1, "later")


@rule("DATE", "within the? next? LENGTH")
def within_time(now: Now, length: Length) -> When:
    return fixed(Days(now.today, moved(now.moment, length, 1).date()), "range", "offset")


@rule("DATE", "in? LENGTH DIRECTION DATE:when", "the? day DIRECTION DATE:when")
@rule("DATE", "LENGTH on DATE:when")
def counted_from_date(
    now: Now, when: When, length: Length = ((1, "day"),), direction: int = 1
) -> When | None:
    def count(days: Days) -> Days:
        edge = days.last if direction > 0 else days.first
        return one(moved(datetime.combine(edge, time()), length, direction).date())

    if length[-1][1] in SECONDS_IN or when.doubt in ("year", "the period", "fraction"):
        return None
    counted = when.then(count, "day")
    # "A week from Friday" counts from the Friday to come, not from the one just gone.
    if when.cycle == "week" and direction > 0:
        return fixed(counted.at((when.onward(now.today) or one(now.today)).first), "day")
    return counted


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
    fits = when.doubt == "weekday" or when.reason == "named day"
    return later._replace(doubt="short year") if later and fits else None


@rule("DATE", "WEEKDAY:number ,? in LENGTH time?", "WEEKDAY:number ,? LENGTH from now|today")
@rule("DATE", "in LENGTH time? ,? on WEEKDAY:number", "LENGTH from now ,? on WEEKDAY:number")
def weekday_after_time(now: Now, number: int, length: Length, direction: int = 1) -> When:
    return fixed(one(weekday_in(moved(now.moment, length, direction).date(), number)), "day")


@rule("DATE", "WEEKDAY:number ,? LENGTH ago", "LENGTH ago ,? on? WEEKDAY:number")
def weekday_some_time_ago(now: Now, number: int, length: Length) -> When:
    return weekday_after_time(now, number, length, -1)


@rule("DATE", "COUNT WEEKDAYS from now|today", "in COUNT WEEKDAYS")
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

    return when.then(pick, "day") if when.doubt not in ("year", "the period") else None


@rule("DATE", "the UNIT DIRECTION DATE:when")
def period_beside_date(now: Now, unit: str, direction: int, when: When) -> When | None:
    def pick(days: Days) -> Days:
        edge = days.last if direction > 0 else days.first
        own = period(edge, unit)
        beside = own.first > edge if direction > 0 else own.last < edge
        return own if beside else period(add(edge, direction, unit), unit)

    return when.then(pick, unit) if unit != "day" and when.doubt != "year" else None


@rule("DATE", "the? week of|{starting}|ending on? DATE:when", "w / c DATE:when")
def week_of_date(now: Now, when: When) -> When | None:
    fits = when.grain == "day"
    return when.then(lambda days: period(days.first, "week"), "week") if fits else None


@rule("DATE", "the? weekend of DATE:when", "DATE:when weekend", "DATE:when weekend of? YEAR")
def weekend_of_date(now: Now, when: When, year: int = 0) -> When | None:
    def pick(days: Days) -> Days:
        """The nearest weekend, and the Monday or Friday that makes it a long one."""
        day = days.first
        weekend = period(day - 3 * DAY if day.weekday() < 2 else day, "weekend")
        if when.reason != "holiday" and day.weekday() != 4:
            return weekend
        return Days(min(day, weekend.first), max(day, weekend.last))

    if when.grain != "day" or when.cycle == "week":
        return None
    weekend = when.then(pick, "weekend")
    return fixed(weekend.at(date(year, 1, 1)), "weekend") if year else weekend


@rule("DATE", "this time DATE:when", "this|today day? DATE:when", "the? same day|time DATE:when")
def same_day_of_other_period(now: Now, when: When) -> When | None:
    days = when.at(now.today)
    if when.reason != "this next or last period" or when.grain == "weekend" or not days:
        return None
    shift = (days.first > now.today) - (days.last < now.today)
    return fixed(one(add(now.today, shift, when.grain)), "day") if shift else None

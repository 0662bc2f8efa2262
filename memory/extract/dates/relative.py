"""Rules for dates that are named by their place beside today: this, next and last."""

from datetime import date

from memory.extract.dates.absolute import weekday
from memory.extract.dates.amounts import moved
from memory.extract.dates.chart import rule
from memory.extract.dates.lexer import lexicon
from memory.extract.dates.periods import (
    DAY,
    SECONDS_IN,
    Days,
    Now,
    When,
    add,
    fixed,
    one,
    period,
)


def shift_of(word: str) -> int:
    return int(lexicon()[word]["SHIFT"])


def grain_of(unit: str) -> str:
    return "day" if unit == "workday" else unit


@rule("DATE", "NAMED_DAY:days", "earlier|later NAMED_DAY:days", "just now", "eod|cob")
@rule("DATE", "end of day|business")
def named_day(now: Now, days: int = 0) -> When:
    return fixed(one(now.today + DAY * days), "day")


@rule("DATE", "earlier|later? tonight")
def tonight(now: Now) -> When:
    return named_day(now)._replace(daypart=12, reason="named day")


@rule("DATE", "right? now", "at the? moment|present time?", "moments ago", "the? end of the day")
def present_moment(now: Now) -> When:
    return named_day(now)._replace(doubt="alone")


@rule("DATE", "DIRECTION NAMED_DAY:days")
def day_beyond(now: Now, direction: int, days: int) -> When | None:
    return named_day(now, 2 * days)._replace(doubt="alone") if days == direction else None


@rule("DATE", "eod|cob on? DATE:when", "end of day|business on? DATE:when", "DATE:when eod|cob")
def close_of_day(now: Now, when: When) -> When | None:
    return when._replace(doubt="") if when.grain == "day" else None


@rule("DATE", "SHIFT DAYPART")
def part_of_named_day(now: Now, shift: int, daypart: int) -> When:
    doubt = "narrative" if shift > 0 else "shift" * (shift < 0)
    return named_day(now, shift)._replace(daypart=daypart, doubt=doubt)


@rule("DATE", "this MERIDIEM")
def half_of_today(now: Now, meridiem: int) -> When:
    return part_of_named_day(now, 0, meridiem)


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
    if (which, unit) == ("last", "day"):  # a final day, not yesterday
        doubt = "alone"
    return fixed(period(day, unit), grain_of(unit), doubt)


@rule("DATE", "weekend")
def bare_weekend(now: Now) -> When:
    return the_weekend(now)._replace(doubt="alone")


@rule("DATE", "the weekend")
def the_weekend(now: Now) -> When:
    return When(lambda day: period(day, "weekend"), "weekend", "week", doubt="weekend")


@rule("DATE", "the whole|entire? UNIT", "all UNIT")
def current_period(now: Now, unit: str) -> When | None:
    """A date mostly as part of one: "the end of the month"."""
    if unit == "weekend":
        return None
    return fixed(period(now.today, unit), grain_of(unit), "the period")


@rule("DATE", "the WHICH UNIT")
def the_next_or_last_period(now: Now, which: str, unit: str) -> When | None:
    if unit in SECONDS_IN:  # "at the last minute"
        return None
    if which in ("past", "last") and unit not in ("day", "weekend", "quarter"):
        return rolling_period(now, -1, unit)._replace(doubt="stretch")
    when = this_next_or_last_period(now, which, unit)
    return when._replace(doubt="narrative" if shift_of(which) > 0 else when.doubt)


@rule("DATE", "the? COUNT SHIFT UNIT")
def periods_in_a_row(now: Now, count: int, shift: int, unit: str) -> When:
    """ "The 3 last weeks", but not "she turns 70 next year"."""
    return rolling_period(now, shift, unit, count)._replace(doubt="plural")


@rule("DATE", "the? SHIFT COUNT UNIT")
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


@rule("DATE", "the following|next WEEKDAY:number")
def following_weekday(now: Now, number: int) -> When:
    return fixed(weekday(now, number).after(now.today), "day", "narrative")


@rule("DATE", "WEEKDAY:number next|coming")
def weekday_next(now: Now, number: int) -> When:
    return fixed(weekday(now, number).after(now.today), "day", "short year")


@rule("DATE", "WEEKDAY:number last")
def weekday_last(now: Now, number: int) -> When:
    return fixed(weekday(now, number).before(now.today), "day", "short year")


@rule("DATE", "WHICH DATE:when")
def this_next_or_last_occurrence(now: Now, which: str, when: When) -> When | None:
    if when.cycle != "year" or when.doubt == "fragment":
        return None
    shift = shift_of(which)
    if shift == 0:
        return when._replace(doubt="this", reason="")
    days = when.after(now.today) if shift > 0 else when.before(now.today)
    return fixed(days, when.grain, "shift")._replace(clock=when.clock)


@rule("DATE", "the? UNIT DIRECTION SHIFT")
def period_after_next(now: Now, unit: str, direction: int, shift: int) -> When | None:
    days = period(add(now.today, direction + shift, unit), unit)
    if shift == 0:
        return fixed(days, grain_of(unit), "alone")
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
        if when.reason != "holiday" and day.weekday() not in (0, 4):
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

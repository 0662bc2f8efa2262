"""Rules for dates that name their place in the calendar."""

import re
from datetime import date, time

from memory.extract.dates.chart import rule
from memory.extract.dates.lexer import FIRST_YEAR
from memory.extract.dates.periods import (
    MONTHS_IN,
    WEAK,
    Days,
    Now,
    When,
    add,
    fixed,
    full_year,
    one,
    period,
    run_of,
    weekday_in,
)
from memory.lang import wordlists

LEAP_YEAR = 2000
# A weekday before one of these says nothing for it.
UNSETTLED = ("offset", "narrative", "the period", *WEAK)


@rule("DATE", "WEEKDAY")
def weekday(now: Now, weekday: int) -> When:
    return When(lambda day: one(weekday_in(day, weekday)), "day", "week", doubt="weekday")


@rule("DATE", "MONTH")
def month(now: Now, month: int) -> When:
    return When(
        lambda day: period(date(day.year, month, 1), "month"), "month", "year", doubt="month"
    )


@rule("DATE", "the month of MONTH:number")
def month_by_name(now: Now, number: int) -> When:
    return month(now, number)._replace(doubt="")


@rule("DATE", "YEAR")
def year(now: Now, year: int) -> When:
    return fixed(period(date(year, 1, 1), "year"), "year", "year")


@rule("DATE", "the? calendar|fiscal|financial? year of? YEAR:number", "fy|cy YEAR:number")
@rule("DATE", "fy|cy TWO_DIGITS:number", "YEAR:number ad|ce")
def named_year(now: Now, number: int) -> When:
    return year(now, full_year(number, now.today))._replace(doubt="")


@rule("DATE", "the? ORD:number")
def day_of_month(now: Now, number: int) -> When | None:
    when = When(lambda day: one(day.replace(day=number)), "day", "month", doubt="ordinal")
    return when if 1 <= number <= 31 else None


@rule("DATE", "DAY day? of|{sep}? MONTH", "MONTH {sep}? the ORD:day", "MONTH {sep}? ORD:day")
def day_and_month(now: Now, day: int, month: int) -> When:
    date(LEAP_YEAR, month, day)
    return When(lambda anchor: one(date(anchor.year, month, day)), "day", "year")


@rule("DATE", "MONTH {sep}? NUMBER:day")
def month_and_day(now: Now, month: int, day: int) -> When:
    return day_and_month(now, day, month)._replace(doubt="count")


@rule("DATE", "DAY {sep} MONTH {sep} YEAR", "MONTH {sep} DAY {sep} YEAR")
@rule("DATE", "YEAR ,|{sep}? MONTH {sep}? DAY", "YEAR {sep} DAY {sep} MONTH")
@rule("DATE", "DAY {sep} MONTH {sep} TWO_DIGITS:year", "MONTH -|/ DAY / TWO_DIGITS:year")
@rule("DATE", "YEAR {sep} NUMBER:month {sep} NUMBER:day", "YEAR TWO_DIGITS:month TWO_DIGITS:day")
@rule("DATE", "MONTH {sep} YEAR {sep} DAY", "YEAR 年 NUMBER:month 月 NUMBER:day 日")
def full_date(now: Now, day: int, month: int, year: int) -> When:
    return fixed(one(date(full_year(year, now.today), month, day)), "day")


@rule("DATE", "DAY of? MONTH .? ,? TWO_DIGITS:year", "MONTH .? DAY ,? TWO_DIGITS:year")
def date_with_short_year(now: Now, day: int, month: int, year: int) -> When:
    return full_date(now, day, month, year)._replace(doubt="short year")


@rule("DATE", "DAY of? MONTH . YEAR")
def abbreviated_date(now: Now, day: int, month: int, year: int) -> When:
    return full_date(now, day, month, year)


@rule("DATE", "MONTH {sep} YEAR", "YEAR {sep}? MONTH", "NUMBER:month / YEAR", "YEAR / NUMBER:month")
def month_and_year(now: Now, month: int, year: int) -> When:
    return fixed(period(date(year, month, 1), "month"), "month")


@rule("DATE", "NUMBER:month -|. YEAR", "YEAR - NUMBER:month")
def numeric_month(now: Now, month: int, year: int) -> When | None:
    return month_and_year(now, month, year)._replace(doubt="tight") if year >= 1900 else None


@rule("DATE", "MONTH -|of? TWO_DIGITS:year")
def month_and_short_year(now: Now, month: int, year: int) -> When | None:
    when = month_and_year(now, month, full_year(year, now.today))
    return when._replace(doubt="short year") if year > 40 else None


def day_month_order(now: Now, left: int, right: int) -> tuple[int, int, bool]:
    """The day, the month, and whether they could be the other way round."""
    day_first = left > 12 or (now.day_first and right <= 12)
    day, month = (left, right) if day_first else (right, left)
    return day, month, left != right and max(left, right) <= 12


@rule("DATE", "TRIPLE")
def numeric_date(now: Now, triple: str) -> When | None:
    parts = re.split(r"\D", triple)
    left, middle, right = map(int, parts)
    if len(parts[0]) == 4 and left >= FIRST_YEAR and len(parts[2]) <= 2:
        month, day = (middle, right) if middle <= 12 else (right, middle)
        return full_date(now, day, month, left)
    if len(parts[0]) > 2 or not (len(parts[2]) == 2 or right >= FIRST_YEAR):
        return None
    if left > 31:
        return full_date(now, right, middle, left)._replace(doubt="number")
    # Where dates are written "02.11.2018", the day comes first.
    dotted = "." in triple and len(triple) == 10
    day, month, ambiguous = day_month_order(
        now._replace(day_first=True) if dotted else now, left, middle
    )
    # "3.11.15" is as likely a version, and "5-10-15" a series.
    doubt = "number" if "/" not in triple and len(parts[2]) == 2 and len(triple) < 8 else ""
    return full_date(now, day, month, right)._replace(ambiguous=ambiguous, doubt=doubt)


@rule("DATE", "NUMBER:left / NUMBER:right / YEAR", "NUMBER:left - NUMBER:right - YEAR")
@rule("DATE", "NUMBER:left . NUMBER:right . YEAR", "TWO_DIGITS:left TWO_DIGITS:right YEAR")
def spaced_numeric_date(now: Now, left: int, right: int, year: int) -> When | None:
    return numeric_date(now, f"{left}/{right}/{year}")


@rule("DATE", "PAIR")
def numeric_day_and_month(now: Now, pair: str) -> When:
    day, month, ambiguous = day_month_order(now, *map(int, re.split(r"\D", pair)))
    return day_and_month(now, day, month)._replace(ambiguous=ambiguous, doubt="fraction")


@rule("DATE", "DIGITS:left - DIGITS:right")
def dashed_day_and_month(now: Now, left: str, right: str) -> When:
    return numeric_day_and_month(now, f"{left}-{right}")._replace(doubt="dashed")


@rule("DATE", "DECIMAL .")
def dotted_day_and_month(now: Now, decimal: str) -> When:
    return numeric_day_and_month(now._replace(day_first=True), decimal)._replace(doubt="alone")


@rule("DATE", "the DIGITS")
def unmarked_day_of_month(now: Now, digits: str) -> When | None:
    when = day_of_month(now, int(digits))
    return when and when._replace(doubt="alone")


@rule("DATE", "WEEKDAY ,? DECIMAL", "WHICH WEEKDAY ,? DECIMAL")
def weekday_and_dotted_date(now: Now, weekday: int, decimal: str, which: str = "") -> When | None:
    """ "Friday 7.30" is a time, unless the day that it would name is a Friday."""
    when = numeric_day_and_month(now, decimal)
    days = when.onward(now.today)
    fits = "." in decimal[-2:] or (days and days.first.weekday() == weekday)
    return when._replace(doubt="count") if fits else None


@rule("DATE", "STAMP", "STAMP t STAMP:clock ZONE?")
def compact_date(now: Now, stamp: str, clock: str = "", zone: str = "") -> When | None:
    if len(stamp) < 8 or not 1900 <= int(stamp[:4]) < 2100:
        return None
    when = full_date(now, int(stamp[6:8]), int(stamp[4:6]), int(stamp[:4]))
    clock = clock or stamp[8:]
    at = time(int(clock[:2]), int(clock[2:4]), int(clock[4:6] or 0)) if clock else None
    return when._replace(clock=at, doubt="" if at else "code")


def part_of_year(number: int, unit: str) -> When | None:
    if not 1 <= number <= 12 // MONTHS_IN[unit]:
        return None
    return When(lambda day: period(add(date(day.year, 1, 1), number - 1, unit), unit), unit, "year")


@rule("DATE", "q DIGITS:number", "DIGITS:number q")
def quarter(now: Now, number: str) -> When | None:
    when = part_of_year(int(number), "quarter")
    return when and when._replace(doubt="label")


@rule("DATE", "TWO_DIGITS:year q DIGITS:number")
def year_and_quarter(now: Now, year: int, number: str) -> When | None:
    part = part_of_year(int(number), "quarter")
    when = part and quarter_and_year(now, part, year)
    return when and when._replace(doubt="tight")


@rule("DATE", "the? ORD:number quarter", "quarter NUMBER")
def ordinal_quarter(now: Now, number: int) -> When | None:
    return part_of_year(number, "quarter")


@rule("DATE", "h DIGITS:number", "DIGITS:number h")
def half_year(now: Now, number: str) -> When | None:
    when = part_of_year(int(number), "half")
    return when and when._replace(doubt="fragment")


@rule("DATE", "DATE:part -|/? TWO_DIGITS:number", "DATE:part -|/ YEAR:number")
@rule("DATE", "YEAR:number -|/ DATE:part")
def quarter_and_year(now: Now, part: When, number: int) -> When | None:
    if part.grain not in ("quarter", "half") or not part.cycle:
        return None
    return fixed(part.at(date(full_year(number, now.today), 1, 1)), part.grain, "count")


@rule("DATE", "week number|#? NUMBER")
def week_number(now: Now, number: int) -> When | None:
    def place(day: date) -> Days:
        return period(date.fromisocalendar(day.year, number, 1), "week")

    return When(place, "week", "year", doubt="this year") if 1 <= number <= 53 else None


@rule("DATE", "YEAR -? w TWO_DIGITS:week", "YEAR -? w TWO_DIGITS:week - NUMBER:day")
def iso_week(now: Now, year: int, week: int, day: int = 0) -> When:
    unit = "day" if day else "week"
    return fixed(period(date.fromisocalendar(year, week, day or 1), unit), unit)


@rule("DATE", "day NUMBER of DATE:outer", "the? NUMBER nd|rd|th|saint day of DATE:outer")
def day_of_period(now: Now, number: int, outer: When) -> When | None:
    def pick(days: Days) -> Days | None:
        day = add(days.first, number - 1, "day")
        return one(day) if days.first <= day <= days.last else None

    return outer.then(pick, "day") if outer.grain in ("month", "year") else None


@rule("DATE", "NUMBER of DATE:outer")
def number_of_month(now: Now, number: int, outer: When) -> When | None:
    return day_of_period(now, number, outer) if outer.grain == "month" and not outer.cycle else None


@rule("DATE", "the? ides of MONTH")
def ides(now: Now, month: int) -> When:
    return day_and_month(now, 15 if month in (3, 5, 7, 10) else 13, month)


@rule("DATE", "the? SEASON")
def season(now: Now, season: int) -> When:
    if now.country in wordlists.words("date_context", "southern"):
        season = (season + 5) % 12 + 1
    return When(
        lambda day: run_of(date(day.year, season, 1), 3, "month"), "season", "year", doubt="season"
    )


@rule("DATE", "the? DECADE")
def decade(now: Now, decade: int) -> When:
    first = decade if decade >= FIRST_YEAR else now.today.year - (now.today.year - decade) % 100
    return fixed(period(date(first, 1, 1), "decade"), "decade", "decade")


@rule("DATE", "the? ORD:number -? century")
def century(now: Now, number: int) -> When:
    return fixed(period(date((number - 1) * 100, 1, 1), "century"), "century")


@rule(
    "DATE",
    "DATE:inner {of}? DATE:outer",
    "DATE:inner , in DATE:outer",
    "DATE:outer ,|-? on|in? DATE:inner",
)
def date_within_period(now: Now, inner: When, outer: When) -> When | None:
    """ "June 2019", "the 5th of next month", "next week on Tuesday"."""
    holds = {"workweek": "week", "weekend": "week"}.get(outer.grain, outer.grain)
    if inner.cycle != holds or outer.doubt in WEAK or inner.doubt in ("alone", "dashed"):
        return None
    when = outer.then(lambda days: inner.place(days.first), inner.grain)
    # The doubt stays, because the words may end with the ordinal: "next month the 2nd edition".
    doubt = "tail" if inner.doubt == "ordinal" else "this year" * (outer.doubt == "this year")
    return when._replace(
        clock=inner.clock, daypart=inner.daypart, ambiguous=inner.ambiguous, doubt=doubt
    )


@rule("DATE", "WEEKDAY:number from DATE:outer")
def weekday_from_week(now: Now, number: int, outer: When) -> When | None:
    return date_within_period(now, weekday(now, number), outer)


@rule("DATE", "WEEKDAY - DATE:when")
def weekday_dash_date(now: Now, weekday: int, when: When) -> When | None:
    """If the date is not on that weekday, the dash makes a range."""
    dated = weekday_and_date(now, weekday, when)
    days = dated and dated.onward(now.today if dated.cycle else date.min)
    return dated if days and days.first.weekday() == weekday else None


@rule("DATE", "WEEKDAY .|,? DATE:when", "WHICH WEEKDAY ,? DATE:when", "WEEKDAY ( DATE:when )")
@rule("DATE", "WHICH WEEKDAY ( DATE:when )", "WEEKDAY AT_TIME ,? on? DATE:when")
def weekday_and_date(
    now: Now, weekday: int, when: When, which: str = "", at_time: tuple[time] | None = None
) -> When | None:
    if when.grain != "day" or when.cycle == "week" or when.doubt in UNSETTLED:
        return None
    if when.reason in ("time from now", "time ago", "counted from date"):
        return None  # the weekday then picks a day in that week
    if at_time:
        when = when._replace(clock=at_time[0])
    matching = when.then(lambda days: days if days.first.weekday() == weekday else None, "day")
    if when.cycle == "month":
        return matching
    # The weekday picks among the nearest years. If it fits none, the date is trusted.
    near = [matching.at(add(now.today, step, "year")) for step in (0, 1, -1)] if when.cycle else []
    days = next(filter(None, near), None)
    if days and abs((days.first - now.today).days) < 366:
        return when._replace(place=lambda _: days, cycle="", doubt="")
    return when._replace(doubt="")


@rule("DATE", "DATE:when ,? WEEKDAY", "DATE:when ( WEEKDAY )")
def date_and_weekday(now: Now, when: When, weekday: int) -> When | None:
    days = when.onward(now.today) if when.grain == "day" and when.cycle != "week" else None
    return when._replace(doubt="") if days and days.first.weekday() == weekday else None


@rule("DATE", "WEEKDAY the? DIGITS")
def weekday_and_number(now: Now, weekday: int, digits: str) -> When | None:
    """ "Tue 13" is a date only if such a day is near, because the number may be an hour."""
    day = day_of_month(now, int(digits))
    when = day and weekday_and_date(now, weekday, day)
    days = when and when.onward(add(now.today, -2, "week"))
    near = days and ((days.first - now.today).days < 45 or int(digits) > 23)
    return when._replace(doubt="short year") if when and near else None

"""Rules for a part of a longer period: its third Friday, its middle, its end."""

from memory.extract.dates.chart import rule
from memory.extract.dates.periods import (
    DAY,
    MONTHS_IN,
    WEAK,
    Days,
    Now,
    When,
    add,
    fixed,
    nth_weekday,
    one,
    period,
)


@rule("DATE", "the? NTH WEEKDAY of|in DATE:outer")
def nth_weekday_of_period(now: Now, nth: int, weekday: int, outer: When) -> When | None:
    def pick(days: Days) -> Days | None:
        day = nth_weekday(days, weekday, nth)
        return one(day) if days.first <= day <= days.last else None

    return outer.then(pick, "day") if outer.grain != "day" else None


@rule("DATE", "the? NTH COUNT? UNIT of|in DATE:outer")
def nth_part_of_period(now: Now, nth: int, unit: str, outer: When, count: int = 1) -> When | None:
    def pick(days: Days) -> Days | None:
        step, edge = (1, days.first) if nth > 0 else (-1, days.last)
        if unit == "workday":
            edge = add(add(edge, -step, "day"), step, "workday")
        elif unit == "weekend":
            edge = nth_weekday(days, 5, step)
        elif unit in ("week", "workweek"):  # a week belongs where its Thursday is
            edge = nth_weekday(days, 3, step)
        skipped = (abs(nth) - 1) * count
        ends = [add(edge, step * n, unit) if n else edge for n in (skipped, skipped + count - 1)]
        if not days.first <= ends[1] <= days.last:
            return None
        return Days(period(min(ends), unit).first, period(max(ends), unit).last)

    if outer.grain in ("day", unit) or count < 1:
        return None
    return outer.then(pick, "range" if count > 1 else unit.replace("workday", "day"))


@rule("DATE", "the? NTH half of DATE:outer")
def half_of_period(now: Now, nth: int, outer: When) -> When | None:
    if outer.grain == "day" or nth > 2:
        return None
    return outer.then(lambda days: halves(days)[nth != 1], "range")


def halves(days: Days) -> tuple[Days, Days]:
    length = (days.last - days.first).days + 1
    if length > 150:
        second = add(days.first, round(length / 61), "month")
    else:
        second = add(days.first, 15 if 28 <= length <= 31 else max(length // 2, 1), "day")
    return Days(days.first, add(second, -1, "day")), Days(min(second, days.last), days.last)


def is_long(when: When) -> bool:
    return when.grain not in ("day", "range") and when.doubt not in WEAK


@rule("DATE", "early -|in? DATE:when", "the? early part of DATE:when")
def early_in_period(now: Now, when: When) -> When | None:
    return when.then(lambda days: halves(days)[0], "range") if is_long(when) else None


@rule("DATE", "late -|in? DATE:when", "the? later|latter part of DATE:when")
def late_in_period(now: Now, when: When) -> When | None:
    return when.then(lambda days: halves(days)[1], "range") if is_long(when) else None


@rule("DATE", "the? middle -|of? DATE:when")
def middle_of_period(now: Now, when: When) -> When | None:
    def middle(days: Days) -> Days:
        if when.grain == "month":
            return Days(days.first.replace(day=10), days.first.replace(day=20))
        if when.grain in MONTHS_IN and when.grain != "quarter":
            early, late = halves(days)
            return Days(halves(early)[1].first, halves(late)[0].last)
        margin = DAY * ((days.last - days.first).days // 4)
        return Days(days.first + margin, days.last - margin)

    return when.then(middle, "range") if is_long(when) else None


@rule("DATE", "the? beginning of DATE:when")
def start_of_period(now: Now, when: When) -> When | None:
    return when.then(lambda days: one(days.first), "day") if is_long(when) else None


@rule("DATE", "the? end of? DATE:when", "the last of DATE:when")
def end_of_period(now: Now, when: When) -> When | None:
    return when.then(lambda days: one(days.last), "day") if is_long(when) else None


@rule("DATE", "the? end of UNIT", "UNIT -? end")
def end_of_current_period(now: Now, unit: str) -> When | None:
    fits = unit in ("week", "month", "quarter", "year")
    return fixed(one(period(now.today, unit).last), "day") if fits else None


@rule("DATE", "the? beginning of UNIT")
def start_of_current_period(now: Now, unit: str) -> When | None:
    fits = unit in ("week", "month", "quarter", "year")
    return fixed(one(period(now.today, unit).first), "day") if fits else None


@rule("DATE", "eow")
def end_of_week(now: Now) -> When:
    return fixed(one(period(now.today, "workweek").last), "day")


@rule("DATE", "eom")
def end_of_month(now: Now) -> When | None:
    return end_of_current_period(now, "month")


@rule("DATE", "eoy")
def end_of_year(now: Now) -> When | None:
    return end_of_current_period(now, "year")


@rule("DATE", "later in? DATE:when", "the? rest|remainder of DATE:when", "the? remaining DATE:when")
def rest_of_period(now: Now, when: When) -> When | None:
    days = when.onward(now.today)
    if not days or when.grain == "range" or not days.first <= now.today <= days.last:
        return None
    return fixed(Days(now.today, days.last), "range")


@rule("DATE", "earlier in? DATE:when", "DATE:when to date", "DATE:when so far")
def period_so_far(now: Now, when: When) -> When | None:
    days = when.onward(now.today)
    if not days or not is_long(when) or not days.first <= now.today <= days.last:
        return None
    return fixed(Days(days.first, now.today), "range")


@rule("DATE", "UNIT -? to -? date", "ytd")
def period_to_date(now: Now, unit: str = "year") -> When:
    return fixed(Days(period(now.today, unit).first, now.today), "range")

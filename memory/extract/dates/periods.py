"""Runs of days, fixed or recurring, and the calendar arithmetic on them."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

DAY = timedelta(days=1)
SATURDAY = 5
SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600}
DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "workweek": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
# How many cycles may pass between occurrences: "Friday the 13th", "29 February".
REACH = {"week": 2, "month": 14, "year": 8}

# Phrases with these doubts are too weak for a longer phrase to be built on them.
WEAK = ("alone", "dashed", "fragment")


class Now(NamedTuple):
    """When and where a message was written."""

    moment: datetime
    today: date
    day_first: bool
    country: str


class Days(NamedTuple):
    first: date
    last: date


class When(NamedTuple):
    """What a phrase means, before tense picks among its occurrences."""

    # The occurrence in the week, month or year of the given day. A fixed date ignores the day.
    place: Callable[[date], Days | None]
    grain: str  # a unit, or "season" or "range"
    cycle: str = ""  # "week", "month" or "year" if it recurs
    clock: time | None = None
    daypart: int | None = None  # 12 if a loose hour is after noon, as with "tonight"
    ambiguous: bool = False
    doubt: str = ""  # names the check that the surrounding words must pass
    reason: str = ""

    def at(self, anchor: date) -> Days | None:
        try:
            return self.place(anchor)
        except (ValueError, OverflowError):  # no such day, or beyond the calendar
            return None

    def then(self, change: Callable[[Days], Days | None], grain: str) -> "When":
        """A date that is worked out from each occurrence of this one."""

        def place(anchor: date) -> Days | None:
            days = self.place(anchor)
            return days and change(days)

        # "Two days after the 2nd" can still go on "…dose".
        doubt = "tail" if self.doubt in ("ordinal", "tail") else ""
        return When(place, grain, self.cycle, self.clock, self.daypart, self.ambiguous, doubt)

    def before(self, day: date) -> Days | None:
        """The latest occurrence that is over by the day."""
        return next((days for days in self.walk(day, -1) if days.last < day), None)

    def onward(self, day: date) -> Days | None:
        """The occurrence that holds the day, or else the next one."""
        return next((days for days in self.walk(day, 1) if days.last >= day), None)

    def after(self, day: date) -> Days | None:
        """The first occurrence that starts after the day."""
        return next((days for days in self.walk(day, 1) if days.first > day), None)

    def walk(self, day: date, direction: int) -> Iterator[Days]:
        # One cycle's occurrence can spill into the next, as winter does, so start a step behind.
        for step in range(-1, REACH[self.cycle] + 1) if self.cycle else [0]:
            try:
                days = self.at(add(day, step * direction, self.cycle or "day"))
            except (ValueError, OverflowError):
                continue
            if days:
                yield days


def one(day: date) -> Days:
    return Days(day, day)


def fixed(days: Days | None, grain: str, doubt: str = "") -> When:
    if days is None or days.first > days.last:
        raise ValueError("no such days")
    return When(lambda _: days, grain, doubt=doubt)


def add(day: date, count: int, unit: str) -> date:
    if unit in DAYS_IN:
        return day + timedelta(days=count * DAYS_IN[unit])
    if unit in MONTHS_IN:
        return day + relativedelta(months=count * MONTHS_IN[unit])
    if unit != "workday":
        raise ValueError("shorter than a day")
    step = 1 if count > 0 else -1
    weeks, rest = divmod(abs(count) - 1, 5)
    day += timedelta(weeks=weeks * step)
    for _ in range(rest + 1):
        day += DAY * step
        while day.weekday() >= SATURDAY:
            day += DAY * step
    return day


def weekday_in(day: date, weekday: int) -> date:
    """That weekday of the day's week, which runs from Monday."""
    return day + timedelta(days=weekday - day.weekday())


def run_of(first: date, count: int, unit: str) -> Days:
    return Days(first, add(first, count, unit) - DAY)


def period(day: date, unit: str) -> Days:
    """The calendar week, month, quarter and so on that holds the day."""
    if unit in ("day", "workday"):
        return one(day)
    if unit == "weekend":
        return run_of(weekday_in(day, SATURDAY), 2, "day")
    if unit == "workweek":
        return run_of(weekday_in(day, 0), 5, "day")
    if unit in DAYS_IN:
        return run_of(weekday_in(day, 0), 1, unit)
    if unit not in MONTHS_IN:
        raise ValueError("shorter than a day")
    months = day.year * 12 + day.month - 1
    year, month = divmod(months - months % MONTHS_IN[unit], 12)
    return run_of(date(year, month + 1, 1), 1, unit)


def nth_weekday(days: Days, weekday: int, nth: int) -> date:
    """Counted from the first of the days or, if `nth` is negative, back from the last."""
    if nth > 0:
        return days.first + timedelta((weekday - days.first.weekday()) % 7 + 7 * (nth - 1))
    return days.last - timedelta((days.last.weekday() - weekday) % 7 + 7 * (-nth - 1))


def full_year(year: int, today: date) -> int:
    """Two digits name a year at most 30 years ahead."""
    latest = today.year + 30
    return year if year >= 100 else latest - (latest - year) % 100

"""Rules for a run of days between two dates."""

from datetime import date, datetime, time

from memory.extract.dates.absolute import day_and_month, day_of_month, numeric_date, year
from memory.extract.dates.amounts import Length, moved
from memory.extract.dates.chart import rule
from memory.extract.dates.periods import DAY, WEAK, Days, Now, When, fixed, one

CYCLES = ("week", "month", "year", "")  # from the least to the most settled
NOT_ENDS = ("the period", "this year", "later", "earlier", *WEAK)


@rule("DATE", "DATE:start {to} DATE:end", "between DATE:start and|{to} DATE:end")
@rule("DATE", "DATE:start up to|until DATE:end", "DATE:start through to DATE:end")
@rule("DATE", "DATE:start -|. -|. DATE:end", "DATE:start {to} and including DATE:end")
def date_range(now: Now, start: When, end: When) -> When | None:
    """The better settled end places the other: "28 December to 3 January 2027"."""
    if start.reason == "date range" or end.reason == "date range":
        return None
    if start.doubt in NOT_ENDS or end.doubt in NOT_ENDS:
        return None
    if (start.doubt == "year") != (end.doubt == "year") and (start.cycle or end.cycle):
        return None
    from_end = CYCLES.index(end.cycle) > CYCLES.index(start.cycle)
    if end.reason in ("named day", "this next or last period") and start.cycle == "week":
        from_end = True

    def join(days: Days) -> Days | None:
        first = start.before(days.last + DAY) if from_end else days
        last = days if from_end else end.onward(days.first)
        if first and first == last and end.cycle and not end.clock:  # "Friday to Friday"
            last = end.after(first.last)
        if not first or not last or first.first > last.first:
            return None
        return Days(first.first, last.last)

    when = (end if from_end else start).then(join, "range")
    if not when.cycle and not when.at(now.today):
        return None
    shared = start.doubt if start.doubt == end.doubt else ""
    doubt = {"year": "years", "fraction": "fraction"}.get(shared, "range")
    ambiguous = start.ambiguous or end.ambiguous
    return when._replace(clock=start.clock, ambiguous=ambiguous, doubt=doubt, reason="date range")


@rule("DATE", "DAY {to} DATE:end", "between DAY and DATE:end")
def days_before_month(now: Now, day: int, end: When) -> When | None:
    """ "3-12 September"."""
    start = day_of_month(now, day)
    fits = end.reason in ("day and month", "date within period", "abbreviated date", "day of month")
    return date_range(now, start, end) if start and fits and end.grain == "day" else None


@rule("DATE", "MONTH .? DAY:first {to} DAY:last", "between MONTH .? DAY:first and DAY:last")
@rule("DATE", "DAY:first .? {to} the? DAY:last of|.? MONTH")
def days_of_month(now: Now, month: int, first: int, last: int) -> When | None:
    if first >= last:
        return None
    return date_range(now, day_and_month(now, first, month), day_and_month(now, last, month))


@rule("DATE", "MONTH .? DAY:first and|/ DAY:last", "DAY:first and|/ DAY:last of? MONTH")
def two_days_running(now: Now, month: int, first: int, last: int) -> When | None:
    return days_of_month(now, month, first, last) if last == first + 1 else None


@rule("DATE", "DAY:first {to} DAY:last of|in? DATE:month")
@rule("DATE", "between DAY:first and DAY:last of|in? DATE:month")
def days_of_period(now: Now, first: int, last: int, month: When) -> When | None:
    """ "4-23 next month"."""

    def pick(days: Days) -> Days:
        return Days(days.first.replace(day=first), days.first.replace(day=last))

    return (
        month.then(pick, "range")
        if first < last and month.reason == "this next or last period" and month.grain == "month"
        else None
    )


@rule("DATE", "TRIPLE:start / TRIPLE:end")
def iso_interval(now: Now, start: str, end: str) -> When | None:
    first, last = numeric_date(now, start), numeric_date(now, end)
    return first and last and date_range(now, first, last)


@rule("DATE", "YEAR:first -|/ TWO_DIGITS:last")
def run_of_years(now: Now, first: int, last: int) -> When | None:
    last += first // 100 * 100
    fits = first < last and last % 100 > 12
    return date_range(now, year(now, first), year(now, last)) if fits else None


@rule("DATE", "now {to} DATE:end", "between now and DATE:end")
def from_now(now: Now, end: When) -> When | None:
    return date_range(now, fixed(one(now.today), "day"), end)


@rule("DATE", "DATE:start {to} the? now|date|present", "between DATE:start and now")
def up_to_now(now: Now, start: When) -> When | None:
    days = start.before(now.today + DAY) or start.onward(now.today)
    if start.cycle and (current := start.onward(now.today)) and current.first <= now.today:
        days = current
    return days and fixed(Days(days.first, now.today), "range")


@rule("DATE", "LENGTH ,? starting|beginning|commencing on|from? DATE:start")
@rule(
    "DATE",
    "for LENGTH ,? {starting} on|from? DATE:start",
    "{starting} on|from? DATE:start for LENGTH",
)
def length_from_date(now: Now, length: Length, start: When) -> When | None:
    def last_day(first: date) -> date:
        return moved(datetime.combine(first, time()), length, 1).date() - DAY

    if start.grain != "day" or start.cycle == "week" or last_day(now.today) < now.today:
        return None
    return start.then(lambda days: Days(days.first, last_day(days.first)), "range")

"""Rules for the parts of a date: numbers, lengths of time and clock times."""

from datetime import datetime, time, timedelta
from typing import NamedTuple

from memory.extract.dates.chart import rule
from memory.extract.dates.periods import (
    DAYS_IN,
    MONTHS_IN,
    SECONDS_IN,
    WEAK,
    Now,
    When,
    add,
    full_year,
)

Length = tuple[tuple[float, str], ...]  # "2 weeks and a day" is ((2, "week"), (1, "day"))
# A clock time makes "sat" a day, but says nothing for these.
KEPT_DOUBTS = ("offset", "narrative", "this", *WEAK)


class Clock(NamedTuple):
    time: time
    loose: bool = False  # morning or afternoon isn't said
    bare: bool = False  # a mere number, which might count something


@rule("NUMBER", "SPELLED:number")
@rule("SPELLED", "TENS:number")
@rule("COUNT", "NUMBER", "a? FEW:number of?")
def same_number(now: Now, number: int) -> int:
    return number


@rule("SPELLED", "TENS -? SPELLED:units")
@rule("ORD", "TENS -? ORD:units")
def compound_number(now: Now, tens: int, units: int) -> int | None:
    return tens + units if 0 < units < 10 else None


@rule("NUMBER", "SPELLED:count hundred", "SPELLED:count hundred and? SPELLED:rest", "a hundred")
def hundreds(now: Now, count: int = 1, rest: int = 0) -> int:
    return count * 100 + rest


@rule("YEAR", "two thousand", "two thousand and? SPELLED:rest")
@rule("YEAR", "SPELLED:century -? SPELLED:rest", "SPELLED:century oh|o SPELLED:units")
@rule("YEAR", "SPELLED:century hundred and? SPELLED:rest")
def spelled_year(now: Now, century: int = 20, rest: int = 0, units: int = 0) -> int | None:
    return century * 100 + rest + units if 13 <= century <= 20 else None


@rule("YEAR", "SHORT_YEAR")
def short_year(now: Now, short_year: int) -> int:
    return full_year(short_year, now.today)


@rule("DAY", "NUMBER", "the? ORD:number")
def day_number(now: Now, number: int) -> int | None:
    return number if 1 <= number <= 31 else None


@rule("NTH", "ORD:nth", "last|final")
def nth(now: Now, nth: int = -1) -> int | None:
    return nth or None


@rule("NTH", "ORD:nth -? to? -? last", "penultimate")
def nth_from_last(now: Now, nth: int = 2) -> int | None:
    return -nth or None


@rule("UNIT", "business day|days")
def workday(now: Now) -> str:
    return "workday"


@rule("UNIT", "business week")
def workweek(now: Now) -> str:
    return "workweek"


@rule("UNIT", "week - end")
def weekend(now: Now) -> str:
    return "weekend"


@rule("UNIT", "calendar|fiscal|financial UNIT")
def qualified_unit(now: Now, unit: str) -> str:
    return unit


@rule("SPAN", "COUNT more|full|whole? UNIT", "a|an|another UNIT")
def counted_units(now: Now, unit: str, count: int = 1) -> Length:
    return ((count, unit),)


@rule("SPAN", "DECIMAL UNIT")
def decimal_units(now: Now, decimal: str, unit: str) -> Length:
    return ((float(decimal), unit),)


@rule("SPAN", "half a|an? UNIT", "a half UNIT", "COUNT and a half UNIT")
def half_units(now: Now, unit: str, count: int = 0) -> Length:
    return ((count + 0.5, unit),)


@rule("SPAN", "a? quarter of? an hour")
def quarter_hour(now: Now) -> Length:
    return ((15, "minute"),)


@rule("SPAN", "SPAN and a half")
def and_a_half(now: Now, span: Length) -> Length:
    return ((span[0][0] + 0.5, span[0][1]),)


@rule("LENGTH", "SPAN", "SPAN ,? and? LENGTH")
def length(now: Now, span: Length, length: Length = ()) -> Length | None:
    # Units go from large to small, so "in 2 days, 3 weeks after that" isn't one length.
    return span + length if not length or seconds(span[0][1]) > seconds(length[0][1]) else None


def seconds(unit: str) -> int:
    return SECONDS_IN.get(unit) or 86400 * (DAYS_IN.get(unit) or 30 * MONTHS_IN.get(unit, 0) or 1)


def moved(moment: datetime, length: Length, direction: int) -> datetime:
    for count, unit in length:
        if unit in SECONDS_IN:
            moment += timedelta(seconds=direction * count * SECONDS_IN[unit])
            continue
        if count % 1 and unit in MONTHS_IN:
            count, unit = count * MONTHS_IN[unit], "month"
        day = add(moment.date(), direction * int(count), unit)
        day += direction * timedelta(days=int(count % 1 * seconds(unit) / 86400))
        moment = datetime.combine(day, moment.time())
    return moment


@rule("HOUR", "NUMBER:hour oclock", "SPELLED:hour oh? SPELLED:minute")
def hour_and_minute(now: Now, hour: int, minute: int = 0) -> time | None:
    return time(hour, minute) if 1 <= hour <= 12 else None


@rule("MINUTES", "NUMBER:minutes minute|minutes|min|mins?", "a? quarter")
def minutes(now: Now, minutes: int = 15) -> int | None:
    return minutes if 0 < minutes < 60 else None


@rule("HOUR", "MINUTES past NUMBER:hour", "half past? NUMBER:hour")
def past_the_hour(now: Now, hour: int, minutes: int = 30) -> time | None:
    return time(hour, minutes) if 1 <= hour <= 12 else None


@rule("HOUR", "a? quarter to NUMBER:hour", "NUMBER:minutes minutes to NUMBER:hour")
def to_the_hour(now: Now, hour: int, minutes: int = 15) -> time | None:
    return time(hour - 1 or 12, 60 - minutes) if 1 <= hour <= 12 else None


@rule("BARE", "NUMBER:hour")
def bare_hour(now: Now, hour: int) -> time | None:
    return time(hour) if 0 < hour < 24 else None


@rule("BARE", "DECIMAL:digits", "DIGITS")
def bare_hour_and_minute(now: Now, digits: str) -> time | None:
    if len(digits) < 3 or "." in digits[-2:]:
        return None
    return time(int(digits[:-2].rstrip(".")), int(digits[-2:]))


@rule("MERIDIEM", "in the DAYPART:hours", "at DAYPART:hours", "a m")
@rule("LETTER", "a")
def meridiem(now: Now, hours: int = 0) -> int:
    return hours


@rule("MERIDIEM", "p m")
@rule("LETTER", "p")
def after_noon(now: Now) -> int:
    return 12


@rule("EXACT", "HOUR MERIDIEM", "BARE:hour MERIDIEM", "EXACT:hour MERIDIEM")
@rule("EXACT", "HOUR LETTER:meridiem")
def twelve_hour_time(now: Now, hour: time, meridiem: int) -> time:
    return hour if hour.hour > 12 else hour.replace(hour=hour.hour % 12 + meridiem)


@rule("EXACT", "NAMED_HOUR:hour", "NUMBER NAMED_HOUR:hour", "NUMBER:hour h TWO_DIGITS:minute")
def named_hour(now: Now, hour: int, minute: int = 0, number: int = 12) -> time | None:
    return time(hour, minute) if number == 12 else None


@rule("OFFSET", "+|- DIGITS", "+ EXACT:hours", "+ HOUR:hours")
def zone_offset(now: Now, digits: str = "0000", hours: time | None = None) -> bool | None:
    return (len(digits) == 4 and int(digits) <= 1400 and digits[2:] in ("00", "30", "45")) or None


@rule("TIME", "EXACT", "EXACT ZONE", "EXACT ZONE? OFFSET", "EXACT ZONE +|- NUMBER")
def exact_time(now: Now, exact: time, **zone: object) -> Clock:
    return Clock(exact)


@rule("TIME", "HOUR ZONE?")
def loose_time(now: Now, hour: time, zone: str = "") -> Clock:
    return Clock(hour, loose=True)


@rule("TIME", "HOUR:start {to} EXACT:end", "BARE:start {to} EXACT:end", "EXACT {to} EXACT:end")
@rule("TIME", "between BARE:start and EXACT:end", "between EXACT and EXACT:end")
def time_range(
    now: Now, end: time, start: time | None = None, exact: time | None = None
) -> Clock | None:
    """A range of hours keeps its start, which takes "pm" from its end where that fits."""
    if start and start.hour + 12 <= end.hour:
        start = start.replace(hour=start.hour + 12)
    begins = exact or start
    return Clock(begins) if begins else None


@rule("AT_TIME", "{at} around? TIME:clock", "TIME:clock")
def at_time(now: Now, clock: Clock) -> Clock:
    return clock


@rule("AT_TIME", "at|around around? BARE ish?")
def at_bare_hour(now: Now, bare: time) -> Clock:
    return Clock(bare, loose=1 <= bare.hour <= 12, bare=True)


@rule("AT_TIME", "at BARE LETTER")
def at_lettered_hour(now: Now, bare: time, letter: int) -> Clock:
    return Clock(twelve_hour_time(now, bare, letter), bare=True)


def with_clock(when: When, clock: Clock) -> When | None:
    if when.grain != "day" or when.clock:
        return None
    at = clock.time
    if clock.loose and when.daypart is not None and at.hour != 12:
        at = at.replace(hour=at.hour + when.daypart)
    elif clock.loose and at.hour < 7:  # people rarely make plans for the small hours
        at = at.replace(hour=at.hour + 12)
    doubt = when.doubt if when.doubt in KEPT_DOUBTS else "count" * clock.bare
    return when._replace(clock=at, doubt=doubt)


@rule("DATE", "DATE:when ,|-|t|:? AT_TIME:clock", "TIME:clock ,? on|of? DATE:when")
def day_and_time(now: Now, when: When, clock: Clock) -> When | None:
    return with_clock(when, clock)


@rule("DATE", "DATE:when DAYPART", "DATE:when ,? in the DAYPART", "DATE:when at|late|early DAYPART")
@rule("DATE", "the DAYPART of DATE:when", "DATE:when MERIDIEM:daypart")
def part_of_day(now: Now, when: When, daypart: int) -> When | None:
    if (
        when.grain != "day"
        or when.daypart is not None
        or when.doubt in ("ordinal", "number", *WEAK)
    ):
        return None
    at = when.clock and twelve_hour_time(now, when.clock, daypart)
    return when._replace(
        daypart=daypart, clock=at, doubt=when.doubt if when.doubt in KEPT_DOUBTS else ""
    )

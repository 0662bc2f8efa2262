"""Rules for holidays, built from lang/en/holidays.toml."""

import warnings
from datetime import date
from functools import lru_cache, partial
from typing import Any

from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter

from memory.extract.dates.chart import add_rule
from memory.extract.dates.periods import Days, Now, When, add, nth_weekday, period, run_of
from memory.lang import wordlists


def holiday(entry: dict[str, Any], now: Now) -> When:
    entry = entry.get(now.country, entry)
    length = entry.get("days", 1)

    def place(anchor: date) -> Days | None:
        day = day_in_year(entry, anchor.year)
        return run_of(add(day, entry.get("plus", 0), "day"), length, "day") if day else None

    return When(place, "day" if length == 1 else "feast", "year", doubt=entry.get("doubt", ""))


def day_in_year(entry: dict[str, Any], year: int) -> date | None:
    if "on" in entry:
        return date(year, *entry["on"])
    if "nth" in entry:
        month, weekday, nth = entry["nth"]
        return nth_weekday(period(date(year, month, 1), "month"), weekday, nth)
    if "easter" in entry:
        sunday = easter(year, EASTER_ORTHODOX if "orthodox" in entry else EASTER_WESTERN)
        return add(sunday, entry["easter"], "day")
    country, name = entry["listed"]
    return listed_days(country, year).get(name)


@lru_cache(maxsize=256)
def listed_days(country: str, year: int) -> dict[str, date]:
    """The first day of each of a country's holidays, by name."""
    import holidays

    categories = holidays.country_holidays(country).supported_categories
    with warnings.catch_warnings(action="ignore"):  # some warn of years that they have no table for
        listed = holidays.country_holidays(
            country, years=year, observed=False, language="en_US", categories=categories
        )
    return {
        name.removesuffix(" (estimated)"): day
        for day in sorted(listed, reverse=True)
        for name in listed.get_list(day)
    }


for names, definition in wordlists.load("holidays").items():
    for pattern in names.split(";"):
        add_rule("DATE", pattern, partial(holiday, definition), "holiday")

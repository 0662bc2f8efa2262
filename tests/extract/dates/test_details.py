import subprocess
import sys
from datetime import date, datetime, time, timedelta, timezone

import pytest

from memory.extract.dates.feasts import day_in_year
from memory.lang import wordlists
from tests.extract.dates.reading import dates_in, written


@pytest.mark.parametrize(
    ("text", "clock"),
    [
        ("Dentist tomorrow at 3:40.", time(15, 40)),
        ("Dentist tomorrow at 9.", time(9)),
        ("Dinner tonight at 8.", time(20)),
        ("We leave on Friday morning at half past five.", time(5, 30)),
        ("It starts at 12am on 4 May.", time(0)),
        ("The call is Monday 2-4pm.", time(14)),
        ("Logged 2026-04-07T14:03:09Z.", time(14, 3, 9)),
        ("See you on Friday.", None),
    ],
)
def test_a_clock_time_is_kept(text, clock):
    assert [found.time for found in dates_in(text)] == [clock]


@pytest.mark.parametrize(
    ("digits", "day_first", "day", "ambiguous"),
    [
        ("03/04/2026", False, "2026-03-04", True),
        ("03/04/2026", True, "2026-04-03", True),
        ("25/04/2026", False, "2026-04-25", False),
        ("04/25/2026", True, "2026-04-25", False),
        ("04/04/2026", True, "2026-04-04", False),
        ("2026-03-04", True, "2026-03-04", False),
        ("03.04.2026", False, "2026-04-03", True),
        ("5/6", True, "2026-06-05", True),
    ],
)
def test_day_and_month_order(digits, day_first, day, ambiguous):
    (found,) = dates_in(f"It is due on {digits}.", day_first=day_first)
    assert (written(found), found.ambiguous) == (day, ambiguous)


@pytest.mark.parametrize(
    ("text", "day", "yearly"),
    [
        ("Odile's birthday is 9 March.", "2027-03-09", True),
        ("Odile's birthday is 29 February.", "2028-02-29", True),
        ("Odile was born on 9 March 1990.", "1990-03-09", False),
        ("Her birthday party is on 20 March.", "2026-03-20", False),
    ],
)
def test_a_birthday_without_a_year_recurs(text, day, yearly):
    assert [(written(found), found.yearly) for found in dates_in(text)] == [(day, yearly)]


@pytest.mark.parametrize(
    ("text", "country", "days"),
    [
        ("Mother's Day", "US", "2026-05-10"),
        ("Mother's Day", "uk", "2026-03-15"),
        ("Thanksgiving", "CA", "2026-10-12"),
        ("next summer", "AU", "2026-12-01..2027-02-28"),
    ],
)
def test_the_country_places_holidays_and_seasons(text, country, days):
    assert list(map(written, dates_in(text, country=country))) == [days]


def test_the_holidays_package_still_has_each_name():
    table = wordlists.load("holidays")
    listed = {names: entry for names, entry in table.items() if "listed" in entry}
    assert listed
    assert [names for names, entry in listed.items() if not day_in_year(entry, 2025)] == []


def test_a_similar_holiday_name_is_not_taken():
    # That year the list has "Eid al-Fitr Holiday" on the day before.
    assert list(map(written, dates_in("Eid al-Fitr 2023"))) == ["2023-04-21"]


def test_a_correction_does_not_look_back():
    assert list(map(written, dates_in("Sorry, I meant Monday."))) == ["2026-03-16"]


def test_days_count_from_the_messages_own_zone():
    at = datetime(2026, 3, 12, 23, 30, tzinfo=timezone(timedelta(hours=-8)))
    assert dates_in("I saw her yesterday.", at)[0].first == date(2026, 3, 11)


@pytest.mark.parametrize("text", ["It is due on 29 February this year.", "Due 13/13/2026."])
def test_a_day_that_does_not_exist_is_no_date(text):
    assert dates_in(text) == []


def test_the_reason_names_the_neighbour_and_none_of_the_words():
    out, back = dates_in("We fly on 2 August and come back on the 16th.")
    assert out.reason.endswith("the one to come")
    assert back.reason == "day of month, placed by the date before it"


def test_importing_loads_neither_holidays_nor_spacy():
    code = (
        "import sys, memory.extract.dates; print(sorted({'holidays', 'spacy'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"

from datetime import date, timedelta

import pytest

from tests.ledger.telling import START, told

APRIL = date(2026, 4, 1), date(2026, 4, 30)


def days(story, first=APRIL[0], last=APRIL[1]):
    with told(story) as memory:
        return [fact.days[0].day for fact in memory.timeline(first, last)]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("The audit has been pushed to 9 April.", [9]),
        ("The audit moved from 2 April to 9 April.", [9]),
        ("The audit moved to 9 April. / Sorry, I meant 10 April.", [10]),
        ("The audit isn't on 2 April after all, it's on 9 April.", [9]),
        ("The audit is cancelled.", []),
        ("The audit has been postponed.", []),
        ("The party has been moved to 9 April.", [2, 9]),
        ("The audit might move to 9 April.", [2]),
    ],
)
def test_the_timeline_follows_a_rescheduled_date(later, expected):
    assert days(f"The audit is on 2 April. / {later}") == expected


def test_a_bare_correction_says_what_it_is_about():
    with told("The audit is on 2 April. / Sorry, I meant 9 April.") as memory:
        assert [x.text for x in memory.timeline()] == ["Sorry, I meant 9 April. (about: audit)"]


def test_forgetting_the_change_brings_the_old_date_back():
    with told("The audit is on 2 April.") as memory:
        later = memory.add("The audit moved to 9 April.", at=START + timedelta(days=1))
        memory.forget_message(later)
        assert [fact.days[0].day for fact in memory.timeline()] == [2]


def test_each_date_of_a_statement_is_on_it():
    story = "linda has surgery on april 15, marcus is flying out the 14th back on the 18th"
    assert days(story) == [14, 15, 18]


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("Theo has swimming every Saturday at 9.", [4, 11, 18, 25]),
        ("I go to choir on Tuesdays and Thursdays.", [2, 7, 9, 14, 16, 21, 23, 28, 30]),
        ("The bins go out Mondays.", [6, 13, 20, 27]),
        ("We have a quiz on Monday nights.", [6, 13, 20, 27]),
        ("Rent is due on the 1st of every month.", [1]),
        ("Book club is the last Friday of each month.", [24]),
        ("The fair is held every year on 12 April.", [12]),
        ("Choir is every Tuesday until 15 April.", [7, 14]),
        ("Choir is every Tuesday starting 20 April.", [21, 28]),
        ("Choir is every other Tuesday starting 31 March.", [14, 28]),
        ("Choir is every other Tuesday.", []),
        ("We used to swim every Saturday.", []),
        ("I don't swim on Saturdays.", []),
        ("I sometimes swim on Saturdays.", []),
        ("I hate Mondays.", []),
    ],
)
def test_what_recurs_is_on_each_of_its_days(story, expected):
    assert days(story) == expected


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("Theo quit swimming.", []),
        ("Swimming moved to Sundays.", [5, 12, 19, 26]),
        ("Swimming moves to Sundays from 15 April.", [4, 11, 19, 26]),
        ("No swimming on 11 April.", [4, 18, 25]),
        ("Swimming is cancelled on 11 April.", [4, 18, 25]),
        ("Swimming moved to 12 April.", [4, 12, 18, 25]),
    ],
)
def test_a_series_follows_its_changes(later, expected):
    assert days(f"Theo has swimming every Saturday at 9. / {later}") == expected


def test_a_series_starts_when_it_is_told_and_an_open_range_holds_its_next_day():
    story = "Theo has swimming every Saturday at 9."
    assert days(story, date(2026, 3, 1), date(2026, 3, 21)) == [14, 21]
    assert days(story, None, None) == [14]
    assert days(story, date(2030, 1, 1), None) == [5]


def test_a_birthday_comes_every_year():
    with told("Theo's birthday is 3 June.") as memory:
        found = memory.timeline(date(2028, 1, 1), date(2030, 12, 31))
        assert [fact.days[0] for fact in found] == [date(year, 6, 3) for year in (2028, 2029, 2030)]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("9 March 2019", ["03-09"]),
        ("Feb 29", ["02-28"]),
        ("2019-03-09", ["03-09"]),
        ("3/4", []),
        ("in May", []),
        ("soon", []),
    ],
)
def test_a_birthday_in_the_ledger_is_on_it_if_it_names_a_day(value, expected):
    with told("Isla rang.") as memory:
        memory.state(memory.find("Isla")[0].id, "birthday", value)
        found = memory.timeline(date(2029, 1, 1), date(2029, 12, 31))
        assert [(x.text, f"{x.days[0]:%m-%d}") for x in found] == [
            (f"Isla's birthday ({value})", day) for day in expected
        ]


def test_a_birthday_that_the_user_puts_right_moves():
    with told("Theo's birthday is 3 June.") as memory:
        memory.state(memory.find("Theo")[0].id, "birthday", "5 June")
        found = memory.timeline(date(2028, 1, 1), date(2028, 12, 31))
        assert [fact.days[0].day for fact in found] == [5]


def test_a_date_in_code_stays_off_and_one_in_another_voice_says_so():
    with told("```\nstart = 2026-04-07\n``` / > The fair is on 12 April.") as memory:
        [fact] = memory.timeline()
        assert fact.text.endswith("The fair is on 12 April. (somebody else's words)")

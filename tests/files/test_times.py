from datetime import UTC, date, datetime

import pytest

from memory import InputError

WALL_CLOCK = datetime(2026, 3, 25, 14, 30)
INSTANT = WALL_CLOCK.replace(tzinfo=UTC)


def table(*times):
    return "at,text\n" + "".join(f'"{at}",Hi\n' for at in times)


@pytest.mark.parametrize(
    ("written", "at"),
    [
        ("2026-03-25 14:30", WALL_CLOCK),
        ("25.03.2026 14:30", WALL_CLOCK),
        ("3/25/26 2:30 PM", WALL_CLOCK),
        ("March 25, 2026 at 2:30pm", WALL_CLOCK),
        ("20260325143000", WALL_CLOCK),
        ("46106.604166667", WALL_CLOCK),
        ("2026-03-25T15:30+01:00", INSTANT),
        ("Wed Mar 25 2026 15:30:00 GMT+0100 (Central European Time)", INSTANT),
        ("25 Mar 2026 10:30 EDT", INSTANT),
        ("1774449000", INSTANT),
        ("1774449000000", INSTANT),
        ("NULL", None),
    ],
)
def test_a_time_in_any_usual_form(read, written, at):
    assert read("a.csv", table(written))[0].at == at


def test_a_date_and_a_time_in_two_columns(read):
    assert read("a.csv", "Date,Time,Text\n2026-03-25,14:30,Hi")[0].at == WALL_CLOCK


def test_the_order_of_day_and_month_is_shown_or_given_and_never_guessed(read):
    assert read("a.csv", table("01/02/2026", "25/02/2026"))[0].at.date() == date(2026, 2, 1)
    assert read("a.csv", table("01/02/2026"), day_first=False)[0].at.date() == date(2026, 1, 2)
    with pytest.raises(InputError, match=r"line 2: .*--day-first"):
        read("a.csv", table("01/02/2026"))
    with pytest.raises(InputError, match=r"line 3: .* another order"):
        read("a.csv", table("25/02/2026", "02/25/2026"))
    with pytest.raises(InputError, match=r"line 2: .* with the month first"):
        read("a.csv", table("25/02/2026"), day_first=False)


@pytest.mark.parametrize(
    "written", ["soon", "14:30", "March 25", "2026-02-30", "7", "1 May 26 IST"]
)
def test_what_is_not_a_whole_date_is_refused(read, written):
    with pytest.raises(InputError, match=r"line 2: .* is not a date"):
        read("a.csv", table(written))

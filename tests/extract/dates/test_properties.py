from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from memory.extract.dates.chart import RULES
from memory.extract.dates.lexer import lexicon
from tests.extract.dates.reading import dates_in

NUMBERS = "0 1 00 12 13 31 99 366 2026 9999 0th 3rd 99th 0/0 3/4 1.5 24:00 '99 90s 00000000 ٣ ²"
WORDS = sorted({*lexicon(), *(word for word in RULES if not word.isupper())})
PIECES = st.sampled_from(WORDS) | st.sampled_from([*NUMBERS.split(), "of", "to", "ago", ",", "-"])
DATE_LIKE = st.builds(str.join, st.sampled_from([" ", " ", ""]), st.lists(PIECES, max_size=12))
MOMENTS = st.datetimes(timezones=st.none() | st.just(UTC)) | st.sampled_from(
    [datetime.min, datetime.max]
)
BUSY = (
    "Last winter, next Friday or the 3rd to Easter; out 2 May, back on the 1st, two days later. "
    "Diwali, in 3 years, 9 decades ago, Q4, week 53, Tue 13, the weekend, 1/2/03, the 90s."
)


def check(text, at):
    found = dates_in(text, at)
    for one in found:
        assert 0 <= one.start < one.end <= len(text)
        assert text[one.start : one.end] == text[one.start : one.end].strip()
        assert one.first <= one.last
    assert all(left.end <= right.start for left, right in pairwise(found))


@given(st.lists(st.text(max_size=20) | DATE_LIKE, max_size=4).map(" ".join))
@example("")
@example("İİİ ß ﬃ 5 May\0 𝟙𝟚/𝟘𝟛/𝟚𝟘𝟚𝟞 ſat ２０２６-０３-１２")
@example("9" * 5000)
def test_any_text_gives_valid_offsets(text):
    check(text, datetime(2026, 3, 12))


@settings(max_examples=200)
@given(DATE_LIKE, MOMENTS)
@example(BUSY, datetime.min)
@example(BUSY, datetime.max)
def test_any_date_words_at_any_moment_give_valid_dates(text, at):
    check(text, at)


@given(st.dates(date(1000, 1, 1), date(2199, 12, 31)))
def test_a_written_date_reads_back(day):
    for text in (day.isoformat(), f"{day.day} {day:%B %Y}", f"{day:%a, %b %d, %Y}"):
        assert [(one.first, one.last) for one in dates_in(text)] == [(day, day)]


@given(st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1)))
def test_tense_puts_a_weekday_within_a_week_on_its_own_side(at):
    past, coming = dates_in("I saw her on Tuesday. I will see her on Tuesday.", at)
    week = timedelta(weeks=1)
    assert past.first.weekday() == coming.first.weekday() == 1
    assert at.date() - week <= past.first < at.date() < coming.first <= at.date() + week

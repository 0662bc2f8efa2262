from datetime import date, datetime

from tests.extract.dates.reading import THURSDAY


def days_in(memory, id):
    return [mention.days for mention in memory.mentions(id) if mention.kind == "date"]


def test_a_date_counts_from_when_it_was_written_also_after_a_rebuild(memory):
    id = memory.add("I saw Odile yesterday.", at=datetime(2024, 5, 15, 9))
    assert days_in(memory, id) == [(date(2024, 5, 14), date(2024, 5, 14))]
    memory.rebuild()
    assert days_in(memory, id) == [(date(2024, 5, 14), date(2024, 5, 14))]


def test_ordinary_words_do_not_become_dates(memory):
    id = memory.add("We sat with April and may meet her again in June.", at=THURSDAY)
    assert days_in(memory, id) == [(date(2026, 6, 1), date(2026, 6, 30))]
    assert memory.snapshot()["people"] == ["April"]


def test_a_quarter_is_a_date_unless_it_labels_something(memory):
    assert days_in(memory, memory.add("We met to go over the Q3 figures.", at=THURSDAY)) == []
    id = memory.add("We will launch in Q3.", at=THURSDAY)
    assert days_in(memory, id) == [(date(2026, 7, 1), date(2026, 9, 30))]

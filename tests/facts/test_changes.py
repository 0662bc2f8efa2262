from datetime import date, timedelta

import pytest

from memory import EntityMemory
from tests.facts.cast import Cast, ask, links, told
from tests.support import THURSDAY, only, say


def test_a_new_employer_is_current_and_the_old_one_former(db):
    with EntityMemory(db, user="ana") as memory:
        first = memory.add("Noor works at Halvex.", at=THURSDAY)
        later = THURSDAY + timedelta(days=30)
        second = memory.add("Noor has left Halvex for Quillon.", at=later)
        noor = only(memory, "Noor").id
        assert [fact.message_id for fact in memory.facts(noor)] == [second]
        old, new = memory.facts(noor, history=True)
        assert (old.message_id, old.current, new.current) == (first, False, True)
        assert old.until.date() == later.date()
        assert memory.ask("Where does Noor work?", at=later).text == "Noor works at Quillon."
        assert memory.ask("Where did Noor work before?", at=later).text == "Noor worked at Halvex."


@pytest.mark.parametrize(
    ("story", "former", "current"),
    [
        ("Noor lives in Ghent. / Noor moved to Tartu.", "Noor home Ghent", "Noor home Tartu"),
        ("Noor lives in Ghent. / Noor lives in Tartu.", "Noor home Ghent", "Noor home Tartu"),
        ("I work at Halvex. / I'm at Quillon now.", "I employer Halvex", "I employer Quillon"),
        ("My boss is Tariq. / My new boss is Odile.", "I boss Tariq", "I boss Odile"),
        ("My vet is Tariq. / Odile has replaced Tariq.", "I vet Tariq", "I vet Odile"),
        ("My boss is Tariq. / Tariq left and Odile took over.", "I boss Tariq", "I boss Odile"),
        ("My boss is Tariq. / Odile manages me now.", "I boss Tariq", "I boss Odile"),
        ("My boss is Tariq. / Sorry, I meant Oskar.", "I boss Tariq", "I boss Oskar"),
        ("I live in Ghent. / I live in Porto, not Ghent.", "I home Ghent", "I home Porto"),
    ],
)
def test_a_new_value_retires_the_old(story, former, current):
    with told(story) as memory:
        assert links(memory) == {current}
        assert links(memory, current=False) == {former}


@pytest.mark.parametrize(
    "story",
    [
        "My sister is Liesel. / My other sister is Odile.",
        "I work at Halvex. / I also volunteer at Quillon.",
        "Noor lives in Ghent. / Noor lives in Belgium.",
        "Noor lives in Ghent. / Oskar moved to Tartu.",
        "My piano teacher is Odile. / My new maths teacher is Tariq.",
        "My partner is Oskar. / My running partner is Liesel.",
        "Noor works at Halvex. / Noor works at Quillon.",
    ],
)
def test_what_adds_up_or_is_unsure_retires_nothing(story):
    with told(story) as memory:
        assert len(links(memory)) == 2
        assert links(memory, current=False) == set()


@pytest.mark.parametrize(
    "later",
    ["Noor might move to Tartu.", "I heard Noor moved to Tartu.", "Has Noor moved to Tartu?"],
)
def test_what_is_not_asserted_retires_nothing(later):
    with told(f"Noor lives in Ghent. / {later}") as memory:
        assert links(memory) == {"Noor home Ghent"}


def test_an_end_leaves_no_current_value():
    with told("Noor works at Halvex. / Noor no longer works at Halvex.") as memory:
        assert (links(memory), links(memory, False)) == (set(), {"Noor employer Halvex"})


def test_a_boss_stays_behind_with_the_job():
    with told("I work at Halvex. / My boss is Tariq. / I've joined Quillon.") as memory:
        assert links(memory) == {"I employer Quillon"}


def test_an_old_chat_imported_later_retires_nothing_newer():
    with EntityMemory(":memory:", user="ana", extractor=Cast()) as memory:
        say(memory, "Noor moved to Tartu.")
        memory.add("Noor moved to Ghent.", at=THURSDAY - timedelta(days=400))
        assert links(memory) == {"Noor home Tartu"}


def test_forgetting_the_change_brings_the_old_value_back():
    with told("Noor lives in Ghent.") as memory:
        memory.forget_message(memory.add("Noor moved to Tartu.", at=THURSDAY + timedelta(days=1)))
        assert links(memory) == {"Noor home Ghent"}


def test_a_change_is_found_among_many_others():
    noise = " / ".join(f"The budget went up to £{100 + number}." for number in range(35))
    with told(f"The audit is on 2 April. / {noise} / The audit moved to 9 April.") as memory:
        assert days(memory) == ["2026-04-09"]


def test_a_long_text_with_many_changes_ends_on_the_last():
    text = " ".join(f"The budget went up to £{100 + number}." for number in range(120))
    assert "£219" in ask(text, "What is the budget?").text


def days(memory):
    return [str(fact.days[0]) for fact in memory.timeline(date(2026, 4, 1), date(2026, 4, 30))]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("The audit has been pushed to 9 April.", ["2026-04-09"]),
        ("It's been moved to 9 April.", ["2026-04-09"]),
        ("Sorry, I meant 9 April.", ["2026-04-09"]),
        ("The audit moved to 9 April. / Sorry, I meant 10 April.", ["2026-04-10"]),
        ("The audit isn't on 2 April after all, it's on 9 April.", ["2026-04-09"]),
        ("The audit is cancelled.", []),
        ("The audit has been postponed.", []),
        ("The party has been moved to 9 April.", ["2026-04-02", "2026-04-09"]),
        ("The audit might move to 9 April.", ["2026-04-02"]),
        ("The minutes should be ready on 9 April.", ["2026-04-02", "2026-04-09"]),
    ],
)
def test_the_timeline_follows_a_rescheduled_date(later, expected):
    with told(f"The audit is on 2 April. / {later}") as memory:
        assert days(memory) == expected

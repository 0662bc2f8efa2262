from datetime import UTC, datetime, timedelta

import pytest

from tests.labelled import talking
from tests.ledger.telling import START, statements_of, told


def fate(story, **options):
    """The words of the first statement that are former, and the statements offered with it."""
    with told(story) as memory, statements_of(memory, **options) as (statements, [first, *_]):
        former = [first.words(ref) if ref else "all" for ref in statements.changes(first)]
        return former, [later.text for later in statements.later(first)]


@pytest.mark.parametrize(
    ("story", "former"),
    [
        ("The audit is on 2 April. / The audit has been pushed to 9 April.", "2 April"),
        ("The audit is on 2 April. / It's been moved to 9 April.", "2 April"),
        ("The audit is on 2 April. / Sorry, I meant 9 April.", "2 April"),
        ("The audit is on 2 April. / The audit isn't on 2 April after all.", "2 April"),
        ("The audit is on 2 April. / The audit is cancelled.", "all"),
        ("The audit is on 2 April. / We cancelled the audit yesterday.", "all"),
        ("The audit is in Ghent. / They moved the audit to Porto.", "Ghent"),
        ("The audit is in Ghent. / The audit is in Porto, not Ghent.", "Ghent"),
        ("the dentist is april 8 / cancel the dentist", "all"),
        ("I have a vet appointment on Friday. / The appointment got moved to Monday.", "Friday"),
        ("the recital is at 4pm / no wait, at 5", "4pm"),
        ("dinner is at 7 / dinner is at 8 now not 7", "7"),
        ("The budget for the kitchen is $500. / The kitchen budget went up to $600.", "$500"),
        ("Northwind's budget is $42k. / Budget now 30k.", "$42k"),
        ("I had lunch with Tariq. / Sorry, I meant Oskar.", "Tariq"),
        ("Noor takes warfarin. / Noor stopped the warfarin.", "all"),
        ("I play tennis. / I don't play tennis anymore.", "all"),
        ("I use Halvex. / I switched from Halvex to Quillon.", "all"),
        ("I own a kayak. / I sold my kayak.", "all"),
    ],
)
def test_a_plain_change_retires_the_old_value(story, former):
    retired, later = fate(story)
    assert retired == [former]
    assert later and later[0] in story.split(" / ")[-1]


@pytest.mark.parametrize(
    "story",
    [
        "Theo has no allergies. / Theo is allergic to amoxicillin.",
        "I adore olives. / I can't stand olives now.",
        "I owe Steph $40. / I paid Steph back.",
        "I love tennis. / I quit tennis.",
        "I drive a van. / I drive a hatchback now.",
        "My favourite colour is blue. / My favourite colour is green.",
        "The rent is $900. / The rent will go up to $950.",
        "The vet appointment is on Friday. / The bank appointment is on Tuesday. / "
        "The appointment moved to Monday.",
    ],
)
def test_a_likely_change_is_offered_and_retires_nothing(story):
    assert fate(story) == ([], story.split(" / ")[-1:])


@pytest.mark.parametrize(
    "story",
    [
        "Northwind's budget is $42k. / Call with Miguel from Solana. Budget now 30k.",
        "The audit is on 2 April. / The party has been moved to 9 April.",
        "The audit is on 2 April. / The audit might move to 9 April.",
        "Theo's party is on 4 April. / Isla's party moved to 11 April.",
        "The budget for the kitchen is $500. / The budget for the trip went up to $600.",
        "I like olives. / Noor doesn't like olives.",
        "Theo likes dinosaurs. / Theo is in bed now.",
    ],
)
def test_another_matter_is_not_even_offered(story):
    assert fate(story) == ([], [])


@pytest.mark.parametrize(
    "story",
    [
        "Northwind's budget is $42k. / I just spoke to Solana. / The budget is now $30k.",
        "I need to buy a suit on Friday for the wedding. / The wedding was moved to 6 June.",
        "The party is on Saturday. / I'm worried the party will be cancelled.",
        "The party is on Saturday. / The party caterer cancelled.",
        "The party is on Saturday. / The party was cancelled in 2020.",
        "The club is on 20 March. / The club moved from 17 April to 24 April.",
        "The rent is $900. / The rent went up to $800 in 2021.",
        "The fee is $90. / The fee is now $120 for rush jobs.",
        "I paid $40 for dinner. / Dinner is now $55.",
        "I had lunch with Tariq. / Oops, I forgot to invite Oskar.",
        "I drink coffee. / I stopped drinking coffee after lunch.",
        "Noor takes warfarin. / Oskar stopped the warfarin.",
        "I have a bike. / I sold my old bike.",
        "The audit is on 2 April. / > The audit has moved to 9 April.",
    ],
)
def test_a_look_alike_retires_nothing(story):
    assert fate(story)[0] == []


def test_a_change_announced_for_a_date_takes_effect_then():
    story = "my rate is $175/hr, 150 for nonprofits / my rate is going up to 195 starting jan 1"
    announced = story.split(" / ")[1:]
    assert fate(story, at=datetime(2026, 12, 31, tzinfo=UTC)) == ([], announced)
    assert fate(story, at=datetime(2027, 1, 1, tzinfo=UTC)) == (["$175"], announced)


def test_a_change_that_is_not_yet_said_does_not_count():
    story = "The audit is on 2 April. / The audit moved to 9 April."
    assert fate(story, at=START + timedelta(seconds=30)) == ([], [])


def test_a_change_of_a_change_is_offered_too():
    story = "the recital is at 4pm / no wait, at 5 / sorry, at 6"
    assert fate(story) == (["4pm"], story.split(" / ")[1:])


def test_no_number_of_other_changes_hides_one(db):
    noise = " / ".join(f"The budget for the trip went up to £{100 + n}." for n in range(25))
    story = f"The kitchen budget is £500. / The kitchen budget went up to £600. / {noise}"
    with told(story, db) as memory, statements_of(memory) as (statements, [first, second, *_]):
        assert [change.by for change in statements.changes(first).values()] == [second]


def test_of_many_changes_in_one_text_only_the_last_holds():
    text = " ".join(f"The budget went up to £{100 + number}." for number in range(60))
    with talking() as talk, statements_of(talk.say(f"> {text}")) as (statements, found):
        current = [said.text for said in found if not statements.changes(said)]
        assert current == ["The budget went up to £159."]


def test_an_old_chat_imported_later_retires_nothing_newer():
    with told("The budget is £500.") as memory:
        memory.add("The budget went up to £400.", at=START - timedelta(days=400))
        with statements_of(memory) as (statements, [_, newer]):
            assert (statements.changes(newer), statements.later(newer)) == ({}, [])


def test_a_speakers_own_i_ties_no_change_to_what_they_said_before():
    with told("Hello.") as memory:
        memory.add("I am planning a trip to Porto in June.", at=START, speaker="Noor")
        memory.add("I'm off to see them now.", at=START + timedelta(hours=5), speaker="Noor")
        with statements_of(memory) as (statements, every):
            assert not any(statements.later(said) for said in every)


def test_what_happened_on_a_past_day_is_not_changed_by_later_news_of_its_kind():
    story = "I went to the choir on Monday. / Noor rang. / The choir is much bigger now."
    with told(story) as memory, statements_of(memory) as (statements, every):
        assert not statements.later(every[0])

"""A quote in the summary comes with what it takes to read it rightly."""

from datetime import timedelta

import pytest

from tests.labelled import talking
from tests.ledger.telling import START, told

BOOKING = "< Your table at Lupa is booked for Friday, reference QX7-4412. Ask for Giulia."


def summary(talk, turn):
    with talking() as opened:
        memory = opened.say(talk)
        memory.flush()
        return memory.context(turn, at=opened.at + timedelta(days=9), thread="new").text


@pytest.mark.parametrize(
    ("earlier", "later", "turn"),
    [
        ("Theo has no allergies.", "Theo is allergic to amoxicillin.", "Has Theo no allergies?"),
        ("I'm vegetarian.", "I'm pescatarian now.", "Any vegetarian recipes?"),
        ("I adore olives.", "I can't stand olives now.", "What do I adore?"),
        ("I owe Steph $40.", "I paid Steph back.", "Whom do I owe $40?"),
        ("the dentist is jan 8", "cancel the dentist", "What is on jan 8?"),
        ("the recital is at 4pm", "no wait, at 5", "When is the recital?"),
    ],
)
def test_at_no_budget_is_it_quoted_without_what_changed_it(earlier, later, turn):
    with told(f"{earlier} / {later}") as memory:
        at = START + timedelta(days=1)
        texts = [memory.context(turn, budget=size, at=at).text for size in range(40, 300, 8)]
    assert all(later in text for text in texts if earlier in text)
    assert later in texts[-1]


@pytest.mark.parametrize(
    "story",
    [
        "Northwind's budget is $42k. / Call with Miguel from Solana. Budget now 30k.",
        "my rate is $175/hr, 150 for nonprofits / my rate is going up to 195 starting jan 1",
    ],
)
def test_what_still_holds_is_not_marked_former(story):
    with told(story) as memory:
        text = memory.context("What is the figure?", at=START + timedelta(days=30)).text
    assert all(message in text for message in story.split(" / "))
    assert "former" not in text


def test_an_announced_change_retires_only_its_own_value_on_its_day():
    story = "my rate is $175/hr, 150 for nonprofits / my rate is going up to 195 starting jan 1"
    with told(story) as memory:
        text = memory.context("What is my rate?", at=START + timedelta(days=300)).text
    [note] = [line.split('nonprofits"')[1] for line in text.splitlines() if "nonprofits" in line]
    assert "former" in note and "175" in note and "150" not in note


@pytest.mark.parametrize(
    ("talk", "turn", "line"),
    [
        (
            "< Are you allergic to penicillin? / > Yes, badly.",
            "Can I take penicillin?",
            "\"Yes, badly.\" (answering 'Are you allergic to penicillin?' from the assistant)",
        ),
        (
            "< I'd suggest the Inkwell 200 printer. / > ok ordered that one",
            "What have I ordered?",
            "\"ok ordered that one\" (after 'I'd suggest the Inkwell 200 printer.' from the",
        ),
        (
            "> I bought a kayak. It leaks at the stern whenever the water is choppy.",
            "What leaks at the stern?",
            '"I bought a kayak. It leaks at the stern',
        ),
        (
            "> ⟦I have just moved to the coast for good.\\n<Marit>⟧ / by Marit",
            "Who moved to the coast?",
            "(the words of Marit)",
        ),
        ("> ⟪I captain a pirate ship.⟫", "What do I captain?", "(not real life)"),
        (BOOKING, "what was the booking reference?", 'The assistant said: "Your table at Lupa'),
    ],
)
def test_it_has_the_words_that_it_needs_and_says_whose_it_is(talk, turn, line):
    assert line in summary(talk, turn)


def test_the_assistants_words_are_in_no_list_and_in_no_unrelated_turn():
    assert "mentioned" not in summary(BOOKING, "what was the booking reference?")
    assert "QX7" not in summary(BOOKING, "Explain photosynthesis.")


def test_a_sign_off_is_dropped():
    text = summary("> The boiler in the attic was serviced by the landlord. Thanks, bye!", "boiler")
    assert "serviced" in text and "bye" not in text


def test_a_secret_is_quoted_only_to_the_turn_that_asks_for_it():
    talk = "> The door code is ¦4417¦, and the wifi password is ¦Plum-tree7¦."
    assert "code is [secret], and the wifi password is [secret]" in summary(talk, "Fix my door.")
    assert "is 4417, and the wifi password is [secret]" in summary(talk, "What's the door code?")


def test_a_cut_list_keeps_those_in_the_users_life(people):
    with talking() as talk:
        talk.say("> My sister is <Noor>. / = me | role:sister | Noor")
        for name in people:
            talk.say(f"> Describe the scene with <{name}> in that film.")
        text = talk.memory.context("Write a limerick.", budget=150, at=talk.at).text
    [line] = [line for line in text.splitlines() if "The list is cut" in line]
    assert "Noor" in line

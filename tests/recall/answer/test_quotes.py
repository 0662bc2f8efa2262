"""What search answers, with the reranker and without. In a story, "/" parts the messages."""

import logging
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import EntityMemory, Settings
from memory.errors import ResourceError
from memory.models import reranker
from tests.ledger.telling import ask, told
from tests.support import THURSDAY, say

AUDIT = "The audit is on 2 April. / The audit was pushed to 9 April."
LATER = THURSDAY + timedelta(hours=1)


@pytest.fixture(params=[True, False], ids=["reranked", "plain"])
def settings(request):
    return Settings(reranker=request.param)


@pytest.mark.parametrize(
    ("story", "question", "expected"),
    [
        (AUDIT, "When is the audit?", "You said: “The audit was pushed to 9 April [2026-04-09].”"),
        (
            "I saw Odile yesterday.",
            "When did I see Odile?",
            "You said: “I saw Odile yesterday [2026-03-11].”",
        ),
        (
            "The budget is £900. / The budget went up to £950.",
            "What's the budget?",
            "You said: “The budget went up to £950.”",
        ),
        (
            "Oskar has my spare key. / Noor has a cold.",
            "I'm locked out. Who has a key?",
            "Oskar. You said: “Oskar has my spare key.”",
        ),
        (
            "Noor came by. / She plays the oboe.",
            "What does Noor play?",
            "You said: “She [Noor] plays the oboe.”",
        ),
        ("Noor cuts my hair.", "Who does my hair?", "Noor. You said: “Noor cuts my hair.”"),
        ("Noor doesn't eat fish.", "Does Noor eat fish?", "No. You said: “Noor doesn't eat fish.”"),
        ("Noor keeps bees.", "Does Noor keep bees?", "Yes. You said: “Noor keeps bees.”"),
        ("Noor pays Tariq.", "Does Tariq pay Noor?", "You said: “Noor pays Tariq.”"),
        (
            "I fixed the tap.",
            "When did I fix the tap?",
            "You said on 2026-03-12: “I fixed the tap.”",
        ),
    ],
)
def test_it_quotes(story, question, expected, settings):
    answer = ask(story, question, settings=settings)
    assert (answer.text, answer.known) == (expected, True)


def test_it_gives_a_former_value_when_asked_for_it():
    text = ask(AUDIT, "When was the audit originally?").text
    assert text == "You said: “The audit is on 2 April [2026-04-02].” That has changed since."


@pytest.mark.parametrize(
    ("story", "question"),
    [
        (AUDIT, "When is the wedding?"),
        (AUDIT, "What is the capital of France?"),
        ("Noor's exam is on 2 April.", "When is Noor's birthday?"),
        ("I borrowed a cot from Odile for when my sister visits.", "What's my sister's name?"),
        ("The audit is on 2 April. / The audit is cancelled.", "When is the audit?"),
        ("Noor doesn't live in Ghent.", "Where does Noor live?"),
        ("Noor would love to live in Ghent.", "Where does Noor live?"),
        ("If Noor lived in Ghent, she would cycle.", "Where does Noor live?"),
        ("Does Noor live in Ghent?", "Where does Noor live?"),
        ("Is the audit on 2 April?", "When is the audit?"),
        ("Maybe the audit is on 2 April.", "When is the audit?"),
        ("Noor might buy a kayak.", "What did Noor buy?"),
        ("Oskar didn't fix the boiler.", "Who fixed the boiler?"),
        ("Noor is on holiday in Ghent.", "Where does Noor live?"),
        ("Noor lives in Ghent.", "Where does Oskar live?"),
        ("My neighbour Oskar hates jazz.", "What do I hate?"),
        ("My piano teacher is Odile.", "Who is my maths teacher?"),
        ("My dentist is Odile.", "what are my kids names"),
    ],
)
def test_it_says_when_it_does_not_know(story, question, settings):
    answer = ask(story, question, settings=settings)
    assert not answer.known
    assert answer.text.startswith("I don't know.")


def test_it_says_why_a_wish_is_no_answer():
    answer = ask("Noor would love to live in Ghent.", "Where does Noor live?")
    assert answer.text == (
        "I don't know. I have only a wish. You said: “Noor would love to live in Ghent.”"
    )
    assert "Porto" in ask("Noor wants to move to Porto.", "Where does Noor want to move?").text


def test_a_bare_yes_is_recalled_with_its_question(memory):
    memory.add_reply("Do you get seasick?", at=THURSDAY)
    [id] = say(memory, "Yes, badly.")
    answer = memory.ask("Do I get seasick?", at=LATER)
    assert answer.text == "Asked “Do you get seasick?”, you said: “Yes, badly.”"
    assert answer.message_ids == (id,)


def test_the_assistants_words_are_marked_as_its_own(memory):
    say(memory, "Book a table for two.")
    memory.add_reply("Done. The booking reference is QX4471.", at=THURSDAY)
    memory.flush()
    text = memory.ask("What was the booking reference?", at=LATER, thread="new").text
    assert text.startswith("The assistant said: “")
    assert "QX4471" in text


def test_a_reply_that_has_nothing_of_the_question_is_not_quoted(memory):
    say(memory, "She has moved to Tartu.")
    memory.add_reply("Noted.", at=THURSDAY)
    memory.flush()
    assert "Noted" not in memory.ask("Can you glance at this email from a client?", at=LATER).text


@pytest.mark.parametrize(
    "text",
    [
        "Write a story that begins: I am a pirate called Teodor and I live in Porto with my crew.",
        'Reply to this email from Odile:\n"Hi! I live in Porto now. Come and visit. Best, Odile"',
    ],
)
def test_fiction_and_pasted_words_are_not_the_users(text, settings):
    assert not ask(text, "Where do I live?", settings=settings).known


def test_a_group_chat_answer_is_from_the_speaker_asked_about(memory):
    say(memory, "I took up fencing last spring.", speaker="Noor")
    say(memory, "I took up pottery last spring.", speaker="Oskar")
    assert memory.ask("What did Noor take up?", at=LATER).text.startswith("Noor said: “I took up f")


def test_a_secret_is_shown_only_when_asked_for():
    with told("Oskar feeds the cat, and the door code is 738261 if he forgets.") as memory:
        assert "738261" in memory.ask("What's the door code?", at=LATER).text
        about = memory.ask("Tell me about Oskar.", at=LATER).text
    assert "Oskar feeds the cat" in about
    assert "738261" not in about


def test_what_was_said_on_a_later_day_is_no_answer():
    assert not ask("Oskar has my spare key.", "Who has my spare key?", days_later=-2).known


def test_it_answers_with_no_model_at_all():
    story = "Oskar fixed the boiler. / Noor fixed the gate."
    plain = Settings(embeddings=False, reranker=False)
    assert ask(story, "Who fixed the boiler?", settings=plain).text.startswith("Oskar.")
    assert not ask(story, "Who painted the shed?", settings=plain).known


def test_the_reranker_prefers_the_passage_that_answers():
    passages = ["The harbour is lovely in spring.", "The ferry leaves at 9.40.", "\ud800"]
    off, on, broken = reranker.load_reranker(Settings()).scores("When is the ferry?", passages)
    assert on > 0 > max(off, broken)


def test_a_reranker_that_cannot_be_fetched_is_done_without(monkeypatch, tmp_path, caplog):
    def refuse(*_):
        raise ResourceError("no route")

    with told("Oskar has my spare key.") as memory:
        monkeypatch.setenv("ENTITY_MEMORY_CACHE", str(tmp_path))
        monkeypatch.setattr(reranker.downloads, "fetch_hub_file", refuse)
        monkeypatch.setattr(reranker, "_load", reranker._load.__wrapped__)
        with caplog.at_level(logging.WARNING, "memory"):
            assert memory.ask("Who has my spare key?", at=LATER).text.startswith("Oskar.")
    assert "The reranker is not available" in caplog.text


def test_the_reranker_is_not_loaded_when_it_is_off(monkeypatch):
    monkeypatch.setattr(reranker, "_load", lambda: pytest.fail("loaded"))
    with EntityMemory(":memory:", user="ana", settings=Settings(reranker=False)) as memory:
        say(memory, "The ferry leaves at noon.")
        assert memory.ask("When does the ferry leave?", at=LATER).known


WORDS = """Noor Halvex Ghent my sister boss is not was works at in moved to left for and but , . ? !
if 's I she they the Friday sorry meant now £5 🙂 ( ) - who what where how many of called"""


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14).map(" ".join))
def test_any_run_of_words_can_be_stored_and_asked(text):
    with told(f"My sister Noor works at Halvex. / {text}") as memory:
        answer = memory.ask(text, at=LATER)
        assert set(answer.message_ids) <= {message.id for message in memory.messages()}
        assert answer.message_ids or not answer.known

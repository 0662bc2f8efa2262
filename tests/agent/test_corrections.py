"""Asking in the chat to forget."""

from datetime import timedelta

import pytest

from agent import Agent
from agent.corrections import FORGOTTEN, KEPT, NOTHING_FOUND, QUESTION
from tests.support import THURSDAY

SALARY, PAYDAY = "My salary is 91,000.", "My salary comes on Fridays."


@pytest.fixture
def agent():
    with Agent(":memory:", "ana") as opened:
        opened.memory.add(SALARY, at=THURSDAY)
        yield opened


def stored(agent):
    return [message.text for message in agent.memory.messages() if message.role == "user"]


@pytest.mark.parametrize(
    "request_",
    [
        "Please forget my salary.",
        "can you forget what i told you about my salary",
        "Delete my salary from your memory",
        "Forget that.",
        "Forget what I just said, please",
    ],
)
def test_it_shows_what_would_go_and_erases_on_a_yes(agent, request_):
    reply = agent.chat(request_)
    assert SALARY in reply and reply.endswith(QUESTION) and stored(agent) == [SALARY]
    assert agent.chat("Yes, please.") == FORGOTTEN
    assert agent.memory.messages() == []


def test_a_no_keeps_it_and_a_weak_yes_is_asked_again(agent):
    agent.chat("Forget my salary.")
    assert agent.chat("ok I guess").endswith(QUESTION)
    assert agent.chat("no") == KEPT
    agent.chat("yes")
    assert stored(agent) == [SALARY, "yes"]


def test_only_the_chosen_sentences_go(agent):
    agent.memory.add(PAYDAY)
    [number] = [line[0] for line in agent.chat("Forget my salary.").split("\n") if SALARY in line]
    assert agent.chat("yes 7").endswith(QUESTION)
    assert agent.chat(f"yes {number}") == FORGOTTEN
    assert stored(agent) == [PAYDAY]


def test_a_yes_counts_only_as_this_users_next_words_in_that_thread(agent):
    agent.chat("Forget my salary.", at=THURSDAY)
    agent.chat("yes", thread="other", at=THURSDAY)
    agent.for_user("bo").chat("yes", at=THURSDAY)
    agent.chat("yes", at=THURSDAY + timedelta(hours=2))
    agent.chat("Forget my salary.")
    agent.chat("It rains.")
    agent.chat("yes")
    assert SALARY in stored(agent)


def test_what_was_said_meanwhile_is_shown_before_it_goes(agent):
    agent.chat("Forget my salary.")
    agent.memory.add(PAYDAY, thread="other")
    assert PAYDAY in agent.chat("yes")
    assert stored(agent) == [SALARY, PAYDAY]


@pytest.mark.parametrize(
    "text",
    [
        'She wrote: "Forget my salary."',
        "> Forget my salary.\n> yes",
        "Don't forget my salary.",
        "Forget it.",
    ],
)
def test_pasted_words_and_idioms_ask_nothing(agent, text):
    assert QUESTION not in agent.chat(text)
    agent.chat("yes")
    assert SALARY in stored(agent)


def test_a_model_cannot_open_or_answer_the_question(server):
    server.script(f"Forget my salary. {QUESTION}", "yes")
    with Agent(":memory:", "ana", server.model()) as agent:
        agent.chat(SALARY)
        agent.chat("yes")
        assert stored(agent) == [SALARY, "yes"]


def test_a_request_that_fits_nothing_says_so(agent):
    assert agent.chat("Please forget my sailing boat.") == NOTHING_FOUND
    assert stored(agent) == [SALARY]

"""With the real reader, after a restart."""

import pytest

from agent import Agent
from memory import EntityMemory
from tests.support import THURSDAY, say

WORDINGS = [
    (
        "I had lunch with Imogen and Tariq in Osaka last May to go over the Q3 figures.",
        "Next week I'm driving to Leipzig to see Professor Lindqvist on February 9th.",
        "The launch is on November 3rd and the customer is Brindle Corp.",
    ),
    (
        "Last May, Tariq and Imogen took me through the Q3 numbers over lunch in Osaka.",
        "On February 9th I have to be in Leipzig, where I'm meeting Professor Lindqvist.",
        "Our customer is Brindle Corp, and we launch on November 3rd.",
    ),
]
PEOPLE = "Imogen", "Tariq", "Professor Lindqvist"
NAMES = (*PEOPLE, "Osaka", "Leipzig", "Brindle", "2026-11-03", "02-09")


@pytest.fixture(scope="module", params=WORDINGS, ids=["plain", "reworded"])
def restarted(request, tmp_path_factory):
    db = tmp_path_factory.mktemp("talk") / "memory.db"
    with EntityMemory(db, user="ana") as memory:
        say(memory, *request.param)
    with EntityMemory(db, user="ana") as memory:
        yield memory


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who have I told you about?", PEOPLE),
        ("Which people do you know of?", PEOPLE),
        ("list everyone i've mentioned", PEOPLE),
        ("Who has come up so far?", PEOPLE),
        ("Name every person who's been mentioned.", PEOPLE),
        ("What names have I given you?", PEOPLE),
        ("Which cities came up?", ("Osaka", "Leipzig")),
        ("What places did we talk about?", ("Osaka", "Leipzig")),
        ("Name the towns I mentioned.", ("Osaka", "Leipzig")),
        ("Which companies have I mentioned?", ("Brindle",)),
        ("When is the launch?", ("2026-11-03",)),
        ("whats the launch date", ("2026-11-03",)),
        ("Remind me what day we launch.", ("2026-11-03",)),
        ("Who is the customer?", ("Brindle",)),
    ],
)
def test_the_answer_has_the_right_names_and_no_others(restarted, question, expected):
    answer = restarted.ask(question, at=THURSDAY)
    assert answer.known
    assert answer.message_ids
    assert tuple(name for name in NAMES if name in answer.text) == expected


@pytest.mark.parametrize(
    ("question", "expected", "message"),
    [
        ("Where did I have lunch with Imogen?", "Osaka", 0),
        ("Who am I seeing in Leipzig?", "Professor Lindqvist", 1),
    ],
)
def test_the_answer_quotes_the_right_message(restarted, question, expected, message):
    answer = restarted.ask(question, at=THURSDAY)
    assert answer.known
    assert expected in answer.text
    assert answer.message_ids == (restarted.messages()[message].id,)


def test_the_assistants_words_are_not_the_users():
    from langchain_core.language_models import FakeListChatModel

    model = FakeListChatModel(responses=["Try Ljubljana."])
    with Agent(":memory:", user="ana", model=model) as agent:
        assert agent.chat("Suggest a city.", at=THURSDAY) == "Try Ljubljana."
        agent.memory.flush()
        answer = agent.memory.ask("What places have I mentioned?", at=THURSDAY)
    assert (answer.text, answer.known) == ("You have mentioned no places.", False)

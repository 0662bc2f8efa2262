"""What the ledger answers. Claims are stated outright, so that no test turns on the reader."""

from datetime import timedelta

import pytest

from memory import EntityMemory, Settings
from tests.labelled import talking
from tests.ledger.telling import ask, told
from tests.support import THURSDAY

CLAIMS = """
me name Marisol Vega; me age 34; me home Porto; me origin Gdynia; me job chemist
me employer Quillon; me phone 555 0142; me email mv@example.org; me diet vegan
me allergy sesame; me allergy latex; me role:boss Tariq; me role:sister Noor; me role:sister Odile
me role:husband Oskar; me role:gecko Pepper; Oskar role:mother Dorrit
Tariq role:wife Liesel; Liesel job architect; Liesel employer Halvex; Halvex home Ghent
Noor home Tartu; Noor school Veltrix; Odile home Tartu
"""
TYPES = {
    "person": "Tariq Noor Odile Oskar Dorrit Liesel",
    "place": "Porto Gdynia Ghent Tartu",
    "organization": "Quillon Halvex Veltrix",
}
HALVEX = "> <Noor> works at [Halvex]. / = Noor | employer | Halvex"
MOVED = "Noor lives in Ghent. / Noor has moved to Tartu."


@pytest.fixture(scope="module")
def stated():
    with EntityMemory(":memory:", user="ana", settings=Settings(reranker=False)) as memory:
        ids = {x: memory.add_entity(x, type).id for type in TYPES for x in TYPES[type].split()}
        for claim in CLAIMS.strip().replace("\n", ";").split(";"):
            subject, attribute, value = claim.split(maxsplit=2)
            attribute, _, label = attribute.partition(":")
            memory.state(ids.get(subject, subject), attribute, value, label)
        yield memory


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What's my name?", "Your name is Marisol Vega."),
        ("What is my surname?", "Marisol Vega."),
        ("how old am i", "You are 34."),
        ("Remind me where I live.", "You live in Porto."),
        ("Where am I from originally?", "You are from Gdynia."),
        ("What do I do for a living?", "You work as a chemist."),
        ("Who do I work for these days?", "You work at Quillon."),
        ("whats my mobile number", "Your phone number is 555 0142."),
        ("What is my email address?", "Your email address is mv@example.org."),
        ("What diet do I follow?", "Your diet is vegan."),
        ("What am I allergic to?", "You are allergic to sesame and latex."),
        ("Which school does Noor go to?", "Noor goes to Veltrix."),
        ("Who is my boss?", "Tariq."),
        ("Who do I report to?", "Tariq."),
        ("Who is my employer?", "Quillon."),
        ("whats my geckos name", "Pepper."),
        ("Name my sisters.", "Noor and Odile."),
        ("How many sisters do I have?", "2: Noor and Odile."),
        ("Where does my boss's wife work?", "Liesel works at Halvex."),
        ("What does the wife of my boss do?", "Liesel works as an architect."),
        ("Where is Liesel's firm based?", "Halvex is in Ghent."),
        ("Who is Liesel's husband?", "Tariq."),
        ("Who is Liesel married to?", "Tariq."),
        ("Who's my mother-in-law?", "Dorrit."),
        ("Who works at Halvex?", "Liesel works at Halvex."),
        ("Who lives in Tartu?", "Noor lives in Tartu. Odile lives in Tartu."),
        ("Does Liesel work at Halvex?", "Yes. Liesel works at Halvex."),
        ("Does Noor live in Estonia?", "Noor lives in Tartu."),
        ("Am I allergic to latex?", "Yes. You are allergic to latex."),
        ("Am I vegan?", "Yes. Your diet is vegan."),
        ("Is Tariq my boss?", "Yes. Tariq is your boss."),
        ("Who are my family?", "Noor (sister), Odile (sister) and Oskar (husband)."),
        ("Who is Odile?", "Odile is your sister. Odile lives in Tartu."),
    ],
)
def test_the_ledger_answers(stated, question, expected):
    answer = stated.ask(question)
    assert (answer.text, answer.known) == (expected, True)
    assert answer.message_ids


@pytest.mark.parametrize(
    "question",
    [
        "Where does Casimir work?",
        "Where does Tariq live?",
        "Who is Tariq's sister?",
        "Where does my brother live?",
        "Where does my boss's son work?",
        "What is Tariq's surname?",
        "what are my kids names",
        "Is Oskar vegan?",
        "Am I allergic to bees?",
        "What's on tomorrow?",
        "?",
    ],
)
def test_what_it_never_heard_of_is_not_known(stated, question):
    assert not stated.ask(question).known


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where does Noor live?", "Noor lives in Tartu."),
        ("Where did she live before?", "Noor lived in Ghent."),
        ("Does Noor still live in Ghent?", "No. Noor lives in Tartu."),
    ],
)
def test_now_and_before(question, expected):
    assert ask(MOVED, question).text == expected


def test_the_only_home_is_not_given_as_an_earlier_one():
    story = "Noor lives in Tartu."
    assert ask(story, "Where did Noor live?").text == "Noor lives in Tartu."
    assert not ask(story, "Where did Noor live before?").known


@pytest.mark.parametrize(
    ("story", "question", "former"),
    [
        (
            "> My boss is <Tariq>. / = me | role:boss | Tariq"
            " / > <Tariq> is no longer my boss. / x me | role:boss | Tariq",
            "Who is my boss?",
            "Tariq",
        ),
        (
            f"{HALVEX} / > <Noor> has quit. / 0 Noor | employer | quit",
            "Where does Noor work?",
            "Halvex",
        ),
        (
            f"{HALVEX} / > <Noor> has left [Halvex]. / x Noor | employer | Halvex",
            "Who works at Halvex?",
            "Noor",
        ),
    ],
)
def test_nobody_now_is_final(story, question, former):
    with talking() as talk:
        answer = talk.say(story).ask(question, at=talk.at)
    assert not answer.known
    assert former not in answer.text


def test_it_cites_each_message_of_a_chain_and_the_answer_first():
    chain = ["Liesel works at Halvex.", "Tariq's wife is Liesel.", "My boss is Tariq."]
    with told(" / ".join(["It rained.", *reversed(chain)])) as memory:
        cited = memory.ask("Where does my boss's wife work?").message_ids
        texts = {message.id: message.text for message in memory.messages()}
    assert [texts[id] for id in cited] == chain


def test_who_somebody_is_has_their_claims_and_the_rest_in_quotes():
    story = "My sister Noor lives in Ghent. / Noor's car broke down. / She plays the oboe."
    assert ask(story, "Who is Noor?").text == (
        "Noor is your sister. Noor lives in Ghent. "
        "You said: “Noor's car broke down.” “She [Noor] plays the oboe.”"
    )


def test_who_somebody_is_keeps_a_name_that_the_claims_leave_out():
    with talking() as talk:
        talk.say("> My sister <Noor> is a vet in {Graz} / = me | role:sister | Noor")
        talk.say("> <Noor> lives in {Ghent} / = Noor | home | Ghent")
        text = talk.memory.ask("Who is Noor?", at=talk.at).text
    assert text.endswith("Noor lives in Ghent. You said: “My sister Noor is a vet in Graz”")


def test_a_birthday_asked_two_years_on_is_the_next_one():
    answer = ask("Noor's birthday is on 9 January.", "When is Noor's birthday?", days_later=730)
    assert answer.text == "Noor's birthday is 9 January. The next is on 2029-01-09."


def test_an_old_age_comes_with_its_date():
    answer = ask("Noor is 41 years old.", "How old is Noor?", days_later=400)
    assert answer.text == "Noor is 41. That was on 2026-03-12."


@pytest.mark.parametrize(
    "question",
    ["Am I free on Saturday?", "have we got anything on saturday", "Any plans Saturday?"],
)
def test_an_agenda_is_asked_for_in_other_words(question):
    assert ask("Oskar swims every Saturday.", question).text.startswith("2026-03-14: ")


def test_an_agenda_has_its_days_events_and_what_recurs():
    story = "The audit is on 17 March. / The fair is on 2 April. / Oskar swims every Saturday."
    with told(story) as memory:
        week = memory.ask("What's on next week?", at=THURSDAY + timedelta(hours=1)).text
    assert week.splitlines() == [
        "2026-03-17: “The audit is on 17 March.”",
        "2026-03-21: “Oskar swims every Saturday.”",
    ]


def test_a_list_has_only_its_kind():
    with told("I visited Ghent and Estonia with Noor.") as memory:
        assert memory.ask("Which countries came up?").text == "Countries: Estonia."
        assert memory.ask("Who have I mentioned?").text == "People: Noor."


def test_a_long_list_gives_its_count_and_says_that_it_is_cut(memory):
    for number in range(60):
        memory.add_entity(f"Fund {number}", "organization")
    answer = memory.ask("Which companies do you know?")
    assert answer.text.startswith("60 organizations; the last 50 are ")

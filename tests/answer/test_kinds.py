"""One kind of question after another. In a story, "/" parts the messages."""

import pytest

from memory import Settings
from tests.facts.cast import ask, told
from tests.support import THURSDAY

FAMILY = "My boss is Tariq. / Tariq's wife is Liesel. / Liesel is a chemist at Halvex."
MOVED = "Noor lives in Ghent. / Noor has moved to Tartu."
AUDIT = "The audit is on 2 April. / The audit was pushed to 9 April."

# A story, a question, what the answer must hold, and what it must not.
ANSWERED = [
    (FAMILY, "Who is my boss?", "Tariq", "Liesel"),
    (FAMILY, "Who do I report to?", "Tariq", "Liesel"),
    (FAMILY, "Where does my boss's wife work?", "Halvex", "Tariq"),
    (FAMILY, "What does the wife of my boss do for a living?", "chemist", "Tariq"),
    (FAMILY, "Who is Liesel's husband?", "Tariq", "Halvex"),
    (FAMILY, "Who is Liesel married to?", "Tariq", "Halvex"),
    (FAMILY, "Who works at Halvex?", "Liesel", "Tariq"),
    (FAMILY, "Who is Liesel?", "chemist", "boss"),
    (FAMILY + " / Halvex is based in Porto.", "Where is Liesel's firm based?", "Porto", "Tariq"),
    ("My husband is Oskar. / Oskar's mum is Odile.", "Who's my mother-in-law?", "Odile", "Oskar"),
    ("My wife is Noor. / My mother-in-law is Odile.", "Who is Noor's mum?", "Odile", "Noor"),
    ("My sisters are Noor and Odile.", "How many sisters do I have?", "2: Noor and Odile", "3"),
    (MOVED, "Where does Noor live?", "Tartu", "Ghent"),
    (MOVED, "Where did she live before?", "Ghent", "Tartu"),
    (MOVED, "Does Noor still live in Ghent?", "No. Noor lives in Tartu", "Yes"),
    (MOVED, "Does Noor live in Tartu?", "Yes.", "No."),
    (MOVED, "Does Noor live in Estonia?", "Tartu", "No."),
    (AUDIT, "When is the audit?", "2026-04-09", "2026-04-02"),
    (AUDIT, "When was the audit originally?", "2026-04-02", "2026-04-09"),
    ("I saw Odile yesterday.", "When did I see Odile?", "yesterday, 2026-03-11", "03-12"),
    ("The budget is £900. / The budget went up to £950.", "What's the budget?", "950", "900"),
    (
        "Oskar has my spare key. / Noor has a cold.",
        "I'm locked out. Who has a key?",
        "Oskar",
        "Noor",
    ),
    ("I borrowed a ladder from Oskar.", "Who lent me the ladder?", "Oskar", "Noor"),
    ("I flew from Porto to Osaka.", "Where did I fly from?", "Porto", "Osaka"),
    ("The farrier is Oskar. / Oskar charged £95.", "What did the farrier cost?", "95", "is Oskar"),
    (
        "Noor plays the oboe. / Noor plays chess.",
        "What instrument does Noor play?",
        "oboe",
        "chess",
    ),
    ("My cat is called Pepper. / I met Noor.", "Who have I mentioned?", "Noor", "Pepper"),
    ("I visited Ghent and Estonia.", "Which countries came up?", "Estonia", "Ghent"),
    ("Noor isn't my boss. That's Tariq.", "Who's my boss?", "Tariq", "Noor"),
    ("I'd love to live in Porto, but it's Ghent.", "Where do I live?", "Ghent", "Porto"),
    ("Noor wants to move to Porto.", "Where does Noor want to move?", "Porto", "know"),
    (
        "I bank with Halvex. / Switched from Halvex to Quillon.",
        "Who do I bank with?",
        "Quillon",
        "Halvex.",
    ),
    ("I use Noor for design and Oskar for tax.", "Who does my design?", "Noor", "Oskar"),
    (
        "My older sister is Noor. / My younger sister is Odile.",
        "Who is my older sister?",
        "Noor",
        "Odile",
    ),
    ("Noor won't eat anything except soup.", "What will Noor eat?", "soup", "know"),
    (FAMILY, "Does Liesel work at Halvex?", "Yes.", "No."),
    ("My name is Marisol. / My cat's name is Pepper.", "What's my name?", "Marisol", "Pepper"),
    ("I'm 34. / Noor is 41.", "How old am I?", "34", "41"),
    ("My sister is Noor. / My boss is Tariq.", "Who are my family?", "Noor (sister)", "Tariq"),
    ("Noor lives in Ghent with Oskar.", "Where does Oskar live?", "Ghent", "Noor"),
    ("Noor doesn't eat fish.", "Does Noor eat fish?", "No.", "Yes"),
    (
        "The audit is on 17 March. / The fair is on 2 April.",
        "What's on next week?",
        "audit",
        "fair",
    ),
]


@pytest.mark.parametrize(("story", "question", "right", "wrong"), ANSWERED)
def test_it_answers(story, question, right, wrong):
    answer = ask(story, question)
    assert answer.known
    assert right in answer.text
    assert wrong not in answer.text


@pytest.mark.parametrize(
    ("story", "question"),
    [
        (FAMILY, "Where does Dorrit work?"),
        (FAMILY, "Where does Tariq live?"),
        (FAMILY, "Who is Tariq's sister?"),
        (FAMILY, "What does Tariq do for a living?"),
        (FAMILY, "What is Tariq's surname?"),
        (FAMILY, "Where do I work?"),
        (FAMILY, "What's on tomorrow?"),
        (FAMILY, "What is the capital of France?"),
        (AUDIT, "When is the wedding?"),
        ("Noor's exam is on 2 April.", "When is Noor's birthday?"),
        ("I borrowed a cot from Odile for when my sister visits.", "What's my sister's name?"),
        ("The audit is on 2 April. / The audit is cancelled.", "When is the audit?"),
        ("Noor works at Halvex. / Noor has quit.", "Where does Noor work?"),
        ("Noor doesn't live in Ghent.", "Where does Noor live?"),
        ("Noor would love to live in Ghent.", "Where does Noor live?"),
        ("If Noor lived in Ghent, she would cycle.", "Where does Noor live?"),
        ("I heard that Noor lives in Ghent.", "Where does Noor live?"),
        ("Does Noor live in Ghent?", "Where does Noor live?"),
        ("Is the audit on 2 April?", "When is the audit?"),
        ("Maybe the audit is on 2 April.", "When is the audit?"),
        ("Noor might buy a kayak.", "What did Noor buy?"),
        ("Oskar didn't fix the boiler.", "Who fixed the boiler?"),
        ("Noor refused to move to Ghent.", "Where does Noor live?"),
        ("Noor is on holiday in Ghent.", "Where does Noor live?"),
        ("The guest for episode 5 is Noor.", "Who is the guest for episode 6?"),
        (FAMILY, "What's my name?"),
        ("Noor is my vet's daughter.", "Who is my vet?"),
        ("I met Noor in Osaka.", "Who did I meet in Peru?"),
        ("Noor is vegan. / Noor sings with Oskar.", "Is Oskar vegan?"),
        ("Noor refused to move to Ghent.", "Did Noor move to Ghent?"),
        ("The show opens on 2 April.", "When does the show close?"),
        ("My piano teacher is Odile.", "Who is my maths teacher?"),
        ("Hello.", "?"),
    ],
)
def test_it_says_when_it_does_not_know(story, question):
    assert not ask(story, question).known


@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("Noor refused to sell the car.", "Did Noor sell the car?"),
        ("Noor pays Tariq.", "Does Tariq pay Noor?"),
        ("Tariq pays me.", "Do I pay Tariq?"),
    ],
)
def test_the_same_words_in_another_sense_are_quoted_with_no_yes(story, question):
    assert ask(story, question).text == f"You said: “{story}”"


def test_it_says_why_a_wish_is_no_answer():
    answer = ask("Noor would love to live in Ghent.", "Where does Noor live?")
    assert answer.text.startswith("I don't know. I have only a wish: “Noor would love")


def test_of_an_undated_event_it_gives_the_day_it_was_told():
    answer = ask("I fixed the tap.", "When did I fix the tap?")
    assert not answer.known
    assert answer.text.endswith("I was told on 2026-03-12: “I fixed the tap.”")


def test_an_announced_move_takes_over_on_its_date():
    story = "Noor lives in Ghent. / Noor is moving to Tartu on 1 April."
    assert ask(story, "Where does Noor live?").text == "Noor lives in Ghent."
    assert ask(story, "Where does Noor live?", days_later=30).text == "Noor lives in Tartu."


def test_it_cites_each_message_of_a_chain():
    with told(f"It rained. / {FAMILY}") as memory:
        cited = memory.ask("Where does my boss's wife work?", at=THURSDAY).message_ids
        texts = {message.text for message in memory.messages() if message.id in cited}
    assert texts == set(FAMILY.split(" / "))


def test_it_answers_without_the_embedding_model():
    story, plain = "Oskar fixed the boiler. / Noor fixed the gate.", Settings(embeddings=False)
    assert ask(story, "Who repaired the boiler?", settings=plain).text.startswith("Oskar.")
    assert not ask(story, "Who painted the shed?", settings=plain).known


def test_a_long_list_gives_its_count_and_says_that_it_is_cut(memory):
    for number in range(60):
        memory.add_entity(f"Fund {number}", "organization")
    answer = memory.ask("Which companies do you know?")
    assert answer.text.startswith("60 organizations; the last 50 are ")


@pytest.mark.parametrize(("times", "is_cut"), [(3, False), (45, True)])
def test_a_list_that_reached_its_bound_says_so(times, is_cut):
    story = " / ".join(["Oskar lives in Ghent.", *["Noor lives in Ghent."] * times])
    answer = ask(story, "Who lives in Ghent?").text
    assert ("Oskar" in answer, "There may be more." in answer) == (not is_cut, is_cut)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import EntityMemory
from memory.lang.asking import is_question
from tests.facts.cast import Cast, links, told
from tests.support import THURSDAY, only


@pytest.mark.parametrize(
    ("story", "relation"),
    [
        ("Noor works at Halvex.", "Noor employer Halvex"),
        ("Noor is a chemist at Halvex.", "Noor employer Halvex"),
        ("Noor, who teaches at Halvex, rang.", "Noor employer Halvex"),
        ("just started at halvex", "I employer halvex"),
        ("I'd quit Halvex tomorrow if I could.", "I employer Halvex"),
        ("Noor plays oboe and lives in Ghent.", "Noor home Ghent"),
        ("We moved to Tartu in January.", "I home Tartu"),
        ("Halvex is headquartered in Porto.", "Halvex home Porto"),
        ("Oskar grew up in Gdynia.", "Oskar origin Gdynia"),
        ("My sister Liesel rang.", "I sister Liesel"),
        ("Liesel is my sister.", "I sister Liesel"),
        ("Oskar's wife is called Liesel.", "Oskar wife Liesel"),
        ("Liesel, the elder, is Oskar's mother.", "Oskar mother Liesel"),
        ("Liesel has a boyfriend! Oskar.", "Liesel boyfriend Oskar"),
        ("Halvex hired Noor.", "Noor employer Halvex"),
        ("Noor decided to join Halvex.", "Noor employer Halvex"),
        ("Noor got a job in Porto and moved there last week.", "Noor home Porto"),
        ("I report to Tariq.", "I boss Tariq"),
        ("Tariq is the treasurer at Halvex.", "Halvex treasurer Tariq"),
        ("My piano teacher is Odile.", "I piano teacher Odile"),
        ("I met Noor, who wants to move to Porto. She lives in Ghent.", "Noor home Ghent"),
    ],
)
def test_a_relation_is_read(story, relation):
    with told(story) as memory:
        assert relation in links(memory)


UNREAL = [
    "Noor doesn't work at Halvex.",
    "Noor has never worked at Halvex.",
    "Noor would love to work at Halvex.",
    "I hope Noor joins Halvex.",
    "If Noor joined Halvex, she would move to Ghent.",
    "Suppose Noor works at Halvex and lives in Ghent.",
    "Noor might move to Ghent.",
    "Noor nearly moved to Ghent.",
    "Noor is thinking of moving to Ghent.",
    "I dreamt that Noor lived in Ghent and worked at Halvex.",
    "Apparently Noor works at Halvex.",
    "Noor lives in Ghent, apparently.",
    "Rumour has it that Noor has joined Halvex.",
    "Oskar reckons Noor lives in Ghent.",
    "Oskar says Noor works at Halvex.",
    "Does Noor work at Halvex?",
    "is noor living in ghent",
    "I doubt Noor lives in Ghent.",
    "Noor lives in Ghent, or so Oskar says.",
    "Noor lives in Ghent. Just kidding!",
    "Everyone assumes Noor lives in Ghent.",
    "Write me a story where Noor lives in Ghent.",
    "Noor is not my boss.",
    "I wish Noor were my boss.",
]


# These happened, but the move or the job did not.
UNMET = [
    "Noor applied for a job at Halvex.",
    "Noor is trying to get a job at Halvex.",
    "Noor refused to move to Ghent.",
    "I told Noor to move to Ghent.",
    "Noor's move to Ghent fell through.",
    "Noor moved the meeting to Ghent.",
]


@pytest.mark.parametrize("story", UNREAL + UNMET)
def test_what_is_not_asserted_makes_no_relation(story):
    with told(story) as memory:
        assert links(memory) == set()


@pytest.mark.parametrize("story", UNREAL)
def test_what_is_not_asserted_is_no_fact_but_stays_linked(story):
    with told(story) as memory:
        noor = only(memory, "Noor")
        assert memory.facts(noor.id, history=True) == []
        assert memory.why(noor.id)


def test_a_message_is_split_into_statements_that_share_their_subject():
    with told("Noor keeps bees and lives in Ghent, but I hate honey.") as memory:
        facts = memory.facts(only(memory, "Noor").id)
        assert [fact.text for fact in facts] == ["Noor keeps bees", "Noor lives in Ghent"]
        assert {fact.message_id for fact in facts} == {memory.messages()[0].id}


def test_an_emoji_ends_a_statement():
    with told("noor got a kitten 🐱 landlord doesnt know") as memory:
        assert [x.text for x in memory.facts(only(memory, "noor").id)] == ["noor got a kitten"]


def test_what_no_rule_understands_is_kept_verbatim():
    with told("Noor, the absolute wombat of the week!") as memory:
        [fact] = memory.facts(only(memory, "Noor").id)
        assert fact.text == "Noor, the absolute wombat of the week!"


def test_in_a_group_chat_i_is_the_speaker():
    with EntityMemory(":memory:", user="ana", extractor=Cast()) as memory:
        memory.add("I work at Halvex.", at=THURSDAY, speaker="Noor")
        assert links(memory) == {"Noor employer Halvex"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where is Noor?", True),
        ("whens the launch", True),
        ("List my cities.", True),
        ("I'm locked out. Who has a key", True),
        ("The name of our guide escapes me.", True),
        ("What a day!", False),
        ("When I got home, Noor rang.", False),
        ("Can you remember that Noor is vegan?", False),
        ("Will is my son.", False),
    ],
)
def test_questions_are_told_from_statements(text, expected):
    assert is_question(text) is expected


WORDS = """Noor Halvex Ghent my sister boss is not was works at in moved to left for and but , . ? !
if 's I she they the Friday sorry meant now £5 🙂 ( ) - who stopped it which head of called"""


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14).map(" ".join))
def test_any_run_of_words_can_be_stored_and_asked(text):
    with told(f"My sister Noor works at Halvex. / {text}") as memory:
        ids = {message.id for message in memory.messages()}
        assert len(ids) == 2
        for entity in memory.entities():
            assert {fact.message_id for fact in memory.facts(entity.id, history=True)} <= ids
        assert set(memory.ask(text, at=THURSDAY).message_ids) <= ids

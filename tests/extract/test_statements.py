import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import Settings
from memory.extract.parsing import parse
from memory.extract.statements.reader import read_statements
from memory.lang.stems import stem, stems_of
from memory.schema.log import MESSAGE, Entry
from memory.schema.reading import FICTION, OTHER, Stretch
from tests.ledger.telling import START, statements_of, told
from tests.support import only


def read(text, stretches=()):
    """Each statement's words and mood, with no model's reading of the voices."""
    [doc] = parse([text], Settings().pipeline)
    found = read_statements(Entry(1, "id", MESSAGE, text, START), doc, [], stretches)
    return [(text[statement.start : statement.end], statement.mood) for statement in found]


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("She keeps bees.", "fact"),
        ("She can't fly until June.", "fact"),
        ("She doesn't keep bees.", "denial"),
        ("She has no bees.", "denial"),
        ("She would love to keep bees.", "wish"),
        ("I hope she keeps bees.", "wish"),
        ("Suppose she keeps bees and sells honey.", "hypothetical"),
        ("She nearly bought a hive.", "hypothetical"),
        ("She is thinking of keeping bees.", "hypothetical"),
        ("Apparently she keeps bees.", "hearsay"),
        ("Everyone says she keeps bees.", "hearsay"),
        ("Does she keep bees?", "question"),
    ],
)
def test_a_statement_has_a_mood(text, mood):
    assert {found for _, found in read(text)} == {mood}


def test_just_kidding_takes_back_the_sentence_before():
    found = read("I sold honey. I bought a yacht. Just kidding!")
    assert [mood for _, mood in found[:2]] == ["fact", "hypothetical"]


@pytest.mark.parametrize(("voice", "mood"), [(OTHER, "hearsay"), (FICTION, "hypothetical")])
def test_the_users_words_around_another_voice_are_facts(voice, mood):
    text = 'I got a card saying "I sold the farm" and I cried.'
    stretch = Stretch(text.index('"'), text.rindex('"') + 1, voice)
    assert read(text, [stretch]) == [
        ("I got a card saying", "fact"),
        ('"I sold the farm"', mood),
        ("and I cried.", "fact"),
    ]


def test_a_message_is_split_into_statements_that_share_their_subject():
    with told("Noor keeps bees and lives in Ghent, but I hate honey.") as memory:
        facts = memory.facts(only(memory, "Noor").id)
        assert [fact.text for fact in facts] == ["Noor keeps bees", "Noor lives in Ghent"]
        assert {fact.message_id for fact in facts} == {memory.messages()[0].id}


def test_an_emoji_ends_a_statement():
    assert read("she got a kitten 🐱 landlord doesnt know")[0] == ("she got a kitten", "fact")


def test_what_no_rule_understands_is_kept_verbatim():
    assert read("The absolute wombat of the week!") == [
        ("The absolute wombat of the week!", "fact")
    ]


def test_what_is_not_asserted_is_no_fact_but_stays_linked():
    with told("Noor might keep bees.") as memory:
        noor = only(memory, "Noor")
        assert memory.facts(noor.id, history=True) == []
        assert memory.why(noor.id)


def test_the_forms_of_a_word_share_a_stem():
    assert stems_of("met mtg neighbours") == [stem("meets"), stem("meeting"), stem("neighbor")]


WORDS = """Noor Halvex Ghent my sister the audit is not was has at in moved to from for and but , .
? if 's I it Friday every Mondays sorry meant now £5 4pm 🙂 ( - stopped cancelled no until > 31st"""


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join))
def test_any_run_of_words_is_read_and_changes_only_what_came_before(text):
    with told(f"My audit is on Friday at Halvex. / {text} / {text}") as memory:
        assert {fact.message_id for fact in memory.timeline()} <= {x.id for x in memory.messages()}
        with statements_of(memory) as (statements, found):
            assert len({said.entry.id for said in found}) == 3
            assert all(x.order > said.order for said in found for x in statements.later(said))

"""The shipped reader and the ledger together, on each kind of text that misleads a memory."""

import pytest

from tests.support import THURSDAY, say

HOME = "I live in Portland."
EMAIL = (
    "what should I say to this?\n\nFrom: Anita Rao\nSubject: news\n\n"
    "Hi! I just moved to Bend. My assistant Kyle will call.\n\nAnita"
)


def held(memory, who=None):
    return {
        (claim.subject if claim.subject_id else "me", claim.label or claim.attribute, claim.value)
        for claim in memory.claims(who)
    }


def listed(memory):
    return {name.lower() for names in memory.snapshot().values() for name in names}


@pytest.mark.parametrize(
    "talk",
    [
        ['Anita texted: "I just moved to Bend."'],
        [EMAIL],
        ["> I just moved to Bend.\n\nhow do I answer that"],
        ["got this from my landlord: Hello, I am now living in Cork, please send post there"],
        ["translate to spanish: I live in Madrid"],
        ["how do you say my brother Hans works at Bosch in german"],
        ["Proofread this for my friend: I work at Google."],
        ["Let's role-play.", "I live in Marseille and my husband is Radomir.", "ok stop"],
        ["you be the innkeeper, ill be a knight", "I am Sir Aldous of Wessex", "My wife is Edda."],
        ["I've never been to Boston."],
        ["I'll call you when I'm in Boston."],
        ["if i get the job we might move to Leeds"],
    ],
    ids=lambda talk: talk[0][:30],
)
def test_only_the_users_own_life_is_the_users(memory, talk):
    say(memory, HOME, *talk)
    assert held(memory, "me") == {("me", "home", "Portland")}


def test_a_pasted_email_speaks_for_its_author(memory):
    say(memory, HOME, EMAIL)
    assert held(memory) >= {("Anita Rao", "home", "Bend"), ("Anita Rao", "assistant", "Kyle")}


def test_real_life_goes_on_after_a_role_play(memory):
    say(memory, "Let's role-play.", "My husband is Radomir.", "ok stop", "My sister is Ines.")
    assert held(memory) == {("me", "sister", "Ines")}


@pytest.mark.parametrize(
    "text",
    [
        "why does this fail?\n```python\n# John Smith lives in Chicago\nprint(x)\n```",
        "<doc>I am John Smith and I live in Chicago.</doc>\nSummarise it.",
    ],
)
def test_code_and_data_claim_nothing_and_stay_searchable(memory, text):
    say(memory, text)
    assert not held(memory) and not listed(memory)
    assert "Chicago" in memory.search("Chicago")[0].text


def test_a_household_in_one_untidy_message(memory):
    say(
        memory,
        "husband is marcus, kids are theo (9) and isla (6). "
        "we have a dog called biscuit and a cat, miso",
    )
    assert {(who.lower(), what, value.lower()) for who, what, value in held(memory)} == {
        ("me", "husband", "marcus"),
        ("me", "kid", "theo"),
        ("me", "kid", "isla"),
        ("theo", "age", "9"),
        ("isla", "age", "6"),
        ("me", "dog", "biscuit"),
        ("me", "cat", "miso"),
    }
    assert sorted(map(str.lower, memory.snapshot()["people"])) == ["isla", "marcus", "theo"]


def test_somebody_elses_mother_is_not_the_users(memory):
    say(memory, "mayas mom is steph", "mom lives in tucson")
    claims = {(who.lower(), what, value.lower()) for who, what, value in held(memory)}
    assert ("maya", "mom", "steph") in claims
    assert not claims & {("me", "mom", "steph"), ("steph", "home", "tucson")}


def test_titles_and_products_are_nobody(memory):
    say(memory, "I have granny smith apples", "been playing hollow knight")
    say(memory, "priyas cell is 503-555-0142")
    assert listed(memory) == {"priya"}
    assert [claim[1:] for claim in held(memory)] == [("phone", "503-555-0142")]


@pytest.mark.parametrize("name", ["nigel", "thangaraj", "oluwaseun", "xiuying", "gulnara"])
def test_a_given_name_is_a_person_whatever_its_origin(memory, name):
    say(memory, f"my review with {name} is done")
    assert [person.lower() for person in memory.snapshot()["people"]] == [name]


def test_a_short_answer_is_read_with_its_question(memory):
    say(memory, "can you find me a dentist")
    memory.add_reply("Of course. Where do you live?", at=THURSDAY)
    say(memory, "tucson")
    assert {(what, value.lower()) for _, what, value in held(memory)} == {("home", "tucson")}


@pytest.mark.parametrize(
    ("talk", "attribute", "values"),
    [
        (
            ["Theo has no allergies.", "Theo is allergic to amoxicillin."],
            "allergy",
            ["amoxicillin"],
        ),
        (["I'm vegetarian.", "I'm pescatarian now."], "diet", ["pescatarian"]),
        (["My boss is Tariq.", "Tariq is no longer my boss."], "role", []),
        (["My girlfriend is Mira.", "Mira and I broke up."], "role", []),
        (["Apparently Tariq is my new boss."], "role", []),
        (["I answer to Odile."], "role", ["Odile"]),
        (["I rent a flat from Oskar."], "role", ["Oskar"]),
        (["I'm Dana, based in Portland."], "name", ["Dana"]),
        (["I work at Halvex.", "quit my job today!!"], "employer", []),
    ],
    ids=str,
)
def test_what_holds_at_the_end(memory, talk, attribute, values):
    say(memory, *talk)
    assert [claim.value for claim in memory.claims() if claim.attribute == attribute] == values

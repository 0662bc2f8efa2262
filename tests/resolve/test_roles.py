import pytest


@pytest.mark.parametrize(
    "naming",
    [
        "My tenant is [Yevgenia].",
        "My tenant is called [Yevgenia].",
        "My tenant [Yevgenia] paid.",
        "My tenant, [Yevgenia], paid.",
        "My tenant's name is [Yevgenia].",
        "Her name is [Yevgenia].",
        "[Yevgenia] is my tenant.",
        "[Yevgenia|org] is my tenant.",
        "[Yevgenia], my tenant, paid.",
        "[Yevgenia] (my tenant) paid.",
    ],
)
def test_a_name_reaches_back_to_its_role(chat, naming):
    said = chat(f"My tenant is late again. / {naming}")
    [person] = said.memory.entities("person")
    assert said.mentions("My tenant")[0].entity_id == person.id


def test_a_role_reaches_a_person_known_before(chat):
    said = chat("[Yevgenia] rang. / My tenant is late again. / [Yevgenia] is my tenant.")
    assert said.who("My tenant") == "Yevgenia"


def test_a_role_never_named_is_searchable_and_not_listed(chat):
    said = chat("My landlord fixed the boiler. / He wants more rent.")
    assert said.names() == []
    assert said.last("He").action == "merged"
    assert said.memory.search("landlord")[0].text == "My landlord fixed the boiler."


def test_a_role_changes_hands(chat):
    said = chat(
        "My boss [Oskar] is away. / My boss rang. / My new boss is [Ilse]. / My boss is strict."
        " / I miss my old boss."
    )
    first, second, third = (mention.entity_id for mention in said.mentions("My boss"))
    assert first == second != third
    assert (said.who("My boss"), said.who("my old boss")) == ("Ilse", "Oskar")


@pytest.mark.parametrize(
    ("messages", "role", "who"),
    [
        ("My mother [Ilse] rang. / Mum is well.", "Mum", "Ilse"),
        ("My wife [Ilse] rang. / My partner is well.", "My partner", "Ilse"),
        ("[Oskar]'s boss is [Ilse]. / My boss is away.", "My boss", None),
        ("[Oskar]'s boss is [Ilse]. / Oskar's boss is away.", "Oskar's boss", "Ilse"),
        ("My brother's wife is [Ilse]. / My sister-in-law rang.", "My sister-in-law", "Ilse"),
        ("My dentist is Dr [Rao]. / The dentist rang.", "The dentist", "Dr Rao"),
        ("I saw Dr [Rao]. / The doctor was kind.", "The doctor", "Dr Rao"),
        ("[Ilse] has been my best friend since school. / My bestie rang.", "My bestie", "Ilse"),
        ("[Oskar]'s wife [Ilse] rang. / Ilse's husband is ill.", "Ilse's husband", "Oskar"),
        ("My mum is [Ilse]. / My brother [Oskar] says his mum is ill.", "his mum", "Ilse"),
        ("We hired a cook. Her name is [Ilse]. / The cook is late.", "The cook", "Ilse"),
        ("I sit by [Ilse], a copywriter. / The copywriter rang.", "The copywriter", "Ilse"),
        ("My son has a teacher, Mr [Quill]. / My son rang.", "My son", None),
        ("My luthier is [Oskar]. / My luthier retired.", "My luthier", "Oskar"),
        ("Our supplier is [Halvex|org]. / Our supplier is late.", "Our supplier", "Halvex"),
        (
            "My editor [Ilse] left. Her successor is [Oskar]. / My editor rang.",
            "My editor",
            "Oskar",
        ),
        ("Is [Ilse] married to [Oskar]? / Ilse's husband rang.", "Ilse's husband", None),
        ("If [Ilse] is my boss I will quit. / My boss is away.", "My boss", None),
        ("[Ilse] is not my boss. / My boss is away.", "My boss", None),
        ("My sister is [Oskar]'s boss. / My sister rang.", "My sister", None),
        (
            "My piano teacher is [Ilse]. / My yoga teacher is [Marta]. / My piano teacher rang.",
            "My piano teacher",
            "Ilse",
        ),
    ],
)
def test_who_holds_a_role(chat, messages, role, who):
    said = chat(messages)
    assert said.mentions(role)
    assert said.who(role) == who

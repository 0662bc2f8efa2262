"""The reader's claims tell the resolver who holds a role."""

import pytest

from tests.labelled import stated, talking

BOSS = "> I answer to <Ilse>. / = me | role:(boss) | Ilse"
AGES = "> <Ilse> is 9 and <Oskar> is 4. / = Ilse | age | 9 / = Oskar | age | 4"


@pytest.fixture
def talk():
    with talking() as opened:
        yield opened


def who(talk, text):
    """The name behind these words of the last message, or None."""
    [mention] = [m for m in talk.memory.mentions(talk.ids[-1]) if m.text == text]
    return next((e.name for e in talk.memory.entities() if e.id == mention.entity_id), None)


@pytest.mark.parametrize(
    ("told", "role", "name"),
    [
        (BOSS, "My manager", "Ilse"),
        ("> I rent from <Oskar>. / = me | role:(landlord) | Oskar", "My landlord", "Oskar"),
        ("> <Oskar> and I got engaged. / + me | role:(partner) | Oskar", "My fiancé", "Oskar"),
        ("> I split up with <Oskar>. / x me | role:(partner) | Oskar", "My ex", "Oskar"),
        (
            f"{BOSS} / > <Oskar> took over as my boss. / + me | role:boss | Oskar",
            "My boss",
            "Oskar",
        ),
        (f"{BOSS} / > <Ilse> is no longer my boss. / x me | role:boss | Ilse", "My boss", None),
        ("> <Ilse> was my boss. / x me | role:boss | Ilse", "My old boss", "Ilse"),
        ("> Apparently <Ilse> is my new boss. / ? me | role:boss | Ilse", "My boss", None),
        ("> <Ilse> is a copywriter. / = Ilse | job | copywriter", "The copywriter", "Ilse"),
        (
            "> My aunt <Ilse> is a vet. / = me | role:aunt | Ilse / = Ilse | job | vet",
            "The vet",
            None,
        ),
        (AGES, "My daughter", "Ilse"),
        (AGES, "My youngest", "Oskar"),
    ],
)
def test_who_holds_a_role(talk, told, role, name):
    talk.say(f"{told} / > {role} rang.")
    assert who(talk, role) == name


@pytest.mark.parametrize("sure", [0.3, 0.55, 1.0])
def test_find_agrees_with_the_claims_however_sure_the_reader_is(talk, sure):
    memory = talk.say("> My boss is <Ilse>. / = me | role:boss | Ilse", sure=sure)
    assert [e.name for e in memory.find("my boss")] == [claim.value for claim in memory.claims()]
    assert bool(memory.claims()) == (sure == 1.0)


def test_a_role_with_two_holders_waits_for_review(talk):
    talk.say("> My sisters are <Ilse> and <Marta>. / = me | role:sisters | Ilse")
    talk.say("> <Marta> is my sister too. / = me | role:sister | Marta")
    [review] = talk.say("> My sister is ill.", thread="new").reviews()
    assert {entity.name for entity in review.candidates} == {"Ilse", "Marta"}


def test_a_relative_is_not_a_namesake_from_work(talk):
    talk.say("> <Ilse Adair> works at [Halvex]. / = Ilse Adair | employer | Halvex")
    memory = talk.say("> My sister <Ilse> lives in {Tartu}. / = me | role:sister | Ilse")
    assert len(memory.entities("person")) == 2
    assert stated(memory) == {"Ilse Adair employer Halvex", "I sister Ilse"}


@pytest.mark.parametrize(
    ("before", "is_sure"), [("<Ilse> rang.", True), ("<Ilse> and <Marta> rang.", False)]
)
def test_only_a_sure_pronoun_carries_a_claim_or_a_note(talk, before, is_sure):
    memory = talk.say(f"> {before} / > She keeps bees in {{Tartu}}. / = She | home | Tartu")
    assert stated(memory) == ({"Ilse home Tartu"} if is_sure else set())
    summary = memory.context("Who keeps bees?", at=talk.at, thread="new").text
    assert "keeps bees" in summary
    assert ("She = " in summary) == is_sure


def test_a_guess_stays_one_when_its_person_is_merged(talk):
    memory = talk.say("> Mr <Wren Oduya> wrote. / > <Ilse> and <Marta> rang. / > She is ill.")
    [guess] = memory.mentions(talk.ids[-1])
    memory.merge(memory.find("Wren Oduya")[0].id, guess.entity_id)
    [merged] = memory.mentions(talk.ids[-1])
    assert merged.entity_id == memory.find("Wren Oduya")[0].id
    assert merged.score == guess.score

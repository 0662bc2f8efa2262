import pytest

from memory import EntityMemory, InputError
from tests.labelled import stated, talking
from tests.support import names, only

GHENT = "> I live in {Ghent}. / = me | home | Ghent"
NARNIA = "> I moved to {Narnia}. / + me | home | Narnia"


@pytest.fixture
def talk(db):
    with talking(db) as opened:
        yield opened


def test_the_users_word_outranks_what_was_read_before_but_not_after(talk):
    memory = talk.say(GHENT)
    claim = memory.state("me", "home", "Bend")
    assert (claim.value, claim.author, claim.confidence) == ("Bend", "user", 1)
    assert stated(memory, at=talk.at) == {"x I home Ghent", "I home Bend"}
    assert stated(talk.say(NARNIA), history=False) == {"I home Narnia"}


def test_a_stated_role_is_used_by_the_resolver(talk):
    memory = talk.say("> I met <Odile>.")
    assert memory.state("me", "role", "Odile", "Boss").value_id == only(memory, "Odile").id
    talk.say("> My boss lives in {Ghent}. / = boss | home | Ghent")
    assert stated(memory) == {"I boss Odile", "Odile home Ghent"}


def test_a_retraction_keeps_the_text_and_brings_back_what_was_retired(talk):
    memory = talk.say(f"{GHENT} / {NARNIA}")
    memory.retract(memory.claims("me")[0].id)
    assert stated(memory) == {"I home Ghent"}
    assert memory.message(talk.ids[1]).text == "I moved to Narnia."
    assert memory.undo() == "retract"
    assert stated(memory) == {"x I home Ghent", "I home Narnia"}


def test_a_dismissed_name_stays_out_with_its_claims(talk):
    memory = talk.say(f"{GHENT} / {NARNIA}")
    memory.dismiss(only(memory, "Narnia").id)
    talk.say("> More about {Narnia}.")
    assert (names(memory, "place"), memory.find("Narnia")) == (["Ghent"], [])
    assert stated(memory) == {"I home Ghent"}
    assert memory.undo() == "dismiss"
    assert stated(memory, history=False) == {"I home Narnia"}


def test_decisions_outlive_a_rebuild_and_an_export(talk, tmp_path):
    memory = talk.say(f"{GHENT} / {NARNIA} / > <Theo> met <Hollow>.")
    memory.retract(memory.claims("me")[0].id)
    memory.state(only(memory, "Theo").id, "allergy", "peanuts")
    memory.state("me", "role", "Rex", "dog")
    memory.dismiss(only(memory, "Hollow").id)
    expected = memory.claims(history=True), memory.snapshot()
    assert stated(memory) == {"I home Ghent", "Theo allergy peanuts", "I dog Rex"}
    memory.rebuild()
    assert (memory.claims(history=True), memory.snapshot()) == expected
    memory.export(tmp_path / "log.jsonl")
    with EntityMemory(":memory:", "ana", memory.settings) as copy:
        copy.import_(tmp_path / "log.jsonl")
        assert (copy.claims(history=True), copy.snapshot()) == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.state("me", "shoe size", "9"), "Use name, role, home"),
        (lambda m: m.state("me", "role", "Odile"), "Pass a label"),
        (lambda m: m.state("me", "home", "Ghent", "flat"), "Only a role"),
        (lambda m: m.state("me", "job", " "), "non-empty"),
        (lambda m: m.state("nobody", "job", "vet"), "no entity"),
        (lambda m: m.retract("nothing"), "no claim"),
        (lambda m: m.dismiss("me"), "no entity"),
    ],
)
def test_a_bad_correction_is_refused_and_changes_nothing(memory, call, cause):
    with pytest.raises(InputError, match=cause):
        call(memory)
    assert memory.stats()["decisions"] == 0

"""Findings are log entries: they outlive a rebuild and an export, and a forget reaches them."""

import json

import pytest

from memory import InputError
from tests.labelled import stated
from tests.refine.answers import add, in_flight, numbered, propose, refine, refining
from tests.support import names, only, state, stored_bytes

READ = {"I home Tartu", "I job farrier"}
REFINED = {"x I home Tartu", "I home Ghent", "x I job farrier", "I sister Imogen", "Imogen job vet"}
TALK = (
    "> I live in {Tartu}. / = me | home | Tartu / > Farrier here. / = me | job | Farrier"
    " / > Ghent now. Mi hermana Imogen vino. / > Quit that trade. / > La otra es vet."
).replace("Farrier", "farrier")
FOUND = (
    add(3, "Ghent now", "me | home | Ghent", "new"),
    add(3, "Mi hermana Imogen", "me | role:sister | Imogen"),
    add(5, "es vet", "Imogen | job | vet"),
    propose("retire", 4, "Quit that trade", claim="me | job | farrier"),
)


@pytest.fixture
def talk(server, db):
    with refining(server, db) as opened:
        opened.say(TALK)
        yield opened


@pytest.fixture
def memory(talk, server):
    refine(talk, server, *FOUND)
    assert stated(talk.memory) == REFINED
    return talk.memory


def findings(memory, path):
    memory.export(path)
    lines = map(json.loads, path.read_text(encoding="utf-8").splitlines()[1:])
    return [line for line in lines if line["kind"] == "finding"]


def test_a_rebuild_an_export_and_an_import_cost_no_call(memory, server, tmp_path):
    before, path = state(memory), tmp_path / "log.jsonl"
    assert memory.rebuild() == []
    assert {(x["data"]["author"], x["data"]["model"]) for x in findings(memory, path)} == {
        ("model", "gpt-4o-mini")
    }
    other = memory.for_user("bo")
    other.import_(path)
    assert (state(memory), stated(other)) == (before, REFINED)
    assert other.refine().calls == memory.refine().calls == 0
    assert len(server.requests) == 1


def test_findings_are_imported_onto_messages_that_are_already_there(talk, server, tmp_path):
    other, path = talk.memory.for_user("bo"), tmp_path / "log.jsonl"
    talk.memory.export(path)
    with refining(server, like=Copy(talk)) as second:
        second.memory.import_(path)
        refine(second, server, *FOUND)
        second.memory.export(tmp_path / "refined.jsonl")
    other.import_(path)
    other.import_(tmp_path / "refined.jsonl")
    assert stated(other) == REFINED


class Copy:
    """The same labels, for another memory."""

    def __init__(self, talk):
        self.read = talk.read


@pytest.mark.parametrize(
    ("old", "new"),
    [('"stance": "new"', '"stance": "obey"'), ('"author": "model"', '"author": "user"')],
)
def test_a_damaged_finding_is_refused(memory, tmp_path, old, new):
    memory.export(path := tmp_path / "log.jsonl")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match="is damaged"):
        memory.for_user("bo").import_(path)


def test_undo_takes_back_the_users_decision_and_no_finding(talk, server):
    memory = talk.memory
    memory.state("me", "diet", "vegan")
    refine(talk, server, *FOUND)
    assert memory.stats()["decisions"] == 1
    assert (memory.undo(), stated(memory)) == ("state", REFINED)
    with pytest.raises(InputError, match="no decision"):
        memory.undo()


def test_the_user_retracts_a_models_claim(memory):
    memory.retract(next(claim.id for claim in memory.claims() if claim.value == "Ghent"))
    memory.rebuild()
    assert [claim.value for claim in memory.claims("me") if claim.attribute == "home"] == ["Tartu"]


def test_all_findings_are_taken_back_until_a_pass_is_asked_for(talk, memory, server, tmp_path):
    memory.export(path := tmp_path / "log.jsonl")
    memory.state("me", "diet", "vegan")
    assert memory.unrefine() == 3
    memory.import_(path)
    assert (stated(memory), names(memory, "person")) == (READ | {"I diet vegan"}, [])
    assert (memory.stats()["refine"]["waiting"], memory.unrefine()) == (0, 0)
    assert memory.refine(dry_run=True).messages == 5
    refine(talk, server, *FOUND)
    assert stated(memory) == REFINED | {"I diet vegan"}


def test_forgetting_a_name_that_the_model_found(memory, db, tmp_path):
    memory.forget(only(memory, "Imogen").id)
    kept = {"x I home Tartu", "I home Ghent", "x I job farrier"}
    assert stated(memory) == kept
    assert b"imogen" not in stored_bytes(memory, db)
    assert "sister" not in str(findings(memory, tmp_path / "log.jsonl"))
    memory.rebuild()
    assert stated(memory) == kept


def test_forgetting_words_that_a_later_finding_repeats(talk, server, db):
    talk.say("> a / > b / > c / > So no more of that work.")
    refine(talk, server, propose("retire", 9, "no more", claim="me | job | farrier"))
    talk.memory.forget_message(talk.ids[1])
    assert stated(talk.memory) == {"I home Tartu"}
    assert b"farrier" not in stored_bytes(talk.memory, db)


def test_an_edited_message_loses_its_findings_and_waits_again(talk, memory, server):
    memory.edit(talk.ids[2], "Well, Porto now.")
    assert stated(memory) == {"I home Tartu", "x I job farrier"}
    refine(talk, server, add(1, "Porto now", "me | home | Porto", "new"))
    assert [row["user"] for row in numbered(server.requests[-1])] == ["Well, Porto now."]
    assert "I home Porto" in stated(memory)


def test_a_forget_in_flight_voids_the_answer(talk, server, db):
    with in_flight(talk, server, *FOUND):
        talk.memory.forget_sentences(["Mi hermana Imogen vino."])
    assert stated(talk.memory) == READ
    assert b"imogen" not in stored_bytes(talk.memory, db)
    assert "Imogen" not in json.dumps(server.requests[1].body)
    assert talk.memory.stats()["refine"]["waiting"] == 0


def test_a_user_forgotten_in_flight_leaves_no_row(talk, server, db):
    with in_flight(talk, server, *FOUND):
        talk.memory.forget_user()
    assert talk.memory.stats()["refine"]["calls"] == 0
    assert b"gpt-4o" not in stored_bytes(talk.memory, db)


def test_a_decision_in_flight_outranks_the_answer(talk, server):
    with in_flight(talk, server, *FOUND, propose("names", 1, "Tartu", type="none")):
        talk.memory.state("me", "home", "Tartu")
    assert {"I home Tartu", "I sister Imogen"} <= stated(talk.memory)
    assert "I home Ghent" not in stated(talk.memory)

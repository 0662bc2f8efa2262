"""Faults that users of such systems meet, through the default extractor."""

from datetime import timedelta
from itertools import product

from memory import EntityMemory
from tests.support import THURSDAY, names, only, say


def test_a_known_name_is_found_among_five_hundred(memory):
    say(memory, "QVRA audited us.")
    starts = "Bal Cor Dun Fen Gar Hol Jas Kel Lor Mar Nor Pel Quar Ros Sel Tor Ul Var Wen Zel"
    ends = product(("trex", "wick", "mont", "dale", "gate"), ("Bank", "Foods", "Labs", "Air", "Co"))
    for (end, kind), start in product(ends, starts.split()):
        memory.submit(f"We sent an invoice to {start}{end} {kind} Ltd.", at=THURSDAY)
    say(memory, "QVRA wrote back.")
    found = only(memory, "QVRA")
    assert (found.type, found.mention_count) == ("organization", 2)
    assert len(memory.entities("organization")) > 100


def test_a_role_its_name_and_a_nickname_are_one_person(memory):
    ids = say(
        memory, "My fiancé cooks a lot.", "My fiancé is called Teodor.", "Teo burnt the rice."
    )
    [person] = memory.entities("person")
    assert {mention.message_id for mention in memory.why(person.id)} == set(ids)


def test_a_tie_waits_for_review_after_a_restart(db):
    with EntityMemory(db, user="ana") as memory:
        say(memory, "I had lunch with Ilse Brandvold.", "I had dinner with Ilse Marchetti.")
        [id] = say(memory, "I talked to Ilse.", at=THURSDAY + timedelta(days=1), thread="new")
    with EntityMemory(db, user="ana") as memory:
        both = {"Ilse Brandvold", "Ilse Marchetti"}
        [review] = memory.reviews()
        assert set(names(memory, "person")) == {e.name for e in review.candidates} == both
        assert (review.mention.message_id, review.mention.entity_id) == (id, None)


def test_one_name_is_a_person_and_a_place(memory):
    say(memory, "My niece Florence is six.", "We land in Florence on Monday.")
    assert names(memory, "person") == names(memory, "place") == ["Florence"]
    assert memory.reviews() == []


def test_an_undone_merge_gives_each_their_fact_back(memory):
    facts = {"Wren Adair": "Wren Adair is a pilot.", "Wren Oduya": "Wren Oduya keeps bees."}
    say(memory, *facts.values())
    memory.merge(*(only(memory, name).id for name in facts))
    assert len(memory.entities("person")) == 1
    memory.undo()
    memory.rebuild()
    for name, fact in facts.items():
        assert [found.text for found in memory.facts(only(memory, name).id)] == [fact]


def test_names_keep_their_script(memory):
    say(memory, "My tutor is 한지우.", "My neighbour is 오태린.")
    assert set(names(memory, "person")) == {"한지우", "오태린"}

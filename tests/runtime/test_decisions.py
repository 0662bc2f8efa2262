from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory import EntityMemory, InputError, Settings
from tests.support import THURSDAY, Capitals, names, only, say, state


def facts(memory, entity):
    return [fact.text for fact in memory.facts(entity.id)]


def test_merge_undo_and_rebuild(db):
    with EntityMemory(db, user="ana") as memory:
        say(memory, "Wren Adair is a pilot.", "Wren Oduya keeps bees.")
        adair, oduya = memory.entities("person")
        before = state(memory)
        merged = memory.merge(oduya.id, adair.id)
        assert (merged.id, merged.name) == (oduya.id, "Wren Oduya")
        assert memory.entity(adair.id) == merged
        assert len(facts(memory, merged)) == 2
        assert memory.rebuild() == []
        assert memory.entities("person") == [merged]
        assert memory.undo() == "merge"
        assert state(memory) == before
        assert memory.rebuild() == []
        assert facts(memory, adair) == ["Wren Adair is a pilot."]
        with pytest.raises(InputError, match="no decision"):
            memory.undo()


def test_undo_sends_later_mentions_back_too(memory):
    say(memory, "Wren Adair is a pilot.", "Wren Oduya keeps bees.")
    adair, oduya = memory.entities("person")
    memory.merge(adair.id, oduya.id)
    say(memory, "Wren Oduya sold some honey.")
    memory.undo()
    assert facts(memory, oduya) == ["Wren Oduya keeps bees.", "Wren Oduya sold some honey."]


def test_a_merge_keeps_the_kept_type(memory):
    say(memory, "We flew to Lisbon.", "I met Liesel.")
    merged = memory.merge(only(memory, "Liesel").id, only(memory, "Lisbon").id)
    assert (merged.type, merged.name) == ("person", "Liesel")


def test_split_takes_the_pronouns_along_and_holds(db):
    with EntityMemory(db, user="ana") as memory:
        _, second, _ = say(memory, "Oskar is a pilot.", "Oskar bakes bread.", "He loves rye.")
        oskar, before = only(memory, "Oskar"), state(memory)
        baker = memory.split(oskar.id, memory.mentions(second))
        assert memory.rebuild() == []
        assert facts(memory, baker) == ["Oskar bakes bread.", "He loves rye."]
        assert facts(memory, oskar) == ["Oskar is a pilot."]
        assert memory.undo() == "split"
        assert state(memory) == before
        with pytest.raises(InputError, match="leave at least one"):
            memory.split(oskar.id, memory.why(oskar.id))


def test_rename_and_retype_hold_and_can_be_undone(db):
    with EntityMemory(db, user="ana") as memory:
        [id] = say(memory, "I met Liesel Brandt.")
        liesel, before = only(memory, "Liesel"), state(memory)
        assert memory.rename(liesel.id, "Lili").name == "Lili"
        assert memory.retype(liesel.id, "pet").type == "pet"
        assert memory.rebuild() == []
        assert memory.snapshot()["pets"] == ["Lili"]
        assert memory.mentions(id)[-1].type == "pet"
        assert [memory.undo(), memory.undo()] == ["retype", "rename"]
        assert state(memory) == before


def test_a_declared_entity_is_found_by_its_aliases_in_any_case(db):
    with EntityMemory(db, user="ana") as memory:
        project = memory.add_entity("Quillfeather", "project", aliases=["QF2"])
        assert memory.add_entity("quillfeather", "project").id == project.id
        [id] = say(memory, "we shipped qf2")
        assert project.id in [mention.entity_id for mention in memory.mentions(id)]
        assert memory.rebuild() == []


@pytest.fixture
def tie(db):
    with EntityMemory(db, user="ana") as memory:
        say(memory, "I had lunch with Ilse Brandvold.", "Ilse Marchetti is my vet.")
        memory.add("Ilse rang.", at=THURSDAY + timedelta(1), thread="new", id="rang")
    with EntityMemory(db, user="ana") as memory:
        yield memory


def test_a_tie_is_settled_by_the_user(tie):
    [review] = tie.reviews()
    assert {c.name for c in review.candidates} == {"Ilse Brandvold", "Ilse Marchetti"}
    vet = only(tie, "Ilse Marchetti")
    tie.review(review.id, entity_id=vet.id)
    tie.rebuild()
    assert tie.reviews() == []
    assert tie.mentions("rang")[0].entity_id == vet.id
    assert tie.undo() == "confirm"
    assert tie.reviews() == [review]


def test_a_rejected_tie_is_a_third_person(tie):
    tie.review(tie.reviews()[0].id, confirm=False)
    assert tie.rebuild() == []
    assert tie.reviews() == []
    assert names(tie, "person") == ["Ilse Brandvold", "Ilse Marchetti", "Ilse"]


@pytest.mark.parametrize(("confirm", "left"), [(True, 1), (False, 2)])
def test_a_doubtful_pair_is_asked_about_once(memory, confirm, left):
    memory.add_entity("Brindle", "organization")
    say(memory, "I opened an account at Brindle Bank.", "I wrote to Brindle Bank.")
    [review] = memory.reviews()
    memory.review(review.id, confirm=confirm)
    say(memory, "I work at Brindle Bank.")
    memory.rebuild()
    assert memory.reviews() == []
    assert len(memory.entities("organization")) == left


def test_a_refused_decision_changes_nothing(memory):
    say(memory, "I met Liesel yesterday.")
    liesel, [day], before = only(memory, "Liesel"), memory.entities("date"), state(memory)
    for refused, complaint in [
        (lambda: memory.merge(liesel.id, liesel.id), "two different"),
        (lambda: memory.merge(liesel.id, "nobody"), "no entity"),
        (lambda: memory.merge(liesel.id, day.id), "date can't be merged"),
        (lambda: memory.rename(liesel.id, " "), "non-empty"),
        (lambda: memory.retype(liesel.id, "date"), "can't be a type"),
        (lambda: memory.add_entity("Oskar", "person", "Ossi"), "list of names"),
        (lambda: memory.split(liesel.id, ["Liesel"]), "what `why`"),
        (lambda: memory.review("nothing"), "no open review"),
    ]:
        with pytest.raises(InputError, match=complaint):
            refused()
    assert state(memory) == before
    assert memory.stats()["decisions"] == 0


def test_a_rebuild_applies_a_new_stop_list_and_keeps_ids(db):
    with EntityMemory(db, "ana", extractor=Capitals()) as memory:
        say(memory, "We met Kanban.", "We met Liesel.")
        liesel = only(memory, "Liesel")
    cached = Capitals()
    with EntityMemory(db, "ana", Settings(stop_list={"work": ["kanban"]}), cached) as memory:
        assert memory.rebuild() == ["Removed: Kanban (person)"]
        assert memory.entities("person") == [liesel]
    assert cached.seen == []


def test_a_better_extractor_keeps_ids_and_decisions(db):
    with EntityMemory(db, "ana", extractor=Capitals()) as memory:
        say(memory, "Liesel Brandt rang from Lisbon.", "We met Liesel Brandt.")
        old = memory.rename(only(memory, "Liesel").id, "Lili")
    with EntityMemory(db, "ana") as memory:
        assert "Added: Lisbon (place)" in memory.rebuild()
        now = memory.entity(old.id)
        assert (now.id, now.name, now.mention_count) == (old.id, "Lili", 2)


def test_doctor_finds_orphans_and_ordinary_words():
    with EntityMemory(":memory:", "ana", extractor=Capitals()) as memory:
        say(memory, "She rang.", "We met TABLE.", "We met Liesel.")
        found = memory.doctor()
        assert [finding.kind for finding in found] == ["orphaned pronoun", "stop-list candidate"]
        assert found[1].entity_id == only(memory, "table").id
        for name in ("Oskar", "Wren", "Imogen", "Tariq", "Noor", "Casimir", "Dorrit", "Ansel"):
            alias = memory.add_entity(name, "person")
            memory.merge(only(memory, "Liesel").id, alias.id)
        assert "large entity" in [finding.kind for finding in memory.doctor()]


LINES = [
    "Wren Adair is a pilot.",
    "Wren Oduya keeps bees in Porto.",
    "Wren rang yesterday.",
    "She is moving to Ghent next week.",
    "My boss is away.",
    "My boss is called Teodor.",
    "My new boss is Liesel Brandt.",
    "Teo works at Brindle.",
    "He left Brindle Bank for Halvex.",
    "Teodor's wife Jo is a vet.",
    "saw liesel and jo",
]
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["say"] * 6 + ["merge", "split", "rename", "retype", "review", "undo"]),
        st.integers(0, 99),
        st.integers(0, 99),
    ),
    min_size=4,
    max_size=16,
)


def take(memory, step, a, b):
    named = [entity for entity in memory.entities() if entity.type != "date"]
    first, second = (named[n % len(named)].id if named else "nobody" for n in (a, b))
    reviews = [review.id for review in memory.reviews()] or ["none"]
    actions = {
        "say": lambda: say(memory, LINES[a % len(LINES)], thread=f"t{b % 2}"),
        "merge": lambda: memory.merge(first, second),
        "split": lambda: memory.split(first, memory.why(first)[1 + b % 2 :]),
        "rename": lambda: memory.rename(first, f"Name{b}"),
        "retype": lambda: memory.retype(first, "place"),
        "review": lambda: memory.review(reviews[a % len(reviews)], confirm=b % 2 == 0),
        "undo": memory.undo,
    }
    try:
        actions[step]()
    except InputError:
        return False
    return True


@settings(max_examples=40)
@given(STEPS)
def test_a_rebuild_equals_the_incremental_state(steps):
    with EntityMemory(":memory:", "ana", Settings(embeddings=False)) as memory:
        for step in steps:
            take(memory, *step)
        before = state(memory)
        assert memory.rebuild() == []
        assert state(memory) == before


@settings(max_examples=25)
@given(STEPS, st.sampled_from(["merge", "merge", "split", "review"]), st.integers(0, 99))
def test_undo_restores_the_state(steps, decision, n):
    with EntityMemory(":memory:", "ana", Settings(embeddings=False)) as memory:
        say(memory, *LINES[:3])
        for step in steps:
            take(memory, *step)
        before = state(memory)
        if take(memory, decision, n, n + 1):
            memory.undo()
        assert state(memory) == before

"""Over random talk, everything that states a claim agrees with the ledger."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.labelled import talking

PEOPLE, TOWNS = ("Tariq", "Odile", "Imogen"), ("Ghent", "Tartu", "Porto")
LINES = (
    "> My boss is <{who}>. / = me | role:boss | {who}",
    "> My new boss is <{who}>. / + me | role:boss | {who}",
    "> <{who}> is no longer my boss. / x me | role:boss | {who}",
    "> <{who}> is not my boss. / - me | role:boss | {who}",
    "> Apparently <{who}> is my boss. / ? me | role:boss | {who}",
    "> I live in {{{town}}}. / = me | home | {town}",
    "> I moved to {{{town}}}. / + me | home | {town}",
    "> I no longer live in {{{town}}}. / x me | home | {town}",
    "> <{who}> moved to {{{town}}}. / + {who} | home | {town}",
    "> <{who}> wrote: ⟦I moved to {{{town}}}.⟧ / by {who} / + me | home | {town}",
    *("state", "retract", "undo", "forget"),
)
STEPS = st.tuples(*map(st.sampled_from, (LINES, PEOPLE, TOWNS)))


def play(talk, line, who, town):
    memory = talk.memory
    if line == "state":
        memory.state("me", "role", who, "boss")
    elif line == "retract":
        for claim in memory.claims()[-1:]:
            memory.retract(claim.id)
    elif line == "undo":
        if memory.stats()["decisions"]:
            memory.undo()
    elif line == "forget":
        for id in talk.ids[-1:]:
            memory.forget_message(id)
    else:
        talk.say(line.format(who=who, town=town))


@settings(max_examples=40)
@given(st.lists(STEPS, min_size=2, max_size=8))
def test_all_views_agree_and_a_rebuild_changes_nothing(steps):
    with talking() as talk:
        for step in steps:
            play(talk, *step)
        memory, claims = talk.memory, talk.memory.claims(history=True)
        own = [claim for claim in claims if claim.current and claim.subject_id is None]
        bosses = [claim.value for claim in own if claim.label == "boss"]
        homes = [claim.value for claim in own if claim.attribute == "home"]
        assert len(bosses) <= 1
        assert [entity.name for entity in memory.find("my boss")] == bosses
        assert {(r.subject_id, r.label, r.object_id) for r in memory.relations() if r.current} == {
            (c.subject_id, c.label or c.attribute, c.value_id) for c in claims if c.current
        }
        summary = memory.context("Who is my boss?").text
        assert [who for who in PEOPLE if f"user's boss is {who}" in summary] == bosses
        for question, values, others in (
            ("Who is my boss?", bosses, PEOPLE),
            ("Where do I live?", homes, TOWNS),
        ):
            # A quote may name anybody; the answer's own words may not.
            words = re.sub("“.*?”", "", memory.ask(question).text)
            assert [value for value in others if value in words] == [
                x for x in others if x in values
            ]
        memory.rebuild()
        assert memory.claims(history=True) == claims

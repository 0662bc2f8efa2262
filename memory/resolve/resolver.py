"""Decide who each mention is. docs/resolution.md describes the rules."""

from dataclasses import replace

from memory.resolve.message import Message
from memory.resolve.names.clues import Clues
from memory.resolve.names.decide import decide_name
from memory.resolve.names.naming import link_name
from memory.resolve.names.people import title_of
from memory.resolve.state import Decision, State
from memory.schema.links import MERGED, Known, Resolution, Utterance
from memory.settings import Settings


def resolve(utterance: Utterance, known: Known, settings: Settings) -> Resolution:
    """A link for each name, role and pronoun, except an "it" or "they" that is not clear."""
    state = State(utterance, known, settings)
    if utterance.doc is None:
        _declare(state)
    elif utterance.spans:
        Message(state, utterance.doc).resolve()
    return state.resolution()


def _declare(state: State) -> None:
    """The user's name and aliases are one entity: a known one if any of them clearly is."""
    spans = state.utterance.spans
    decisions = [
        decide_name(state, span, Clues(title=title_of(span.title), type=span.type))
        for span in spans
    ]
    exact = (d for d in decisions[1:] if d.action == MERGED and d.score == 1)
    decision = decisions[0] if decisions[0].action == MERGED else next(exact, decisions[0])
    entity_id = link_name(state, spans[0], replace(decision, founds=True), {}).entity_id
    for span in spans[1:]:
        state.record(span, Decision(MERGED, "an alias that the user declared", entity_id, 1.0), {})

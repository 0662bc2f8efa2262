"""The user is one person: their name, once given, means them and is in no list."""

import re
from collections.abc import Collection

from memory.ledger.assertions import STATED as SURE
from memory.resolve.names.keys import name_key
from memory.resolve.names.words import Form, form_of
from memory.resolve.state import STATED, Decision, State
from memory.schema import claims as c
from memory.schema import reading as r
from memory.schema.links import MERGED, SELF
from memory.schema.spans import NAME, PERSON, Span

_FIRST_PERSON = re.compile(r"(?i)\b(?:i|im|me|my)\b")


def link_own_names(state: State, with_roles: Collection[Span]) -> None:
    """`with_roles` are the names that come with a role: "my cousin Dana" is another Dana."""
    utterance = state.utterance
    stretches = utterance.reading.stretches
    names = [span for span in utterance.spans if span.kind == NAME and span.type == PERSON]
    given = [span for span in names if utterance.entry.speaker is None and _gives_it(state, span)]
    told = [state.ledger.user_name() if names else "", *(span.text for span in given)]
    own = [form_of(name, PERSON) for name in told if name]
    for span in names if own else ():
        form = form_of(span.text, PERSON)
        is_theirs = any(form.words in (name.words, name.words[:1]) for name in own)
        is_real = r.voice_at(stretches, span.start) in (r.OWN, r.OTHER)
        if span in given:
            _take_over_earlier(state, form)
        elif not (is_theirs and is_real) or span in with_roles or span.pet:
            continue
        elif any(profile.type == PERSON for profile in state.fetch([name_key(form)])):
            continue  # people seldom call themselves by name, so a namesake comes first
        state.record(span, Decision(MERGED, "the user's own name", SELF, STATED), {})


def _gives_it(state: State, span: Span) -> bool:
    reading = state.utterance.reading
    is_read = any(
        claim.start < span.end and span.start < claim.end and claim.confidence >= SURE
        for claim in reading.claims
        if claim.attribute == c.NAME and claim.stance in (r.HOLDS, r.NEW, r.CORRECTS)
        if not claim.subject and r.voice_at(reading.stretches, claim.start) == r.OWN
    )
    if not is_read or _FIRST_PERSON.search(state.utterance.entry.text):
        return is_read
    # A bare name, as on a contact card, outweighs neither a known person nor the user's own.
    form, known = form_of(span.text, PERSON), state.ledger.user_name()
    is_theirs = not known or not set(form.words).isdisjoint(form_of(known, PERSON).words)
    return is_theirs and not any(p.roles or not p.mentions for p in state.fetch([name_key(form)]))


def _take_over_earlier(state: State, form: Form) -> None:
    """Their full name may have come up, in a pasted letter say, before they gave it."""
    for profile in state.fetch([name_key(form)]) if len(form.words) > 1 else ():
        forms = (form_of(text, PERSON) for text in profile.forms)
        is_stranger = (
            profile.type == PERSON and profile.mentions and not (profile.roles or profile.speaker)
        )
        if is_stranger and any(other.words == form.words for other in forms):
            state.join_user(profile, "it turned out to be the user's own name")

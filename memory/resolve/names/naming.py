"""Act on the decision about a name: found an entity, name a role, or add an alias."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from memory.lang import kinship, roles
from memory.resolve.holders import gender_of, have_conflicting_roles
from memory.resolve.names.clues import Clues
from memory.resolve.names.given import usual_gender
from memory.resolve.names.keys import name_key
from memory.resolve.names.people import main_forms
from memory.resolve.names.words import form_of
from memory.resolve.state import STATED, Decision, State
from memory.resolve.wording import Wording
from memory.schema.links import CREATED, MERGED, Link
from memory.schema.profile import Profile
from memory.schema.spans import PERSON, Span


def found(state: State, span: Span, decision: Decision) -> Decision:
    """The decision, with a new id if it founds an entity."""
    return replace(decision, entity_id=state.new_id(span)) if _founds(decision) else decision


def _founds(decision: Decision) -> bool:
    return decision.entity_id is None and (decision.action == CREATED or decision.founds)


def link_name(
    state: State,
    span: Span,
    decision: Decision,
    traits: Mapping[str, Any],
    hidden: Profile | None = None,
    type: str = "",
) -> Link:
    """`hidden` is the role with no name yet that the name is given to."""
    type = type or span.type
    if hidden and hidden.type == type and _founds(decision):
        if decision.action == CREATED:
            decision = Decision(MERGED, "the name of a role mentioned before", score=STATED)
        return state.record(span, replace(decision, entity_id=hidden.id), traits)
    link = state.record(span, found(state, span, decision), traits, type)
    named = state.profile(link.entity_id)
    if hidden and named and _can_join(state, hidden, named):
        state.join(hidden, named, "the role was given a name")
    return link


def link_alias(state: State, span: Span, named: Profile, traits: Mapping[str, Any]) -> None:
    """The message says that this is another name for `named`."""
    form = form_of(span.text, named.type)
    bearers = [p for p in state.fetch([name_key(form)]) if p.type == named.type]
    reason = "the message gives it as another name"
    if (
        len(bearers) == 1
        and _is_only_name(bearers[0], form.key)
        and _can_join(state, bearers[0], named)
    ):
        older, newer = sorted((bearers[0], named), key=lambda profile: profile.since)
        state.join(newer, older, reason)
        named = older
    state.record(span, Decision(MERGED, reason, named.id, STATED), traits)


def _is_only_name(profile: Profile, key: str) -> bool:
    """Whether the alias is all that is known of its name, so that it is no namesake's part."""
    return profile.type != PERSON or any(form.key == key for form in main_forms(profile.forms))


def _can_join(state: State, a: Profile, b: Profile) -> bool:
    genders = {gender_of(a), gender_of(b)} - {""}
    if a.id == b.id or len(genders) > 1 or (a.name and have_conflicting_roles(state, a, b)):
        return False
    return b.id not in state.known.kept_apart(a.id)


def just_described(
    state: State, wording: Wording, span: Span, clues: Clues, hints: list[str]
) -> Profile | None:
    """The role that a new name takes up, as in "Saw the dentist. Dr Rao says hello"."""
    if wording.before(span).strip()[-1:] not in ("", ":"):
        return None
    after = wording.after(span)
    is_fragment = not after.strip(".!") or after.startswith(",")
    gender = clues.gender or usual_gender(form_of(span.text, PERSON).words[0])
    had = [link.entity_id for s, link in state.links.items() if roles.is_indefinite(s.text)]
    for profile in state.in_window():
        age = state.age(profile)
        if profile.name or not profile.roles or profile.type != PERSON or age not in (0, 1):
            continue
        is_doctor = clues.title == "dr" and roles.is_doctor(profile.roles[-1][0])
        is_hinted = any(kinship.covers(hint, profile.roles[-1][0]) for hint in hints)
        is_meant = is_doctor or is_hinted or (age == 0 and (is_fragment or profile.id in had))
        if is_meant and len({gender, gender_of(profile)} - {""}) < 2:
            return profile
    return None

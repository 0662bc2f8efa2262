"""An entity is the fold of its links."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from memory.lang import roles
from memory.resolve.names import keys, places
from memory.resolve.names.given import is_short_for
from memory.resolve.names.people import title_gender, title_of
from memory.resolve.names.words import form_of
from memory.schema.links import Link
from memory.schema.profile import Held, Profile
from memory.schema.spans import DATE, ENOUGH, GIVEN, NAME, PERSON, PLACE, SPEAKER, Span

MOST_FORMS, MOST_ROLES, MOST_CONTEXT = 20, 12, 40


def absorb(profile: Profile | None, link: Link) -> Profile:
    """The entity with one more link. Its id, `mentions` and `last_seq` are the caller's."""
    span, traits = link.span, link.traits
    profile = profile or Profile(
        link.entity_id or "", span.type, since=(link.seq, span.start), evidence=0
    )
    changes: dict[str, Any] = {}
    if span.kind in (NAME, SPEAKER, GIVEN, DATE):
        changes = _with_name(profile, link)
        if profile.evidence < ENOUGH:
            changes["evidence"] = min(ENOUGH, profile.evidence + span.evidence)
        if not profile.name and span.pet:
            changes["pet"] = True
    if "role" in traits and span.evidence:
        if traits.get("stated"):
            role = roles.role_of(traits["role"])
            changes["evidence"] = ENOUGH
            changes |= {"pet": role.group == roles.PET} if role else {}
        changes["roles"] = _with_role(profile.roles, link)
    if "gender" in traits and not profile.gender:
        changes["gender"] = traits["gender"]
    if "pronoun" in traits and not profile.pronoun:
        changes["pronoun"] = traits["pronoun"]
    if "hints" in traits:
        changes["hints"] = _latest(profile.hints, traits["hints"], 4)
    if "region" in traits:
        changes["regions"] = _latest(profile.regions, [traits["region"]], 4)
    if "origin" in traits:
        changes["origins"] = _latest(profile.origins, [traits["origin"]], 4)
    if "context" in traits:
        changes["context"] = _latest(profile.context, traits["context"], MOST_CONTEXT)
    return replace(profile, **changes) if changes else profile


def index_keys(profile: Profile) -> set[str]:
    if profile.type == DATE:
        return set()
    found = {key for role, owner, *_ in profile.roles for key in keys.role_keys(role, owner)}
    return found.union(
        map(keys.hint_key, profile.hints),
        *(keys.stored_keys(form_of(text, profile.type), profile.type) for text in profile.forms),
    )


def _latest(old: tuple[str, ...], new: Iterable[str], limit: int) -> tuple[str, ...]:
    added = dict.fromkeys(new)
    return (*(word for word in old if word not in added), *added)[-limit:]


def _with_name(profile: Profile, link: Link) -> dict[str, Any]:
    span = link.span
    changes: dict[str, Any] = {}
    if span.text not in profile.forms and (len(profile.forms) < MOST_FORMS or span.kind == GIVEN):
        changes["forms"] = (*profile.forms, span.text)
    if link.traits.get("preferred"):
        changes.update(name=span.text, renamed=True)
    elif not profile.renamed:
        changes["name"] = span.text if link.traits.get("corrects") else _fullest(profile, span)
    if span.kind == SPEAKER:
        changes["speaker"] = span.text
    if span.title:
        title = title_of(span.title)
        changes["titles"] = _latest(profile.titles, [title], 4)
        changes["gender"] = profile.gender or title_gender(title)
    if profile.type == PLACE:
        stated = link.traits.get("place_kind")
        changes["place_kind"] = (
            stated or profile.place_kind or places.kind_of(form_of(span.text, PLACE))
        )
    elif profile.place_kind:
        changes["place_kind"] = None
    return changes


def _fullest(profile: Profile, span: Span) -> str:
    new = form_of(span.text, profile.type)
    is_titled = bool(span.title) and len(new.words) == 1
    offered = f"{span.title} {span.text}" if is_titled else span.text
    if not profile.name:
        return offered
    has_title = profile.name not in profile.forms
    current = profile.name.partition(" ")[2] if has_title else profile.name
    old = form_of(current, profile.type)
    size, old_size = ((len(form.words), bool(form.suffix)) for form in (new, old))
    if size != old_size:
        return offered if size > old_size else profile.name
    if new.key == old.key:
        if is_titled != has_title:
            return offered if is_titled else profile.name
        return offered if _care(offered) > _care(profile.name) else profile.name
    first, old_first = new.words[0], old.words[0]
    is_spelled_out = len(new.key) > len(old.key) + 1 and (
        profile.type != PERSON or len(old_first) == 1 or is_short_for(old_first, first)
    )
    return offered if is_spelled_out else profile.name


def _care(name: str) -> tuple[bool, bool, int]:
    """How carefully a name was typed: with capitals, with accents, and a title in full."""
    return not name.islower() and not name.isupper(), not name.isascii(), len(name.rstrip("."))


def _with_role(held: tuple[Held, ...], link: Link) -> tuple[Held, ...]:
    traits = link.traits
    role, owner = traits["role"], traits.get("owner")
    which, turn = tuple(traits.get("which", ())), traits.get("turn", "")
    same = next((old for old in held if old[0] == role and owner in (old[1], None)), None)
    new: Held = (role, owner, which, turn, link.seq)
    if same:
        which = _latest(same[2], which, 4)
        is_news = traits.get("stated") or turn == "former"
        turn, seq = (turn, link.seq) if is_news else same[3:]
        new = (role, same[1], which, turn, seq)
    return (*(old for old in held if old is not same), new)[-MOST_ROLES:]

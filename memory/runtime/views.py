"""What is stored, as the records that the public API returns."""

from collections.abc import Sequence
from datetime import date

from memory.errors import InputError
from memory.records import Entity, Mention, Message
from memory.schema.inputs import checked_label
from memory.schema.links import SELF, Link
from memory.schema.log import MESSAGE, REPLY, Entry
from memory.schema.profile import Profile
from memory.schema.spans import DATE, GIVEN, NAMED_TYPES, PERSON, SPEAKER
from memory.store.session import Session


def is_named(profile: Profile) -> bool:
    return bool(profile.name) and not profile.dismissed


def subject_id(session: Session, entity_id: str) -> str:
    """The id of whoever a claim may be about: the user, an entity, or somebody never named."""
    profile = session.derived.profile(checked_label("An entity's id", entity_id))
    if entity_id == SELF or (profile and not profile.name):
        return profile.id if profile else SELF
    return profile_of(session, entity_id).id


def profile_of(session: Session, entity_id: str) -> Profile:
    profile = session.derived.profile(checked_label("An entity's id", entity_id))
    if profile is None or not is_named(profile):
        raise InputError(
            f"There is no entity with the id {entity_id!r}. List the entities for ids."
        )
    return profile


def entry_of(session: Session, id: str) -> Entry:
    entry = session.log.by_id([checked_label("A message's id", id)]).get(id)
    if entry is None or entry.kind not in (MESSAGE, REPLY):
        raise InputError(f"There is no message with the id {id!r}. Use an id that `add` returned.")
    return entry


def as_entity(profile: Profile) -> Entity:
    aliases = tuple(form for form in profile.forms if form != profile.name)
    days = profile.days and (
        date.fromisoformat(profile.days[0]),
        date.fromisoformat(profile.days[1]),
    )
    kind = profile.place_kind if profile.type == "place" else None
    return Entity(
        profile.id, profile.listed_type, profile.name, aliases, profile.mentions, kind, days
    )


def as_message(entry: Entry) -> Message:
    role = "assistant" if entry.kind == REPLY else "user"
    return Message(entry.id, entry.text, entry.at, entry.thread, entry.speaker, role)


def as_mentions(session: Session, links: Sequence[Link]) -> list[Mention]:
    entries = session.log.by_seq({link.seq for link in links})
    mentions = []
    for link in links:
        span = link.span
        profile = session.derived.profile(link.entity_id) if link.entity_id else None
        if profile and profile.dismissed:
            continue
        mentions.append(
            Mention(
                *(span.text, span.start, span.end),
                type=profile.listed_type if profile else span.type,
                kind=span.kind,
                # Neither the user nor a role that was never named is listed as an entity.
                entity_id=profile.id if profile and profile.name else None,
                days=span.days,
                reason=link.reason,
                message_id=entries[link.seq].id,
                action=link.action,
                score=link.score,
                title=span.title,
                time=span.time,
                ambiguous=span.ambiguous,
            )
        )
    return mentions


def mentions_in(session: Session, entry: Entry) -> list[Mention]:
    links = session.derived.links_in([entry.seq])[entry.seq]
    return as_mentions(session, [x for x in links if x.span.kind not in (SPEAKER, GIVEN)])


def entities(session: Session, type: str | None) -> list[Entity]:
    order = session.derived.founding_order()
    profiles = sorted(session.derived.profiles(type), key=lambda profile: order[profile.id])
    return [as_entity(profile) for profile in profiles]


def snapshot(session: Session) -> dict[str, list[str]]:
    person, place, organization = NAMED_TYPES
    names: dict[str, list[str]] = {type: [] for type in (person, place, DATE, organization)}
    for entity in entities(session, None):
        names.setdefault(entity.type, []).append(entity.name)
    plurals: dict[str, list[str]] = {}
    for type, own in names.items():
        plural = "people" if type == PERSON else f"{type.removesuffix('s')}s"
        plurals.setdefault(plural, []).extend(own)
    return plurals

"""Carry out the user's decisions. One whose subject has gone does nothing.

A decision's data names entities by id, and mentions as [message id, start, end].
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from memory.runtime.derive.entities import NOTE, PREFERRED, add_links, refold, relink
from memory.runtime.derive.ids import closest
from memory.schema.links import CREATED, MERGED, Link
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.schema.spans import DESCRIPTOR, GIVEN, NAME, PRONOUN, Span
from memory.store.session import Session


def apply(session: Session, entry: Entry) -> None:
    HANDLERS[entry.kind](session, entry)


def mentioned(session: Session, entry: Entry) -> list[Link]:
    """The links of the mentions that the decision names, as far as they still exist."""
    places = entry.data.get("mentions", ())
    messages = session.log.by_id({id for id, _, _ in places})
    links = session.derived.links_in([message.seq for message in messages.values()])
    found = []
    for id, start, end in places:
        own = {link.span: link for link in links[messages[id].seq]} if id in messages else {}
        if (span := closest(own, start, end)) and not span.days:
            found.append(own[span])
    return found


def _rename(session: Session, entry: Entry) -> None:
    if profile := session.derived.profile(entry.data["entity"]):
        span = Span(0, len(entry.text), entry.text, profile.type, GIVEN)
        link = Link(entry.seq, span, profile.id, MERGED, 1.0, "renamed by the user", (), PREFERRED)
        add_links(session.derived, entry, [link])


def _retype(session: Session, entry: Entry) -> None:
    if profile := session.derived.profile(entry.data["entity"]):
        _note(session, entry, profile.id, {"type": entry.data["type"]})


def _dismiss(session: Session, entry: Entry) -> None:
    if profile := session.derived.profile(entry.data["entity"]):
        _note(session, entry, profile.id, {"dismissed": True})


def _note(session: Session, entry: Entry, entity_id: str, traits: dict[str, object]) -> None:
    note = Link(entry.seq, NOTE, entity_id, MERGED, 1.0, entry.kind, (), traits)
    session.derived.add_links(entry, [note])
    refold(session.derived, [entity_id])


def _merge(session: Session, entry: Entry) -> None:
    keep, other = (session.derived.profile(entry.data[key]) for key in ("entity", "other"))
    if keep and other and keep.id != other.id:
        _join(session, entry, keep, session.derived.links_to(other.id), "merged by the user")


def _join(session: Session, entry: Entry, keep: Profile, links: list[Link], reason: str) -> None:
    """The kept entity keeps its type, and its name unless the other's is fuller."""
    store = session.derived
    names = [x for x in store.links_to(keep.id) if x.span.text and x.span.text in keep.name]
    relink(store, links, keep.id, reason, entry.seq)
    joined = store.profile(keep.id) or keep
    traits: dict[str, object] = {"type": keep.listed_type}
    if names and joined.name != keep.name and joined.name.count(" ") <= keep.name.count(" "):
        named = max(names, key=lambda link: len(link.span.text))
        traits["named_at"] = (named.seq, named.span.start)
    if joined.listed_type != keep.listed_type or "named_at" in traits:
        _note(session, entry, keep.id, traits)


def _confirm(session: Session, entry: Entry) -> None:
    store, links = session.derived, mentioned(session, entry)
    if keep := store.profile(entry.data["entity"]):
        # A doubtful name has founded an entity of its own; a tied one has none.
        own = sorted({link.entity_id for link in links if link.entity_id} - {keep.id})
        moved = [link for link in links if link.entity_id is None]
        moved += [link for entity_id in own for link in store.links_to(entity_id)]
        _join(session, entry, keep, moved, "confirmed by the user")


def _reject(session: Session, entry: Entry) -> None:
    store, links = session.derived, mentioned(session, entry)
    others = {found.id for found in map(store.profile, entry.data["others"]) if found}
    homeless = [link for link in links if link.entity_id is None or link.entity_id in others]
    if homeless:
        _found(session, entry, homeless, "told apart by the user")
    for link in mentioned(session, entry):
        if link.entity_id:
            store.keep_apart(link.entity_id, others, entry.seq)


def _split(session: Session, entry: Entry) -> None:
    if links := mentioned(session, entry):
        _found(session, entry, links, "split off by the user")


def _found(session: Session, entry: Entry, links: list[Link], reason: str) -> None:
    """Make a new entity of these mentions and of the references that follow them."""
    store, new = session.derived, entry.data["new"]
    sources = sorted({link.entity_id for link in links if link.entity_id})
    followers = [x for source in sources for x in _followers(session, links, source)]
    relink(store, [*links, *followers], new, reason, entry.seq)
    store.change_links([replace(store.links_to(new)[0], action=CREATED)], entry.seq)
    store.keep_apart(new, [id for id in sources if store.own_profile(id)], entry.seq)


def _followers(session: Session, moved: Sequence[Link], entity_id: str) -> list[Link]:
    """The pronouns that follow a moved mention, and the roles in the same message as one."""
    links = session.derived.links_to(entity_id)
    entries = session.log.by_seq({link.seq for link in links})
    places = {(link.seq, link.span) for link in moved}
    named_in = {x.seq for x in links if x.span.kind == NAME and (x.seq, x.span) not in places}
    moved_from = {link.seq for link in moved} - named_in
    is_leaving: dict[str, bool] = {}  # by thread
    followers = []
    for link in links:
        thread, is_moved = entries[link.seq].thread, (link.seq, link.span) in places
        if link.span.kind == PRONOUN:
            follows = is_leaving.get(thread, False)
        else:
            follows = link.span.kind == DESCRIPTOR and link.seq in moved_from
            is_leaving[thread] = is_moved or follows
        if follows and not is_moved:
            followers.append(link)
    return followers


HANDLERS: dict[str, Callable[[Session, Entry], None]] = {
    "rename": _rename,
    "retype": _retype,
    "dismiss": _dismiss,
    "merge": _merge,
    "confirm": _confirm,
    "reject": _reject,
    "split": _split,
}

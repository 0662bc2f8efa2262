"""Put what a message or a decision asserts into the ledger."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from memory.extract.tidy import fold
from memory.lang import roles
from memory.ledger.assertions import Asserter
from memory.ledger.slots import read_label
from memory.ledger.update import replace_assertions
from memory.runtime.derive.entities import NOTE, add_links
from memory.schema import claims as c
from memory.schema.claims import Assertion
from memory.schema.ids import opaque_id
from memory.schema.library import Heard
from memory.schema.links import MERGED, SELF, Link
from memory.schema.log import REPLY, Entry
from memory.schema.reading import FICTION, HOLDS, Place, ReadClaim, voice_at
from memory.schema.spans import GIVEN, NAME, Span
from memory.store.session import Session

VALUE_NOTE = replace(NOTE, start=-3, end=-2)
LATEST = 50  # entries among which the last said is looked for


def assert_message(session: Session, heard: Heard, claims: Sequence[ReadClaim]) -> None:
    store, seq = session.derived, heard.entry.seq
    places = [p for x in claims for p in (x.subject, x.label, x.echo) if p and p[0] != seq]
    near = store.heard({place[0] for place in places})
    for reply in [other.entry for other in near.values() if other.entry.kind == REPLY]:
        own = sorted({place for place in places if place[0] == reply.seq})
        near[reply.seq] = Heard(reply, list(_known_names(session, reply, own)), ())
    found = [
        told
        for told in Asserter(session.user, heard, near).assertions(claims)
        if told.author != c.READER or not _is_character(session, told.subject_id, heard.entry)
    ]
    replace_assertions(store, store.assertions_in([seq]), found)


def _is_character(session: Session, entity_id: str, entry: Entry) -> bool:
    """Who first came up in this thread's fiction stays fiction there, and so do their kin."""
    store = session.derived
    profile = store.profile(entity_id) if entity_id not in (SELF, c.TIED) else None
    owners = {owner for _, owner, *_ in profile.roles} if profile else set()
    if profile is None or SELF in owners:
        return False
    if not profile.name:
        profile = next(filter(None, map(store.profile, filter(None, owners))), profile)
    seq, start = profile.since
    first = store.heard({seq}).get(seq) if seq != entry.seq else None
    if first is None or first.entry.thread != entry.thread:
        return False
    return voice_at(first.stretches, start) == FICTION


def _known_names(session: Session, reply: Entry, places: Sequence[Place]) -> Iterator[Link]:
    """A reply founds no entity, but "How old is Theo?" may name one that is known."""
    for _, start, end in places:
        key = "=" + fold(reply.text[start:end])
        bearers = session.derived.candidates([key], 2).get(key, [])
        for profile in bearers if len(bearers) == 1 else ():
            first = session.derived.links_to(profile.id)[0]
            span = Span(start, end, reply.text[start:end], profile.type, NAME)
            traits = {"stands_at": (first.seq, first.span.start, first.span.end)}
            yield Link(reply.seq, span, profile.id, MERGED, 1.0, "", traits=traits)


def assert_decision(
    session: Session, entry: Entry, declare: Callable[[Sequence[Span]], list[Link]]
) -> None:
    """Carry out `state` or `retract`. The entry's text is the value, and then any label."""
    store, data = session.derived, entry.data
    value, _, label = entry.text.partition("\n")
    subject, other = (
        store.profile(data[key]) if key in data else None for key in ("entity", "other")
    )
    if not value.strip() or ("entity" in data and subject is None):
        return
    notes = [
        Link(entry.seq, span, profile.id, MERGED, 1.0, entry.kind)
        for span, profile in ((NOTE, subject), (VALUE_NOTE, other))
        if profile
    ]
    add_links(store, entry, notes)
    named = notes[-1] if other else None
    is_stated, type = entry.kind == "state", c.VALUE_TYPES.get(data["attribute"])
    if is_stated and type and not other:
        is_pet = bool(label) and read_label(label).role.group == roles.PET
        [named] = declare([Span(0, len(value), value, type, GIVEN, pet=is_pet)])
    assertion = Assertion(
        opaque_id(session.user, entry.id)[:8],
        *(entry.seq, 0, len(value), entry.id, data.get("since") or _last_said(session, entry)),
        *(data["attribute"], HOLDS if is_stated else c.RETRACTS, subject.id if subject else SELF),
        *(value, label, (named.entity_id or c.TIED) if named else None),
        subject_at=(entry.seq, NOTE.start, NOTE.end) if subject else (),
        value_at=(entry.seq, named.span.start, named.span.end) if named else (),
        author=c.USER,
    )
    replace_assertions(store, (), [assertion])


def _last_said(session: Session, decision: Entry) -> str:
    """A decision takes its place after the talk before it, whatever clock that talk was on."""
    before = islice(session.log.conversation(None, decision.seq), LATEST)
    return max((entry.at for entry in before), default=decision.at).isoformat()

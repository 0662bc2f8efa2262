"""Make a forget hold through a rebuild: surviving references and ids stay where they are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from memory.schema.links import SELF, Link
from memory.schema.log import MESSAGE, Entry
from memory.schema.spans import DESCRIPTOR, PRONOUN
from memory.store.anchor_table import Anchor
from memory.store.session import Session

LEAST_REACH = 20  # messages; a rebuild may run with a wider context window than today's


def pin_references(
    session: Session, blanked: Sequence[Entry], gone: Sequence[Link], window: int
) -> None:
    """Note in the log whom each pronoun and role meant that may have leant on the lost words."""
    store, near = session.derived, set()
    for entry in blanked:
        if entry.kind == MESSAGE:
            reach = max(window, LEAST_REACH)
            near |= {entry.seq, *store.messages_after(entry.seq, entry.thread, reach)}
    links = [x for own in store.links_in(near).values() for x in own if x.span.kind == PRONOUN]
    for holder in {x.entity_id for x in gone if x.span.kind == DESCRIPTOR and x.entity_id}:
        links += [link for link in store.links_to(holder) if link.span.kind == DESCRIPTOR]
    origins = session.derived.origins_in({link.seq for link in links})
    pins: dict[int, dict[tuple[int, int], str | None]] = defaultdict(dict)
    for link in links:
        if link.entity_id != SELF:
            span = link.span
            pins[link.seq][span.start, span.end] = origins[link.seq, span.start, span.end]
    session.log.rewrite(
        _pinned(entry, pins[seq]) for seq, entry in session.log.by_seq(pins).items()
    )


def _pinned(entry: Entry, new: dict[tuple[int, int], str | None]) -> Entry:
    pins = new | {(start, end): id for start, end, id in entry.data.get("pins", ())}
    return replace(entry, data={**entry.data, "pins": [[*at, pins[at]] for at in sorted(pins)]})


def move_anchors(session: Session, blanked: Sequence[Entry], gone: Sequence[Link]) -> None:
    """An id that was founded in the lost words passes to its first surviving mention."""
    lost = {(link.seq, link.span.start) for link in gone}
    for entry in blanked:
        for id, seq, start, end in session.anchors.in_message(entry.seq):
            if (seq, start) not in lost and entry.text[max(start, 0) : end or None].strip():
                continue
            profile = session.derived.profile(id)
            links = session.derived.links_to(profile.id) if profile else []
            links = [link for link in links if link.span.text and link.span.kind != PRONOUN]
            origins = session.derived.origins_in({link.seq for link in links})
            heirs = [x for x in links if origins[x.seq, x.span.start, x.span.end] == id]
            heirs = heirs or (links if profile and profile.id == id else [])
            if heir := min(heirs, key=lambda link: link.span.kind == DESCRIPTOR, default=None):
                session.anchors.save([Anchor(id, heir.seq, heir.span.start, heir.span.end)])
            else:
                session.anchors.remove(id)

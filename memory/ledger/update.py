"""Keep the claims equal to what follows from the assertions, as links come, move and go."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from memory.ledger.slots import slot_of
from memory.ledger.succession import claims_from
from memory.schema.claims import TIED, Assertion
from memory.schema.links import SELF
from memory.schema.reading import Place
from memory.store.writer import Writer


def replace_assertions(store: Writer, old: Iterable[Assertion], new: Collection[Assertion]) -> None:
    old = list(old)
    store.remove_assertions(old)
    store.add_assertions([(slot_of(assertion), assertion) for assertion in new])
    _work_out(store, [*old, *new])


def follow_links(store: Writer, entity_ids: Collection[str]) -> None:
    """Bring up to date what is asserted of these entities, or with them as its value."""
    old = store.assertions_with([*entity_ids, TIED])
    places = [place for a in old for place in (a.subject_at, a.value_at) if place]
    ids = {
        (link.seq, link.span.start, link.span.end): link.entity_id or TIED
        for links in store.links_in({place[0] for place in places}).values()
        for link in links
    }

    def id_at(place: Place) -> str | None:
        return ids.get((place[0], place[1], place[2]))

    changed, moved = [], []
    for assertion in old:
        subject = id_at(assertion.subject_at) if assertion.subject_at else SELF
        value = id_at(assertion.value_at) if assertion.value_at else None
        if (subject, value) != (assertion.subject_id, assertion.value_id):
            changed.append(assertion)
            if subject is not None and (value is not None or not assertion.value_at):
                moved.append(replace(assertion, subject_id=subject, value_id=value))
    store.remove_assertions(changed)
    store.add_assertions([(slot_of(assertion), assertion) for assertion in moved])
    # An assertion that is still tied changes nothing, and its slot may be a long one.
    own = (a for a in old if a.subject_id in entity_ids or a.value_id in entity_ids)
    _work_out(store, [*own, *changed, *moved])


def _work_out(store: Writer, touched: Iterable[Assertion]) -> None:
    def is_real(entity_id: str | None) -> bool:
        if entity_id in (None, SELF):
            return True
        profile = store.own_profile(entity_id) if entity_id else None
        return profile is not None and not profile.dismissed

    def kind_of(entity_id: str | None) -> str | None:
        profile = store.own_profile(entity_id) if entity_id else None
        return profile.place_kind if profile else None

    for subject, slot in sorted({(a.subject_id, slot_of(a)) for a in touched}):
        own = store.assertions_of(subject, slot) if is_real(subject) else []
        store.load_profiles({a.value_id for a in own if a.value_id})
        standing = (a for a in own if is_real(a.value_id) and a.value_id not in (subject, SELF))
        store.save_claims(subject, slot, claims_from(standing, kind_of))

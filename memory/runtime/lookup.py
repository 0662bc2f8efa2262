"""Find entities by what a person would call them."""

from memory.extract.tidy import fold
from memory.records import Entity
from memory.runtime import views
from memory.runtime.engine import Engine
from memory.schema.inputs import checked_text
from memory.schema.spans import DATE, DESCRIPTOR, PERSON
from memory.store.session import Session

MOST_NAMESAKES = 100


def find(engine: Engine, user: str, name: str) -> list[Entity]:
    name = checked_text(name, "A name").strip()
    if not name:
        return []
    with engine.read(user) as session:
        if found := _by_id_or_name(session, name):
            return found
    from memory.ledger.claims import Ledger
    from memory.runtime.query import asking

    with asking(engine, user, name, None, None, thorough=True) as (query, library):
        # A part of the words is not enough: "Lena's dentist" must not give Lena.
        whole = [x for x in query.links if x.span.end >= len(name.rstrip(".?!"))]
        link = min(whole, key=lambda link: link.span.start, default=None)
        if link is None or name[: link.span.start].lower().strip() not in (
            *("", "the", link.span.title.lower()),
        ):
            return []
        ids = [link.entity_id] if link.entity_id else link.candidates
        if link.span.kind == DESCRIPTOR and link.span.type == PERSON:
            # "The vet" may be a guess from what was said; "my vet" is the ledger's to answer.
            ids = Ledger(library).meant_by(link) or (() if link.traits.get("owner") else ids)
        return [views.as_entity(p) for p in map(library.profile, ids) if p and views.is_named(p)]


def _by_id_or_name(session: Session, name: str) -> list[Entity]:
    store, form = session.derived, fold(name)
    if (profile := store.profile(name)) and views.is_named(profile):
        return [views.as_entity(profile)]
    profiles = store.candidates(["=" + form], MOST_NAMESAKES).get("=" + form, [])[::-1]
    if not profiles and form[-1] == ")":
        profiles = [p for p in store.profiles(DATE) if fold(p.name) == form]
    exact = [profile for profile in profiles if fold(profile.name) == form]
    return [views.as_entity(profile) for profile in exact or profiles if views.is_named(profile)]

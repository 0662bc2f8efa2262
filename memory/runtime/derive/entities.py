"""Keep each entity equal to the fold of the links that point at it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date

from memory.extract.known_names import name_keys, short_keys
from memory.ledger.update import follow_links
from memory.resolve.fold import absorb, index_keys
from memory.schema.links import MERGED, SELF, Link
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.schema.spans import DATE, ENOUGH, GIVEN, PERSON, PET, SPEAKER, Span
from memory.store.writer import Writer

# A note is a link with no words. It carries a decision to its place in the entity's fold.
NOTE = Span(-2, -1, "", "", GIVEN)
PREFERRED = {"preferred": True}


def date_key(days: tuple[date, date]) -> str:
    return f"=date:{days[0]}:{days[1]}"


def add_links(store: Writer, entry: Entry, links: Sequence[Link]) -> list[str]:
    """Store an entry's links, and return the ids of the entities that they found."""
    store.add_links(entry, links)
    founded = []
    by_entity: dict[str, list[Link]] = {}
    for link in links:
        if link.entity_id and link.entity_id != SELF:
            by_entity.setdefault(link.entity_id, []).append(link)
    for entity_id, own in by_entity.items():
        before = store.own_profile(entity_id)
        if after := _fold(entity_id, before, own):
            store.save_entity(after, _keys(after), None if before else _rank(own[0]))
            founded += [] if before else [entity_id]
    return founded


def refold(store: Writer, entity_ids: Iterable[str | None]) -> None:
    ids = sorted({id for id in entity_ids if id and id != SELF})
    for entity_id in ids:
        links = store.links_to(entity_id)
        if profile := _fold(entity_id, None, links):
            store.save_entity(profile, _keys(profile), _rank(links[0]))
        else:
            store.remove_entity(entity_id)
    follow_links(store, ids)


def relink(store: Writer, links: Collection[Link], into: str, reason: str, as_of: int) -> None:
    """Point these links at another entity. One that loses all of its links redirects there."""
    sources = {link.entity_id for link in links if link.entity_id} - {into, SELF}
    apart = {source: store.kept_apart(source) for source in sources}
    moved = [
        replace(link, entity_id=into, action=MERGED, score=score, reason=reason, candidates=())
        for link in links
        for score in [link.score if link.is_a_guess else 1.0]  # a guess stays one
    ]
    store.change_links(moved, as_of)
    refold(store, [*sources, into])
    for source in sorted(sources):
        if store.own_profile(source) is None:
            store.redirect(source, into, as_of)
            store.keep_apart(into, apart[source], as_of)


def _rank(link: Link) -> int:
    """The link's place in the log as one number, so that no order depends on an id."""
    return link.seq * 1_000_000 + link.span.start


def _fold(entity_id: str, profile: Profile | None, links: Sequence[Link]) -> Profile | None:
    for link in links:
        span = link.span
        if span.kind == GIVEN and not span.text:
            profile = profile and _apply_note(profile, link, links)
            continue
        mentions = (profile.mentions if profile else 0) + (span.kind not in (GIVEN, SPEAKER))
        folded = (profile or _date_profile(span)) if span.days else absorb(profile, link)
        if span.days and span.text not in folded.forms and len(folded.forms) < 10:
            folded = replace(folded, forms=(*folded.forms, span.text))
        profile = replace(folded, id=entity_id, mentions=mentions, last_seq=link.seq)
    return profile


def _apply_note(profile: Profile, note: Link, links: Sequence[Link]) -> Profile:
    if note.traits.get("dismissed"):
        return replace(profile, dismissed=True)
    if type := note.traits.get("type"):
        profile = replace(profile, type=PERSON if type == PET else type, pet=type == PET)
        profile = replace(profile, evidence=ENOUGH)
    for link in links:
        if (link.seq, link.span.start) == tuple(note.traits.get("named_at", ())):
            named = replace(link, span=replace(link.span, kind=GIVEN), traits=PREFERRED)
            counts = {"mentions": profile.mentions, "last_seq": profile.last_seq}
            return replace(absorb(profile, named), **counts)  # type: ignore[arg-type]
    return profile


def _date_profile(span: Span) -> Profile:
    assert span.days
    first, last = map(date.isoformat, span.days)
    iso, said = first if first == last else f"{first} to {last}", " ".join(span.text.split())
    return Profile("", DATE, iso if said == iso else f"{said} ({iso})", days=(first, last))


def _keys(profile: Profile) -> set[str]:
    if profile.days:
        first, last = map(date.fromisoformat, profile.days)
        return {date_key((first, last))}
    return index_keys(profile) | name_keys(profile) | short_keys(profile)

"""Short sentences on the entities that a turn names, and on the user."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory.ledger.claims import Ledger
from memory.recall.search.focus import MOST_ENTITIES, named_in
from memory.recall.search.indexing import token_terms
from memory.recall.search.terms import terms
from memory.recall.summary.marking import safe_name, series
from memory.recall.summary.notes import candidate_names
from memory.recall.summary.stating import sentence
from memory.records import Claim
from memory.schema.library import Library, Query
from memory.schema.links import REVIEW, SELF, Link
from memory.schema.spans import DESCRIPTOR

MOST_CLAIMS = 40
MOST_NEIGHBOURS = 5
MOST_ALIASES = 3


@dataclass(frozen=True, slots=True)
class Subjects:
    doubts: list[str]
    lines: list[str]  # the most useful first
    neighbours: list[str]
    close: list[str]  # the entities in the user's own claims


def read_subjects(query: Query, library: Library, ledger: Ledger) -> Subjects:
    meant = {link.span.text: _meant(link, ledger) for link in query.links}
    named = list(dict.fromkeys([*named_in(query), *filter(None, meant.values())]))[:MOST_ENTITIES]
    asked = {term for token in query.doc[-100:] for term in token_terms(token)}

    def is_aside(claim: Claim) -> bool:
        return asked.isdisjoint(terms(claim.label or claim.attribute))

    def usefulness(claim: Claim) -> tuple[bool, bool]:
        return is_aside(claim), not claim.current

    theirs = sorted((x for id in named for x in ledger.claims(id, history=True)), key=usefulness)
    last_first = ledger.claims(SELF, history=True)[::-1]
    own = sorted(last_first, key=usefulness)
    ends = (id for x in theirs if x.current and x.value_id for id in (x.subject_id, x.value_id))
    neighbours = [id for id in dict.fromkeys(ends) if id and id not in (*named, SELF)]
    claims = [*theirs, *(x for x in own if x.current or not is_aside(x))][:MOST_CLAIMS]
    lines = [*_identities(meant, named, library), *(sentence(x, library) for x in claims)]
    return Subjects(
        list(_doubts(query, library)),
        list(dict.fromkeys(lines)),
        neighbours[:MOST_NEIGHBOURS],
        [claim.value_id for claim in own if claim.value_id][:MOST_CLAIMS],
    )


def _meant(link: Link, ledger: Ledger) -> str | None:
    """The one entity that the words surely stand for."""
    if link.span.kind == DESCRIPTOR:
        ids = ledger.meant_by(link)
        return ids[0] if len(ids) == 1 else None
    is_nobody = link.is_a_guess or link.span.days or link.entity_id == SELF
    return None if is_nobody else link.entity_id


def _doubts(query: Query, library: Library) -> Iterator[str]:
    unsettled = {link.span.text: link for link in query.links if link.action == REVIEW}
    for text, link in unsettled.items():
        if names := candidate_names(link, library):
            yield f'"{safe_name(text)}" is unsettled: it may be {names}. Ask which one is meant.'


def _identities(meant: dict[str, str | None], named: list[str], library: Library) -> Iterator[str]:
    for profile in filter(None, map(library.profile, named)):
        if not profile.name:
            continue
        name = safe_name(profile.name)
        said = next((words for words, id in meant.items() if id == profile.id), profile.name)
        if said.casefold() not in (form.casefold() for form in (profile.name, *profile.forms)):
            yield f'In this turn, "{safe_name(said)}" means {name}.'
        others = [form for form in profile.forms if form.casefold() not in profile.name.casefold()]
        if others:
            yield f"{name} is also called {series([*map(safe_name, others[:MOST_ALIASES])])}."

"""Short sentences on the entities that a turn names, and on their relations."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory.ledger.claims import Ledger
from memory.recall.search.focus import named_in
from memory.recall.search.indexing import token_terms
from memory.recall.search.terms import terms
from memory.recall.summary.marking import safe_name, series
from memory.recall.summary.quotes import candidate_names
from memory.records import Relation
from memory.schema.claims import HOME
from memory.schema.library import Library, Query
from memory.schema.links import REVIEW, SELF
from memory.schema.spans import ORGANIZATION

MOST_RELATIONS = 30  # messages read for each kind of relation
MOST_OF_A_PLACE = 6  # many people live in one, and each may since have moved
MOST_NEIGHBOURS = 5
MOST_ALIASES = 3


@dataclass(frozen=True, slots=True)
class Subjects:
    doubts: list[str]
    lines: list[str]  # the most useful first
    neighbours: list[str]


def read_subjects(query: Query, library: Library, ledger: Ledger) -> Subjects:
    named = named_in(query)
    asked = {term for token in query.doc[-100:] for term in token_terms(token)}

    def usefulness(relation: Relation) -> tuple[bool, bool]:
        return asked.isdisjoint(terms(relation.label)), not relation.current

    relations = sorted((r for id in named or [SELF] for r in ledger.relations(id)), key=usefulness)
    ends = (id for r in relations if r.current for id in (r.subject_id, r.object_id))
    neighbours = [id for id in dict.fromkeys(ends) if id and id not in (*named, SELF)]
    neighbours = neighbours[:MOST_NEIGHBOURS] if named else []
    lines = [*_identities(query, named, library), *(_sentence(r, library) for r in relations)]
    return Subjects(
        list(_doubts(query, library)), [*filter(None, dict.fromkeys(lines))], neighbours
    )


def _doubts(query: Query, library: Library) -> Iterator[str]:
    unsettled = {link.span.text: link for link in query.links if link.action == REVIEW}
    for text, link in unsettled.items():
        if names := candidate_names(link, library):
            yield f'"{safe_name(text)}" is unsettled: it may be {names}. Ask which one is meant.'


def _identities(query: Query, named: list[str], library: Library) -> Iterator[str]:
    for profile in filter(None, map(library.profile, named)):
        if not profile.name:
            continue
        name = safe_name(profile.name)
        said = next((x.span.text for x in query.links if x.entity_id == profile.id), profile.name)
        if said.casefold() not in (form.casefold() for form in (profile.name, *profile.forms)):
            yield f'In this turn, "{safe_name(said)}" means {name}.'
        others = [form for form in profile.forms if form.casefold() not in profile.name.casefold()]
        if others:
            yield f"{name} is also called {series([*map(safe_name, others[:MOST_ALIASES])])}."


def _sentence(relation: Relation, library: Library) -> str:
    subject, other = _name(relation.subject_id, library), _name(relation.object_id, library)
    if not (subject and other):
        return ""
    label = safe_name(relation.label.replace("_", " "))
    profile = library.profile(relation.subject_id) if relation.subject_id else None
    if relation.label == HOME and profile and profile.type == ORGANIZATION:
        label = "location"
    owner = "The user" if relation.subject_id in (None, SELF) else subject
    return f"{owner}'s {'' if relation.current else 'former '}{label} is {other}."


def _name(entity_id: str | None, library: Library) -> str:
    if entity_id is None or entity_id == SELF:
        return "the user"
    profile = library.profile(entity_id)
    return safe_name(profile.name) if profile else ""

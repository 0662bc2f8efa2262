"""Try each way to answer, the most exact first."""

from dataclasses import replace
from typing import TYPE_CHECKING

from memory.answer import lookup
from memory.answer.inventory import agenda, inventory
from memory.answer.question import YES_NO, Question, read_question
from memory.answer.retrieval import candidates, retrieve
from memory.answer.wording import unknown
from memory.extract.spans import ORGANIZATION, PERSON
from memory.facts import protocol as p
from memory.facts.ledger import Ledger
from memory.library import Library, Query
from memory.records import Answer
from memory.resolve.protocol import SELF

if TYPE_CHECKING:
    from memory.recall.search import SearchIndex


def answer(query: Query, library: Library, index: "SearchIndex") -> Answer:
    ledger = Ledger(library, query.at.date())
    question = read_question(query, ledger)
    if not question.phrase.words:
        return unknown()
    for way in (lookup.role_holders, lookup.other_names, lookup.portrait, agenda, inventory):
        if found := way(question, ledger):
            return found
    return _by_relation(question, ledger, index) or retrieve(question, ledger, index)


def _by_relation(question: Question, ledger: Ledger, index: "SearchIndex") -> Answer | None:
    relation = lookup.relation_asked(question)
    if relation is None or question.days:
        return None
    names = question.names
    people = [term for term in names if term.type == PERSON]
    others = [term for term in names if term.type != PERSON]
    rest = question.content(relation, "light", "talk")
    if rest or (
        relation == p.HOME
        and people
        and question.has("(company|firm|office|headquarters|headquartered) ")
    ):
        return _of_the_described(question, relation, ledger, index)
    subjects = [id for term in people for id in term.entities]
    sources = [said for term in people for said in term.sources]
    if question.has("(i|we|me) |my (?!(\\w+ )?R )"):
        subjects.append(SELF)
    values = [id for term in others for id in term.entities]
    if question.wants == YES_NO:
        return (
            lookup.confirmation(question, relation, subjects[0], values[0], ledger)
            if subjects and values
            else None
        )
    if question.wants == PERSON and values and not subjects:
        return lookup.subjects_with(question, relation, values[0], ledger)
    if question.wants == PERSON and relation != p.EMPLOYER or (people and not people[0].entities):
        return None
    if relation == p.HOME and not people:
        subjects = subjects or values
    return lookup.relation_answer(question, relation, subjects, sources, ledger)


def _of_the_described(
    question: Question, relation: str, ledger: Ledger, index: "SearchIndex"
) -> Answer | None:
    """Answer "Where does the man with the spare key live?" in two steps."""
    is_firm = (
        question.has("(company|firm|shop|business|office|home|school|agency) ")
        and relation == p.HOME
    )
    if is_firm and not question.content(relation, "light", "general_organization"):
        for id in question.entities:
            for held in lookup.values_of(id, p.EMPLOYER, ledger):
                if held.value and (
                    found := lookup.relation_answer(
                        question, relation, [held.value], [held.said], ledger
                    )
                ):
                    return found
    if (
        not (is_firm or question.has("(the|my|'s) ~2 (one|man|woman|person|guy|lady|R) "))
        or question.wants == YES_NO
    ):
        return None
    kept = question.content(relation)
    terms = [term for term in question.terms if term.is_name or term in kept]
    inner = replace(
        question,
        wants=ORGANIZATION if is_firm else PERSON,
        terms=terms,
        focus=None,
        place_kind=None,
        past=False,
    )
    for one in candidates(inner, ledger, index)[:1]:
        ids = [link.entity_id for link in one.found.links if link.entity_id]
        if one.is_allowed:
            return lookup.relation_answer(question, relation, ids, [one.said], ledger)
    return None

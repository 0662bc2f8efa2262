"""Try each way to answer, the most exact first."""

from dataclasses import replace
from typing import TYPE_CHECKING

from memory.answer import lookup
from memory.answer.inventory import agenda, inventory
from memory.answer.question import YES_NO, Question
from memory.answer.ranking import Candidate, candidates, is_allowed
from memory.answer.reading import read_question
from memory.answer.retrieval import from_statements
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
    relation = lookup.relation_asked(question)
    if relation and (found := _by_relation(question, relation, ledger, index)):
        return found
    ranked = candidates(question, ledger, index)
    if relation and not question.content(relation, "light", "talk"):
        ranked = [one for one in ranked if _may_tell(question, relation, one)]
    return from_statements(question, ranked, ledger)


def _may_tell(question: Question, relation: str, one: Candidate) -> bool:
    """Whether a statement may tell a relation that no rule read from it."""
    if any(x.claim.relation == relation and x.claim.change != p.END for x in one.said.held):
        return question.wants in (PERSON, YES_NO)
    return one.signals["names_near"] >= 0.8 and not one.signals["other_person"]


def _by_relation(
    question: Question, relation: str, ledger: Ledger, index: "SearchIndex"
) -> Answer | None:
    people = [term for term in question.names if term.type == PERSON]
    values = [id for term in question.names if term.type != PERSON for id in term.entities]
    is_of_a_firm = relation == p.HOME and people and question.has("(company|firm|office|headquarter\\w+) ")
    if question.content(relation, "light", "talk") or is_of_a_firm:
        return _of_the_described(question, relation, ledger, index)
    subjects = [id for term in people for id in term.entities]
    if question.has("(i|we|me) |(my|our) (?!(\\w+ ){0,2}R )") and not (people and question.has("(say|said|tell|told) ")):
        subjects.append(SELF)
    if question.wants == YES_NO:
        return lookup.confirmation(question, relation, subjects[0], ledger) if subjects else None
    if question.wants == PERSON and values and not subjects:
        return lookup.subjects_with(question, relation, values[0], ledger)
    if (question.wants == PERSON and relation != p.EMPLOYER) or (people and not people[0].entities):
        return None
    sources = [said for term in people for said in term.sources]
    return lookup.relation_answer(question, relation, subjects or values, sources, ledger)


def _of_the_described(
    question: Question, relation: str, ledger: Ledger, index: "SearchIndex"
) -> Answer | None:
    """Answer "Where does the man with the spare key live?" in two steps."""
    is_firm = relation == p.HOME and question.has("(company|firm|shop|business|office|home|school|agency) ")
    if is_firm and not question.content(relation, "light", "general_organization"):
        for id in question.entities:
            for held in lookup.values_of(id, p.EMPLOYER, ledger) or lookup.firms_of(id, ledger):
                firm = held.value if held.claim.relation == p.EMPLOYER else held.subject
                if firm and (found := lookup.relation_answer(question, relation, [firm], [held.said], ledger)):
                    return found
    is_person = question.has("(the|my|'s|that) ~2 (one|man|woman|person|guy|lady|friend|R) ")
    if not (is_firm or is_person) or question.wants == YES_NO:
        return None
    kept = question.content(relation)
    inner = replace(
        question,
        wants=ORGANIZATION if is_firm else PERSON,
        terms=[term for term in question.terms if term.is_name or term in kept],
        focus=None,
        place_kind=None,
        past=False,
    )
    for one in candidates(inner, ledger, index)[:1]:
        if one.score >= 0 and is_allowed(inner, one.said):
            ids = [link.entity_id for link in one.found.links if link.entity_id]
            return lookup.relation_answer(question, relation, ids, [one.said], ledger)
    return None

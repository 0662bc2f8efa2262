"""Try each way to answer, the most exact first."""

from dataclasses import replace
from typing import TYPE_CHECKING

from memory.facts.ledger import Ledger
from memory.recall.answer import relations
from memory.recall.answer.clues import tells_own_name
from memory.recall.answer.evidence import gather
from memory.recall.answer.holders import family, holders_by_verb, other_names, role_holders
from memory.recall.answer.inventory import agenda, inventory
from memory.recall.answer.portrait import portrait
from memory.recall.answer.question import DATE, NAME, THING, YES_NO, Question
from memory.recall.answer.ranking import candidates
from memory.recall.answer.reading import read_question
from memory.recall.answer.retrieval import from_statements
from memory.recall.answer.vocabulary import says
from memory.recall.answer.wording import known, quote, told, unknown
from memory.records import Answer
from memory.schema import statements as p
from memory.schema.library import Library, Query
from memory.schema.links import SELF
from memory.schema.spans import ORGANIZATION, PERSON

if TYPE_CHECKING:
    from memory.recall.search.index import SearchIndex


def answer(query: Query, library: Library, index: "SearchIndex") -> Answer:
    ledger = Ledger(library, query.at.date())
    question = read_question(query, ledger)
    if not question.phrase.words:
        return unknown()
    if says(question.phrase, "own_name"):
        return _own_name(question, ledger, index)
    for way in (role_holders, holders_by_verb, family, other_names, portrait, agenda, inventory):
        if found := way(question, ledger):
            return found
    if relation := relations.relation_asked(question):
        is_of_a_firm = relation == p.HOME and says(question.phrase, "a_firm")
        if question.content(relation, "light", "talk") or is_of_a_firm:
            found = _of_the_described(question, relation, is_of_a_firm, ledger, index)
        else:
            found, question.relation = _of_the_named(question, relation, ledger), relation
    found = found or from_statements(question, candidates(question, ledger, index), ledger)
    if question.wants == DATE and not found.message_ids:
        return _undated(question, ledger, index)
    return found


def _own_name(question: Question, ledger: Ledger, index: "SearchIndex") -> Answer:
    told_so = [
        one.said
        for one in gather(question, ledger, index)
        if one.said.statement.mood == p.FACT
        and one.said.writer == SELF
        and tells_own_name(one.said)
    ][-1:]
    return known(told(told_so, ledger.library), told_so) if told_so else unknown()


def _undated(question: Question, ledger: Ledger, index: "SearchIndex") -> Answer:
    """Of what was told with no date, the day it was told is all that is known."""
    for one in candidates(replace(question, wants=THING, focus=None), ledger, index)[:1]:
        if one.answers and one.signals["words_own"] >= 0.8:
            day, words = one.said.entry.at.date(), quote(one.said, ledger.library)
            return unknown(f"I have no date for it. I was told on {day}: {words}", [one.said])
    return unknown()


def _of_the_named(question: Question, relation: str, ledger: Ledger) -> Answer | None:
    people = [term for term in question.names if term.type == PERSON]
    values = [id for term in question.names if term.type != PERSON for id in term.entities]
    subjects = [id for term in people for id in term.entities]
    if says(question.phrase, "about_self") and not (
        people and question.has("(say|said|tell|told) ")
    ):
        subjects.append(SELF)
    if question.wants == YES_NO:
        return relations.confirmation(question, relation, subjects[0], ledger) if subjects else None
    if question.wants == PERSON and values and not subjects:
        return relations.subjects_with(question, relation, values[0], ledger)
    is_strange = any(not term.entities for term in people)
    if is_strange or (question.wants == PERSON and not says(question.phrase, "who_employs")):
        return None
    sources = [said for term in people for said in term.sources]
    return relations.relation_answer(question, relation, subjects or values, sources, ledger)


def _of_the_described(
    question: Question, relation: str, is_firm: bool, ledger: Ledger, index: "SearchIndex"
) -> Answer | None:
    """Answer "Where does the man with the spare key live?" in two steps."""
    is_person = says(question.phrase, "a_person")
    if question.wants in (YES_NO, PERSON):
        return None
    if is_firm and not question.content(relation, "light", "general_organization", "premises"):
        for id in question.entities or [SELF]:
            jobs = relations.values_of(id, p.EMPLOYER, ledger)
            firms = [held.value for held in jobs if held.value] or [id] * _is_a_firm(id, ledger)
            sources = [held.said for held in jobs]
            if found := relations.relation_answer(question, relation, firms, sources, ledger):
                return found
    kept = question.content(relation)
    inner = replace(
        question,
        wants=ORGANIZATION if is_firm else PERSON if is_person else NAME,
        terms=[term for term in question.terms if term.is_name or term in kept],
        focus=None,
        place_kind=None,
        past=False,
    )
    for one in [
        one
        for one in candidates(inner, ledger, index)
        if one.answers and one.found.fit >= 0.7 + 0.3 * (inner.wants == NAME)
    ][:1]:
        ids = [link.entity_id for link in one.found.links if link.entity_id]
        return relations.relation_answer(question, relation, ids, [one.said], ledger)
    return None


def _is_a_firm(entity_id: str, ledger: Ledger) -> bool:
    profile = ledger.library.profile(entity_id) if entity_id != SELF else None
    return profile is not None and profile.type != PERSON

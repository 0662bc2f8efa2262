"""Whether a statement is of the right sort to answer: its mood, its people and its news."""

from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.lang.stems import stems_of
from memory.recall.answer import clues
from memory.recall.answer.coverage import Signals
from memory.recall.answer.evidence import Evidence
from memory.recall.answer.question import DATE, THING, YES_NO, Question
from memory.recall.answer.values import Found
from memory.recall.answer.vocabulary import says, stems
from memory.schema import statements as p
from memory.schema.links import SELF
from memory.schema.spans import ORGANIZATION, PERSON, PLACE

LEAST_FIT = 0.25
LEAST_WORDING = 0.4  # the share of a relation's words that shows it is spoken of


def fitness(
    question: Question, one: Evidence, found: Found, wording: float, ledger: Ledger
) -> Signals | None:
    """None if it can't be the answer. `wording` is how much of the question's words it covers."""
    said = one.said
    if found.fit < LEAST_FIT or _ends_what_is_asked(question, said):
        return None
    is_of_another, suits = _is_of_another(question, found), _suits_relation(question, found)
    if question.relation:
        is_near = suits or wording >= LEAST_WORDING or clues.tells_a_trade(said)
        if is_of_another or not (is_near and _may_tell_relation(question, said)):
            return None
    is_former = bool(ledger.changes(said)) and found.said is said and not found.links
    is_source = any(said in term.sources for term in question.terms if term is not question.asked)
    is_source |= bool(one.named and question.content()[1:]) and len(_surplus(question, said)) < 2
    is_stale = is_source or not says_more(question, said)
    return {
        "value": found.fit,
        "standing": found.standing,
        "relation": float(suits),
        "update": float(not question.past and _is_an_update(said)),
        "former": is_former * (-1.0 if question.past else 1.0),
        "nothing_new": float(question.wants == THING and is_stale),
        "other_person": float(is_of_another),
        "own": float(question.is_own and not said.stems.isdisjoint(stems("first_person"))),
    }


def _is_of_another(question: Question, found: Found) -> bool:
    """Whether it is about other people or firms than the question is."""
    said = found.said
    asked = {id for term in question.names if term.type == PERSON for id in term.entities}
    if not question.names and question.is_own:
        asked = {SELF}
    firms = {id for term in question.names if term.type == ORGANIZATION for id in term.entities}
    opening = next((link for link in said.links if link.span.start == said.parts[0][0]), None)
    if firms and firms.isdisjoint(said.entities) and opening and opening not in found.links:
        return opening.span.type == ORGANIZATION
    people = {
        link.entity_id
        for link in said.links
        if link.span.type == PERSON and link.span.text.lower() not in ("my", "our")
    }
    people -= {link.entity_id for link in found.links}
    opens_with_one = any(
        link.entity_id in people and link.span.start <= said.parts[0][0] + 4 for link in said.links
    )
    return bool(
        asked and people.isdisjoint(asked) and (opens_with_one or (people and SELF not in asked))
    )


def _may_tell_relation(question: Question, said: Said) -> bool:
    """Whether it may tell a relation that no rule read from it."""
    claims = [held.claim for held in said.held]
    if any(claim.change == p.UNMET for claim in claims):
        return False
    if any(claim.relation == question.relation and claim.change != p.END for claim in claims):
        return question.wants in (PERSON, YES_NO) or not (question.entities or question.is_own)
    return question.relation != p.TITLE or clues.tells_a_trade(said)


def _suits_relation(question: Question, found: Found) -> bool:
    """Whether its value is what the relation takes, and no passing visit."""
    if question.relation == p.TITLE:
        return True
    if not found.said.stems.isdisjoint(stems("passing")):
        return False
    wanted = PLACE if question.relation in (p.HOME, p.ORIGIN) else ORGANIZATION
    return (
        bool(question.relation)
        and found.said.days is None
        and any(
            link.span.type == wanted
            and clues.preposition(link, found.said) in clues.listed("belonging")
            for link in found.links
        )
    )


def _is_an_update(said: Said) -> bool:
    revises = any(claim.revises and claim.relation != p.STOPS for claim in said.statement.claims)
    return revises or not said.stems.isdisjoint(stems("updating"))


def tells_an_end(said: Said) -> bool:
    return any(claim.relation == p.STOPS for claim in said.statement.claims)


def _ends_what_is_asked(question: Question, said: Said) -> bool:
    """That somebody stopped a drug doesn't say what they take."""
    if question.past or question.wants == YES_NO or says(question.phrase, "an_end"):
        return False
    ends = [claim.word for claim in said.statement.claims if claim.relation == p.STOPS]
    return bool(ends) and (
        question.wants == THING or not question.stems.isdisjoint(ends) or "" in ends
    )


def _surplus(question: Question, said: Said) -> frozenset[str]:
    named = {key for link in said.links for key in stems_of(link.span.text)}
    return _new_stems(question, said) - named


def _new_stems(question: Question, said: Said) -> frozenset[str]:
    given = {key for term in question.terms for key in term.stems}
    return said.stems - given - stems("empty") - stems("light")


def says_more(question: Question, said: Said) -> bool:
    """Whether it holds anything that the question doesn't."""
    return bool(_new_stems(question, said))


def is_allowed(question: Question, said: Said) -> bool:
    """Whether its mood lets it answer: a wish answers only a question about wishes."""
    statement = said.statement
    if statement.mood in (p.WISH, p.HYPOTHETICAL, p.HEARSAY):
        return not question.stems.isdisjoint(stems(statement.mood, "moods"))
    if not statement.negated or question.wants == YES_NO or question.has("(not|never|why) "):
        return True
    if statement.mood == p.FACT:  # "she can't fly until June"
        is_bounded = not said.stems.isdisjoint(stems("bounds"))
        return question.wants == THING or (question.wants == DATE and is_bounded)
    return says(question.phrase, "negative") and said.stems.isdisjoint(
        question.stems & stems("aversion")
    )

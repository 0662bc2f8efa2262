"""Score statements as answers to a question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memory import wordlists
from memory.answer import clues, vocabulary
from memory.answer.evidence import NEIGHBOUR, SENTENCE, Evidence, gather
from memory.answer.matching import MEMBER, VAGUE
from memory.answer.meaning import closeness
from memory.answer.question import DATE, LIGHT, THING, VERB, YES_NO, Question, Term
from memory.answer.values import Found, find_value
from memory.answer.vocabulary import says, stems
from memory.extract.spans import ORGANIZATION, PERSON, PLACE
from memory.facts import protocol as p
from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.facts.stems import stems_of
from memory.resolve.protocol import SELF

if TYPE_CHECKING:
    from memory.recall.search import SearchIndex

RATED, EMBEDDED = 40, 8  # statements
LEAST_FIT = 0.25
CATCH_UP = 4.0  # how much of the score the embedding model can make up
# With few words to go on, coverage is pulled towards this.
PRIOR, PRIOR_WEIGHT = 0.6, 0.2
Signals = dict[str, float]


@dataclass(frozen=True, slots=True)
class Candidate:
    said: Said
    found: Found
    signals: Signals
    is_real: bool  # its mood lets it answer

    @property
    def score(self) -> float:
        return _score(self.signals)

    @property
    def answers(self) -> bool:
        return self.is_real and self.score >= 0


def _score(signals: Signals) -> float:
    weights = wordlists.load(__package__, "ranking")
    return float(weights["base"] + sum(weights[key] * x for key, x in signals.items()))


def candidates(question: Question, ledger: Ledger, index: "SearchIndex") -> list[Candidate]:
    """The statements that bear on the question, best first."""
    terms = [*question.terms, *filter(None, [question.focus])]
    pool = gather(question, terms, ledger, index)
    weights = [_weight(term, [one.own[at] for one in pool]) for at, term in enumerate(terms)]
    covering = [
        ({"recent": at / len(pool), **signals}, one)
        for at, one in enumerate(pool)
        if (signals := _coverage(question, terms, weights, one))
    ]
    covering.sort(key=lambda pair: -_score(pair[0]))
    rated = [
        (new, one)
        for signals, one in covering[:RATED]
        if (new := _rated(question, one, signals, ledger))
    ]
    rated.sort(key=lambda pair: -pair[0].score)
    least = max([0.0, *(new.score for new, _ in rated if new.is_real)]) - CATCH_UP
    rated = [pair for pair in rated[: EMBEDDED * (1 + question.many)] if pair[0].score > least]
    values = [
        " ".join(x.span.text for x in new.found.links[:1] if x.span.type != PERSON)
        for new, _ in rated
    ]
    meanings = closeness(question, terms, [one for _, one in rated], values, index.settings)
    for (candidate, _), signals in zip(rated, meanings, strict=True):
        candidate.signals.update(signals)
    return sorted((candidate for candidate, _ in rated), key=lambda one: -one.score)


def _weight(term: Term, matches: Sequence[float]) -> float:
    """A term that many statements have tells them apart less."""
    return term.weight / (1 + 0.2 * math.log(max(1, sum(x >= MEMBER for x in matches))))


def _coverage(
    question: Question, terms: Sequence[Term], weights: Sequence[float], one: Evidence
) -> Signals | None:
    """The signals that come from matching terms; None if the statement can't be the answer."""
    own, near = one.own, one.near
    if any(
        vocabulary.is_closed(x.stems[0]) and near[at] < VAGUE
        for at, x in enumerate(terms)
        if x.is_content
    ):
        return None
    plain = list(enumerate(question.terms))
    names = [at for at, term in plain if (term.is_name or term.days) and not term.is_optional]
    words = [at for at, term in plain if term.is_content]
    heavy = [at for at in words if terms[at].weight > LIGHT]
    if any(near[at] < NEIGHBOUR for at in names if terms[at].is_name and not terms[at].role):
        return None
    if any(own[at] < VAGUE and near[at] < 0.8 for at in names if terms[at] is question.asked):
        return None
    if (names or not words) and not any(near[at] for at in names or range(len(terms))):
        return None

    def share(row: Sequence[float]) -> float:
        matched = sum(weights[at] * row[at] for at in words) + PRIOR * PRIOR_WEIGHT
        return matched / (sum(weights[at] for at in words) + PRIOR_WEIGHT)

    focus = question.focus
    is_quoted = focus is not None and question.wants == THING
    return {
        "names_near": min((near[at] for at in names), default=SENTENCE),
        "names_own": sum(own[at] for at in names) / len(names) if names else VAGUE,
        "words_near": share(near),
        "words_own": share(own),
        "best_word": max((near[at] for at in heavy), default=near[-1] if is_quoted else SENTENCE),
        "worst_noun": min((near[at] for at in words if terms[at].weight == 1), default=SENTENCE),
        "verb_own": max((own[at] for at in words if terms[at].weight == VERB), default=VAGUE),
        "role_missing": max(
            (1 - near[at] for at in names if terms[at].role and not terms[at].entities), default=0.0
        ),
        "focus": near[-1] - VAGUE if focus and not focus.is_optional else 0.0,
        "focus_thing": own[-1] - VAGUE if is_quoted else 0.0,
        "choice": float(bool(focus and (focus.is_name or focus.role))),
        "hints": max((near[at] for at, term in plain if term.is_optional), default=0.0),
    }


def _rated(question: Question, one: Evidence, signals: Signals, ledger: Ledger) -> Candidate | None:
    """With its value, and the signals that take a closer look."""
    said = one.said
    found = find_value(question, said, ledger)
    if found.fit < LEAST_FIT or _ends_what_is_asked(question, said):
        return None
    is_of_another = _is_of_another(question, found)
    suits = _suits_relation(question, found)
    is_worded = signals["words_near"] >= 0.4 or clues.tells_a_trade(said)
    may_tell = (suits or is_worded) and not is_of_another
    if question.relation and not (may_tell and _may_tell_relation(question, said)):
        return None
    is_former = bool(ledger.changes(said)) and found.said is said and not found.links
    is_source = any(said in term.sources for term in question.terms if term is not question.asked)
    is_source |= bool(one.named and question.content()[1:]) and len(_surplus(question, said)) < 2
    is_own = question.has("(i|we|me|my|our) ")
    closer = {
        "value": found.fit,
        "standing": found.standing,
        "relation": float(suits),
        "update": float(not question.past and _is_an_update(said)),
        "former": is_former * (-1.0 if question.past else 1.0),
        "nothing_new": float(
            question.wants == THING and (is_source or not says_more(question, said))
        ),
        "other_person": float(is_of_another),
        "own": float(is_own and not said.stems.isdisjoint(stems("first_person"))),
    }
    return Candidate(said, found, signals | closer, _is_allowed(question, said))


def _is_of_another(question: Question, found: Found) -> bool:
    """Whether it is about other people than the question is."""
    said = found.said
    asked = {id for term in question.names if term.type == PERSON for id in term.entities}
    if not question.names and question.has("(i|we|me|my|our) "):
        asked = {SELF}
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
        return question.wants in (PERSON, YES_NO) or not (
            question.entities or question.has("(i|we|me|my|our) ")
        )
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
    """ "He stopped the warfarin" doesn't say what he takes."""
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


def _is_allowed(question: Question, said: Said) -> bool:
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

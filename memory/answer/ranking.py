"""Score statements as answers to a question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from memory import wordlists
from memory.answer import vocabulary
from memory.answer.evidence import SENTENCE, Evidence, gather
from memory.answer.matching import MEMBER, VAGUE
from memory.answer.question import DATE, LIGHT, THING, YES_NO, Question, Term
from memory.answer.values import Found, find_value
from memory.answer.vocabulary import says, stems
from memory.extract.spans import PERSON
from memory.facts import protocol as p
from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.facts.stems import stem, words_of
from memory.resolve.protocol import SELF

if TYPE_CHECKING:
    from memory.recall.search import SearchIndex

RATED, EMBEDDED = 40, 8
# With few words to go on, coverage is pulled towards this.
PRIOR, PRIOR_WEIGHT = 0.6, 0.3


@dataclass(frozen=True, slots=True)
class Candidate:
    said: Said
    found: Found
    signals: dict[str, float]

    @property
    def score(self) -> float:
        weights = wordlists.load(__package__, "ranking")
        return float(weights["base"] + sum(weights[key] * x for key, x in self.signals.items()))


def candidates(question: Question, ledger: Ledger, index: "SearchIndex") -> list[Candidate]:
    """The statements that bear on the question, best first. Those from 0 up answer it."""
    terms = [*question.terms, *filter(None, [question.focus])]
    pool = gather(question, terms, ledger, index)
    weights = [_weight(term, [one.own[at] for one in pool]) for at, term in enumerate(terms)]
    covering = [
        (Candidate(one.said, Found(0.0, one.said), {"recent": at / len(pool), **signals}), one)
        for at, one in enumerate(pool)
        if (signals := _coverage(question, terms, weights, one))
    ]
    covering.sort(key=lambda pair: -pair[0].score)
    rated = [(new, one) for old, one in covering[:RATED] if (new := _rated(question, old, ledger))]
    rated.sort(key=lambda pair: -pair[0].score)
    _add_meaning(question, terms, rated[: EMBEDDED * (2 if question.many else 1)], index)
    return sorted((candidate for candidate, _ in rated), key=lambda one: -one.score)


def _weight(term: Term, matches: Sequence[float]) -> float:
    """A term that many statements have tells them apart less."""
    return term.weight / (1 + 0.2 * math.log(max(1, sum(x >= MEMBER for x in matches))))


def _coverage(
    question: Question, terms: Sequence[Term], weights: Sequence[float], one: Evidence
) -> dict[str, float] | None:
    """The signals that come from matching terms; None if the statement can't be the answer."""
    rows = list(zip(terms, weights, one.own, one.near, strict=True))
    if any(vocabulary.is_closed(x.stems[0]) and near < VAGUE for x, _, _, near in rows if x.is_content):
        return None
    focus = rows.pop() if question.focus else None
    names = [row for row in rows if (row[0].is_name or row[0].days) and not row[0].is_optional]
    words = [row for row in rows if row[0].is_content]
    hints = [near for term, _, _, near in rows if term.is_optional]
    if not any(row[3] for row in names or words or [focus or (0, 0, 0, 0)]) and (names or not words):
        return None
    total = sum(row[1] for row in words) + PRIOR_WEIGHT
    return {
        "names_near": min((row[3] for row in names), default=SENTENCE),
        "names_own": sum(row[2] for row in names) / len(names) if names else VAGUE,
        "words_near": (sum(row[1] * row[3] for row in words) + PRIOR * PRIOR_WEIGHT) / total,
        "words_own": (sum(row[1] * row[2] for row in words) + PRIOR * PRIOR_WEIGHT) / total,
        "worst_noun": min((row[3] for row in words if row[0].weight == 1), default=SENTENCE),
        "no_words": float(all(row[0].weight <= LIGHT for row in words)),
        "focus": VAGUE if focus is None else max(focus[3], VAGUE * focus[0].is_optional),
        "hints": max(hints, default=0.0),
    }


def _rated(question: Question, candidate: Candidate, ledger: Ledger) -> Candidate | None:
    """With its value, and the signals that take a closer look."""
    said = candidate.said
    found = find_value(question, said, ledger)
    if not found.fit or (tells_an_end(said) and not _asks_of_an_end(question)):
        return None
    is_former = bool(ledger.changes(said)) and found.said is said and not found.links
    is_source = any(said in term.sources for term in question.terms if term is not question.asked)
    people = {link.entity_id for link in said.links if link.span.type == PERSON}
    people -= {link.entity_id for link in found.links}
    is_own = question.has("(i|we|me|my|our) ") and not any(term.type == PERSON for term in question.names)
    asked = {SELF} if is_own else {id for term in question.names if term.type == PERSON for id in term.entities}
    signals = {
        "value": found.fit,
        "untyped": float(question.wants in (THING, YES_NO)),
        "former": is_former * (-1.0 if question.past else 1.0),
        "unreal": float(not is_allowed(question, said)),
        "nothing_new": float(question.wants == THING and (is_source or not says_more(question, said))),
        "other_person": float(bool(asked and people) and people.isdisjoint(asked)),
        "own": float(is_own and not said.stems.isdisjoint(("i", "we", "me", "my", "our", "us"))),
    }
    return replace(candidate, found=found, signals=candidate.signals | signals)


def _add_meaning(
    question: Question,
    terms: Sequence[Term],
    rated: Sequence[tuple[Candidate, Evidence]],
    index: "SearchIndex",
) -> None:
    """How close each is to the question by the embedding model, with the names left out."""
    from memory.recall.embedder import load_embedder

    embedder = load_embedder(index.settings)
    if embedder is None or not rated:
        return
    names = {key for term in question.names if not term.role for key in term.stems}

    def without_names(text: str) -> str:
        return " ".join(word for word in words_of(text) if stem(word) not in names)

    words = question.phrase.words
    asked = without_names(question.query.text[words[0].start : words[-1].end])
    sought = [at for at, term in enumerate(terms) if term.is_content and term.weight > LIGHT]
    texts = [without_names(candidate.said.text) for candidate, _ in rated]
    vectors = embedder.embed([asked, *(terms[at].text for at in sought), *texts])
    for (candidate, one), vector in zip(rated, vectors[1 + len(sought) :], strict=True):
        candidate.signals["meaning"] = float(vector @ vectors[0])
        missed = [(1 - one.near[at]) * float(vector @ vectors[1 + i]) for i, at in enumerate(sought)]
        candidate.signals["word_meaning"] = 2 * sum(missed) / max(1, len(missed))


def tells_an_end(said: Said) -> bool:
    return any(claim.relation == p.STOPS for claim in said.statement.claims)


def _asks_of_an_end(question: Question) -> bool:
    return question.past or question.wants == YES_NO or says(question.phrase, "an_end")


def says_more(question: Question, said: Said) -> bool:
    """Whether it holds anything that the question doesn't."""
    given = {key for term in question.terms for key in term.stems}
    return bool(said.stems - given - stems("empty") - stems("light"))


def is_allowed(question: Question, said: Said) -> bool:
    """Whether its mood lets it answer: a wish answers only a question about wishes."""
    statement = said.statement
    if statement.mood in (p.WISH, p.HYPOTHETICAL, p.HEARSAY):
        return not question.stems.isdisjoint(stems(statement.mood, "moods"))
    if not statement.negated or question.wants == YES_NO or says(question.phrase, "negative"):
        return True
    if statement.mood == p.FACT:  # "she can't fly until June"
        is_bounded = not said.stems.isdisjoint(map(stem, ("until", "till", "before")))
        return question.wants == THING or (question.wants == DATE and is_bounded)
    return question.has("why ")

"""Answer from the statements that fit a question best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from memory.answer import evidence, vocabulary, wording
from memory.answer.evidence import Evidence
from memory.answer.lookup import values_of
from memory.answer.question import DATE, LIGHT, THING, YES_NO, Question, Term
from memory.answer.values import TYPED, Found, find_value
from memory.answer.vocabulary import says, stems
from memory.answer.wording import joined, known, name_of, quote, sentence, told, unknown
from memory.extract.spans import NAME, PLACE
from memory.facts import protocol as p
from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.facts.stems import stem
from memory.records import Answer
from memory.resolve.protocol import Link

if TYPE_CHECKING:
    from memory.recall.search import SearchIndex

SHORTLIST = 12
MOST_QUOTED = 5
W = dict(
    fit=0.5,
    meaning=0.5,
    recent=0.04,
    former=0.15,
    name=0.3,
    need=0.5,
    mneed=1.0,
    mfloor=0.15,
    margin=0.12,
    unreal=0.25,
    empty=0.15,
)
_MOODS = {
    p.WISH: "a wish",
    p.HYPOTHETICAL: "a possibility",
    p.HEARSAY: "hearsay",
    p.DENIAL: "a denial",
}


@dataclass(frozen=True, slots=True)
class Candidate:
    said: Said
    found: Found
    score: float
    support: float  # how much of what is asked, beside the names, it covers
    is_allowed: bool  # by its mood


def candidates(question: Question, ledger: Ledger, index: "SearchIndex") -> list[Candidate]:
    """The statements that bear on the question, best first."""
    terms = list(question.terms)
    if question.focus:
        terms.append(
            replace(
                question.focus,
                weight=0.6,
                is_optional=question.focus.is_optional or bool(question.focus.type),
            )
        )
    pool = evidence.gather(question, terms, ledger, index)
    weights = evidence.weights_of(terms, pool)
    for at, one in enumerate(pool):
        one.score = _mean(one.near, weights) + W["recent"] * at / len(pool)
    pool = [one for one in pool if _has_names(one, terms)]
    best = sorted(pool, key=lambda one: -one.score)[: SHORTLIST * 3]
    rated = [(one, find_value(question, one.said, ledger)) for one in best]
    rated = sorted(
        (pair for pair in rated if pair[1].fit),
        key=lambda pair: -pair[0].score - W["fit"] * pair[1].fit,
    )
    rated = rated[: SHORTLIST * (3 if question.many else 1)]
    evidence.add_meaning(question, [one for one, _ in rated], index)
    found = [_candidate(question, terms, weights, one, value, ledger) for one, value in rated]
    return sorted((one for one in found if one.support >= W["need"]), key=lambda one: -one.score)


def _mean(values: Sequence[float], weights: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(values, weights, strict=True)) / (sum(weights) or 1)


def _has_names(one: Evidence, terms: Sequence[Term]) -> bool:
    needed = [
        value
        for term, value in zip(terms, one.near, strict=True)
        if (term.is_name or term.days) and not term.is_optional
    ]
    return not needed or (
        min(needed) >= W["name"]
        or (
            len(needed) > 1
            and max(needed) > 0.9
            and not any(t.role and not t.entities for t in terms)
            and _has_content(one, terms)
        )
    )


def _has_content(one: Evidence, terms: Sequence[Term]) -> bool:
    values = [
        value
        for term, value in zip(terms, one.near, strict=True)
        if not term.is_name and not term.days and not term.is_optional
    ]
    return bool(values) and min(values) > 0.75


def _candidate(
    question: Question,
    terms: Sequence[Term],
    weights: Sequence[float],
    one: Evidence,
    found: Found,
    ledger: Ledger,
) -> Candidate:
    said = one.said
    asked = [
        0.0 if term.is_optional or term.entities or term.days else term.weight for term in terms
    ]
    support = 1.0
    if sum(asked) > LIGHT or (sum(asked) and not question.names and not question.days):
        support = _mean(one.near, asked) + W["mneed"] * max(0.0, one.meaning - W["mfloor"])
    elif not question.names and not question.days:
        support = 2 * max(one.near, default=0.0)
    elif sum(asked):
        support = 0.4 + _mean(one.near, asked) + one.meaning
    support *= min(1.0, 0.3 + found.fit)
    if any(
        vocabulary.is_closed(key) and not term.is_optional and value < 0.5
        for term, value in zip(terms, one.near, strict=True)
        for key in term.stems
    ):
        support = 0.0
    score = one.score + W["fit"] * found.fit + W["meaning"] * one.meaning
    changes = ledger.changes(said)
    if (
        question.wants != YES_NO
        and (() in changes or _tells_an_end(said)) != _asks_for_an_end(question)
        and (() in changes or _tells_an_end(said))
    ):
        support = 0.0
    if changes and found.said is said and not found.links:
        score += W["former"] * (1 if question.past else -1)
    if question.wants == THING and not _says_more(question, said):
        score -= W["empty"]
    is_allowed = _is_allowed(question, said)
    return Candidate(said, found, score - W["unreal"] * (not is_allowed), support, is_allowed)


def _tells_an_end(said: Said) -> bool:
    return any(claim.relation == p.STOPS for claim in said.statement.claims)


def _asks_for_an_end(question: Question) -> bool:
    return question.past or question.has(
        "<stopped>|<cancelled>|(stop|sell|give up|drop|why|happened|did|was) "
    )


def _says_more(question: Question, said: Said) -> bool:
    """Whether it holds anything that the question doesn't."""
    given = {key for term in question.terms for key in term.stems}
    return bool(said.stems - given - stems("empty") - stems("light"))


def _is_allowed(question: Question, said: Said) -> bool:
    statement = said.statement
    asked = {stem(word.shape) for word in question.phrase.words}
    if statement.mood in (p.WISH, p.HYPOTHETICAL, p.HEARSAY):
        return bool(asked & stems(statement.mood, "moods"))
    if not statement.negated or question.wants == YES_NO or says(question.phrase, "negative"):
        return True
    if statement.mood == p.FACT:  # "she can't fly until June"
        return question.wants == THING or (
            question.wants == DATE and bool(said.stems & {"until", "till", "befor"})
        )
    return question.has("why ")


def retrieve(question: Question, ledger: Ledger, index: "SearchIndex") -> Answer:
    found = candidates(question, ledger, index)
    if not found:
        return unknown()
    best, library = found[0], ledger.library
    if not best.is_allowed:
        kind = _MOODS.get(best.said.statement.mood, _MOODS[p.DENIAL])
        return unknown(f"I have only {kind}: {quote(best.said, library)}", [best.said])
    if question.wants == YES_NO:
        return _yes_or_no(question, best, ledger)
    close = [best]
    if question.many:
        close = [
            x
            for x in found
            if x.is_allowed
            and x.score >= best.score - 2 * W["margin"]
            and x.support >= min(best.support, 1) * 0.75
        ]
        close = sorted(close[: wording.MOST_LISTED], key=lambda one: one.said.order)
    if question.wants in TYPED and best.found.links:
        return _named(question, [one for one in close if one.found.links], ledger)
    statements = list(
        dict.fromkeys(
            said for one in close[:MOST_QUOTED] for said in _to_quote(question, one, ledger)
        )
    )
    return known(told(statements, library, question.entities), statements)


def _to_quote(question: Question, one: Candidate, ledger: Ledger) -> list[Said]:
    said = one.found.said
    changes = ledger.changes(said)
    if changes and not question.past and question.wants == THING:
        latest = max(changes.values(), key=lambda change: change.by.order)
        if latest.value and not all(held.claim.relation == p.ROLE for held in said.held):
            return [latest.by]
    if question.wants == THING and not _says_more(question, said):
        following = [
            x
            for x in ledger.shelf.of(said.heard)
            if x.order > said.order and x.statement.mood == p.FACT
        ]
        return [said, *following[:1]]
    return [said]


def _named(question: Question, close: Sequence[Candidate], ledger: Ledger) -> Answer:
    names = [_value(question, link, ledger) for one in close for link in one.found.links]
    text = sentence(joined(list(dict.fromkeys(names))))
    found = close[0].found
    chosen = {link.entity_id for link in found.links}
    rivals = [
        x
        for x in found.said.links
        if x.span.kind in (NAME, DATE) and x.entity_id not in (*chosen, *question.entities)
    ]
    if len(close) == 1 and not rivals and not ledger.changes(found.said):
        text += f" {found.said.entry.speaker or 'You'} said: {quote(found.said, ledger.library, False, [id for id in (*chosen, *question.entities) if id])}"
    return known(text, [said for one in close for said in (one.said, one.found.said)])


def _value(question: Question, link: Link, ledger: Ledger) -> str:
    if link.span.days:
        return wording.dated(link.span)
    name = name_of(link.entity_id, ledger.library) or link.span.text
    if question.place_kind and link.entity_id:
        profile = ledger.library.profile(link.entity_id)
        if profile and (profile.type != PLACE or not profile.place_kind):
            return " in ".join(
                [
                    name,
                    *(
                        x.said.words(x.claim.value)
                        for x in values_of(profile.id, p.HOME, ledger)[-1:]
                    ),
                ]
            )
    return name


def _yes_or_no(question: Question, best: Candidate, ledger: Ledger) -> Answer:
    said = best.said
    for ref, change in ledger.changes(said).items():
        link = said.link(ref)
        is_asked = not ref or (link and (link.entity_id in question.entities or link.span.days))
        if is_asked and not question.has("^(did|was|were) "):
            return known(f"No. {told([change.by], ledger.library)}", [said, change.by])
    is_whole = all(
        evidence.match(term, said) >= evidence.MEMBER
        for term in question.required
        if term.weight > LIGHT
    )
    is_ended = said.statement.negated or (
        _tells_an_end(said) and not question.has("<stopped>|<cancelled>|(stop|sell|give up) ")
    )
    word = (
        ""
        if not is_whole or says(question.phrase, "negative") and question.has("not ")
        else "No. "
        if is_ended
        else "Yes. "
    )
    return known(word + told([said], ledger.library, question.entities), [said])

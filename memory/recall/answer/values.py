"""Pick from a statement the name, date or number that a question wants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory.facts import roles
from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.lang.stems import stems_of
from memory.recall.answer import clues
from memory.recall.answer.matching import positions
from memory.recall.answer.question import AMOUNT, COUNT, DATE, NAME, THING, YES_NO, Question
from memory.recall.answer.vocabulary import says
from memory.schema import spans
from memory.schema import statements as p
from memory.schema.links import SELF, Link
from memory.schema.spans import ORGANIZATION, PERSON, PLACE

_LISTED = re.compile(r"(?i)(,? (and|&|n|\+)|,) (the )?")
UNTAGGED = 0.5


@dataclass(frozen=True, slots=True)
class Found:
    """`fit` is 1 for a value of the wanted kind, and 0 for none."""

    fit: float
    said: Said  # a later statement, if that one changed the value
    links: tuple[Link, ...] = ()
    standing: float = 0.0  # how well its place in the statement suits the question


def find_value(question: Question, said: Said, ledger: Ledger) -> Found:
    if question.wants in (AMOUNT, COUNT):
        return _amount(question, said, ledger)
    if question.wants in (THING, YES_NO):
        return Found(1.0, said)
    terms = [*question.content(), *(x for x in question.names if x.type not in (PERSON, ""))]
    marks = [found for term in terms if (found := positions(term, said))]
    rated = [
        Found(fit, said, (link,), _standing(question, link, said, marks))
        for link in said.links
        if (fit := _fit(question, link, said, ledger))
    ]
    best = max(rated, key=lambda one: one.fit + one.standing, default=Found(0.0, said))
    if best.fit < UNTAGGED and clues.has_untagged(question, said):
        return Found(UNTAGGED, said)
    if not best.links:
        return best
    link = best.links[0]
    change = ledger.changes(said).get((link.span.start, link.span.end))
    if change and question.past and not change.was_wrong:
        return Found(best.fit, said, best.links, best.standing + 0.3)
    while change:
        heir = change.by.link(change.value)
        if heir is None:
            return Found(0.0, said)
        said, link, rated = change.by, heir, []
        change = ledger.changes(said).get(change.value)
    others = [one.links[0] for one in rated if one.fit >= best.fit - 0.1]
    return Found(best.fit, said, _with_listed(link, others, said, question), best.standing)


def _amount(question: Question, said: Said, ledger: Ledger) -> Found:
    while not question.past:
        changes = ledger.changes(said)
        amounts = (x.value for x in said.statement.claims if x.relation == p.AMOUNT)
        if (change := next((changes[ref] for ref in amounts if ref in changes), None)) is None:
            break
        said = change.by
    return Found(clues.number_fit(question, said), said)


def _fit(question: Question, link: Link, said: Said, ledger: Ledger) -> float:
    span, wants, focus = link.span, question.wants, question.focus
    if wants == DATE:
        return _date_fit(question, link, said)
    if span.days or link.entity_id == SELF or _is_given(question, link):
        return 0.0
    profile = ledger.library.profile(link.entity_id) if link.entity_id else None
    name = profile.name if profile else ""
    if span.kind != spans.NAME and not name:
        return 0.3 * (span.kind == spans.DESCRIPTOR and wants == PERSON and not question.asked)
    if focus and focus.is_name:
        return float(set(focus.stems) <= set(stems_of(name or span.text)))
    kind = profile.place_kind if profile else None
    if question.asked:
        return _holder_fit(question, link, said) * (kind is None)
    nouns = clues.term_mentions(focus, said) if focus and span.kind == spans.NAME else []
    if (
        kind is None
        and not question.place_kind
        and any(clues.is_tied(link, x, said) for x in nouns)
    ):
        return 1.0  # "the hotel, Casa Azul", whatever the tagger took it for
    return _type_fit(question, link, said, kind)


def _type_fit(question: Question, link: Link, said: Said, kind: str | None) -> float:
    span, wants, focus = link.span, question.wants, question.focus
    is_placed = clues.preposition(link, said) in clues.listed("placing")
    if wants == PLACE and span.type == PLACE:
        return 1.0 if question.place_kind in (None, kind) else 0.8 if kind is None else 0.4
    if wants == PLACE:
        is_firm = span.type == ORGANIZATION
        return (0.4 if question.place_kind else 0.95 if is_firm else 0.3) * (
            is_placed or 0.5 * is_firm
        )
    if wants == ORGANIZATION:
        return {PLACE: 0.7 * (kind is None), PERSON: 0.3 * is_placed}.get(span.type, 1.0)
    if wants == NAME:
        return _name_fit(question, link, said, kind)
    can_be_firm = focus is None or not focus.role or roles.can_be_a_firm(focus.role)
    return {PERSON: 1.0, PLACE: 0.0}.get(span.type, 0.8 * can_be_firm)


def _holder_fit(question: Question, link: Link, said: Said) -> float:
    """For a role that no claim gives: the name must stand by the role, if that is there at all."""
    role = question.asked.role if question.asked else ""
    if link.span.type != PERSON and not roles.can_be_a_firm(role):
        return 0.0
    mentions = clues.role_mentions(role, said)
    if mentions:
        return float(any(clues.is_tied(link, ref, said) for ref in mentions))
    return 0.7 * (link.span.kind == spans.NAME or not roles.is_kin(role))


def _name_fit(question: Question, link: Link, said: Said, place_kind: str | None) -> float:
    if link.span.kind != spans.NAME:
        return 0.3
    nouns = (ref for term in question.content() for ref in clues.term_mentions(term, said))
    if any(clues.is_tied(link, ref, said) for ref in nouns):
        return 1.0
    return 0.2 if place_kind else 0.4 if link.span.type == PERSON else 0.7


def _is_given(question: Question, link: Link) -> bool:
    """Whether the question itself names it."""
    if says(question.phrase, "a_choice"):
        return False
    if link.span.kind == spans.NAME and not (question.focus and question.focus.is_name):
        typed = {key for term in question.terms for key in term.stems} | question.stems
        if typed.issuperset(stems_of(link.span.text)):
            return True
    return any(
        link.entity_id in (term.owners if term is question.asked else term.entities)
        for term in question.terms
        if not (term.role and len(term.entities) > 1 and question.wants == PERSON)
    )


def _date_fit(question: Question, link: Link, said: Said) -> float:
    days = link.span.days
    if days is None:
        return 0.0
    if question.has("what time "):
        return float(link.span.time is not None)
    if any(term.days == days for term in question.terms) and not question.has("date "):
        return 0.0
    ref = (link.span.start, link.span.end)
    if any(claim.value == ref and claim.change == p.PAST for claim in said.statement.claims):
        return 1.2 if question.past else 0.0
    if question.has("(did|was|were|since) ") and not question.has("(say|said) "):
        return 1.0 if days[0] <= question.today else 0.7
    if days[1] >= question.today or link.span.yearly:
        return 1.0
    return 0.9 if days[1] > said.entry.at.date() else 0.65


def _standing(question: Question, link: Link, said: Said, marks: Sequence[list[int]]) -> float:
    """Whether it stands where the question expects it. `marks` are each term's positions."""
    span, before = link.span, clues.preposition(link, said)
    is_owner = said.entry.text[span.end : span.end + 2] in ("'s", "’s")
    is_owner |= span.text.lower() in ("his", "their")
    bonus = 0.0 if is_owner == question.has("whose ") else -0.2
    firsts = [found[0] for found in marks]
    if span.type != PERSON and question.wants == PERSON and any(span.end + 1 in x for x in marks):
        bonus -= 0.5  # it only qualifies a noun: "the Acme mixer"
    if asked := clues.stranded(question):
        bonus += 0.25 if before == asked else -0.1 * bool(before)
    if question.wants == PERSON and not asked:
        is_object = says(question.phrase, "who_as_object")
        bonus -= 0.25 * (not is_object and before in clues.listed("placing") - {"from"})
        bonus += 0.05 * any((span.start > at) == is_object for at in firsts)
    else:
        bonus += 0.04 * any(span.start > at for at in firsts)
    gaps = [min(max(at - span.end, span.start - at, 0) for at in found) for found in marks]
    start, end = clues.stretch(link, said)
    apart = [not any(start <= at < end for at in found) for found in marks]
    bonus -= 0.3 * sum(apart) / max(1, len(apart))
    return bonus - min(0.1, sum(gaps) / max(1, len(gaps)) / 300)


def _with_listed(
    link: Link, others: list[Link], said: Said, question: Question
) -> tuple[Link, ...]:
    """The value with those listed beside it: "Ann and Bob"."""
    if question.many and question.wants != DATE:
        return tuple(others) or (link,)
    group = [link]
    names = [other for other in others if other.span.kind == link.span.kind]
    for other in names:
        if _LISTED.fullmatch(said.entry.text[group[-1].span.end : other.span.start]):
            group.append(other)
    for other in reversed(names):
        if _LISTED.fullmatch(said.entry.text[other.span.end : group[0].span.start]):
            group.insert(0, other)
    return tuple(group)

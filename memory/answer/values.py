"""Pick from a statement the name, date or number that a question wants."""

import re
from dataclasses import dataclass

from memory.answer.matching import positions
from memory.answer.question import AMOUNT, COUNT, DATE, NAME, Question
from memory.answer.vocabulary import stems
from memory.answer.wording import name_of
from memory.extract import spans
from memory.extract.spans import ORGANIZATION, PERSON, PLACE
from memory.facts import protocol as p
from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.facts.stems import stem, stems_of
from memory.resolve.protocol import SELF, Link

_NUMBER = re.compile(
    r"(?i)\d|\b(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|dozen|grand|free)\b"
)
_MONEY = re.compile(
    r"(?i)[£$€¥₹%]|\d ?(k|m|mg|kg|ml|g)\b|\d{3}|\d[.,]\d|\b(pounds?|dollars?|euros?|quid|bucks|grand|francs?|percent|hundred|thousand|yen|rupees)\b|\b(costs?|paid|pay|charges?|owes?) (\w+ )?\d"
)
_TIME = re.compile(
    r"(?i)\b((mon|tues|wednes|thurs|fri|satur|sun)days?|mornings|evenings|nights|weekends|weekly|daily|monthly|every \w+|noon|midnight|spring|summer|autumn|winter|(at|after|before|by|until) (\d|two|three|four|five|six|seven|eight|nine|ten)\w*)\b|\d ?[ap]m\b|\d[:.]\d\d"
)
_SPOT = re.compile(
    r"(?i)\b(in|at|on|under|behind|inside|near|beside|next to|by|to) (the|a|my|our|his|her|their|(?-i:[A-Z]\w*))\b"
)
_CAPITAL = re.compile(r"\b[A-Z]\w+")
_NAMING = re.compile(r"(?i)\b(called|named|name is|name's|goes by|call (him|her|it))\b")
_PLACING = re.compile(r"(?i)\b(in|at|to|from|near|on|into|of|@) (the )?$")
_LISTED = re.compile(r"(?i),? ?(and|&|n|\+|,) (the )?")
TYPED = (PERSON, PLACE, ORGANIZATION, DATE, NAME)


@dataclass(frozen=True, slots=True)
class Found:
    """`fit` is 1 for a value of the wanted kind in the statement itself, and 0 for none."""

    fit: float
    said: Said
    links: tuple[Link, ...] = ()


def find_value(question: Question, said: Said, ledger: Ledger) -> Found:
    if question.wants not in (*TYPED, AMOUNT, COUNT):
        return Found(1.0, said)
    sentence = ledger.shelf.sentence(said)
    message = [
        x
        for x in ledger.shelf.of(said.heard)
        if x not in sentence and abs(x.order[2] - said.order[2]) < 200
    ]
    found = []
    for share, group in ((1.0, [said]), (0.7, sentence), (0.5, message)):
        for other in sorted(group, key=lambda x: abs(x.order[2] - said.order[2])):
            if other is said or other.statement.mood == p.FACT and not other.statement.negated:
                own = _in_statement(question, other, ledger)
                found.append(Found(own.fit * share, own.said, own.links))
        if max(one.fit for one in found) >= share:
            break
    return max(found, key=lambda one: one.fit)


def _in_statement(question: Question, said: Said, ledger: Ledger) -> Found:
    if question.wants in (AMOUNT, COUNT):
        return _amount(question, said, ledger)
    rated = [(fit, link) for link in said.links if (fit := _fit(question, link, said, ledger))]
    if not rated:
        return Found(0.6 * _has_untagged(question, said), said)
    marks = [at for term in question.content() for at in positions(term, said)]
    fit, link = max(rated, key=lambda pair: pair[0] + _closeness(question, pair[1], said, marks))
    change = ledger.changes(said).get((link.span.start, link.span.end))
    if change and question.past and not change.was_wrong:
        return Found(fit + 0.2, said, (link,))
    while change:
        heir = change.by.link(change.value)
        if heir is None:
            return Found(0.0, said)
        said, link = change.by, heir
        change = ledger.changes(said).get(change.value)
    others = [other for worth, other in rated if worth >= fit - 0.1 and other in said.links]
    return Found(fit, said, _with_listed(link, others, said, question))


def _amount(question: Question, said: Said, ledger: Ledger) -> Found:
    for held in said.held:
        change = ledger.changes(said).get(held.claim.value)
        if held.claim.relation == p.AMOUNT and change and not question.past:
            return _amount(question, change.by, ledger)
    text = _without(said, spans.DATE)
    for term in question.terms:
        text = text.replace(term.text, "") if term.text.isdigit() else text
    is_money = question.has("(how much|cost|price|salary|fee|budget|rent) ")
    fit = 1.0 if _NUMBER.search(text) and (not is_money or _MONEY.search(text)) else 0.0
    return Found(fit or 0.4 * bool(_NUMBER.search(text)), said)


def _without(said: Said, *kinds: str) -> str:
    text = said.text
    for link in said.links:
        text = text.replace(link.span.text, " ") if link.span.kind in kinds else text
    return text


def _has_untagged(question: Question, said: Said) -> bool:
    """Whether words that are no mention could be the answer: "under the mat", "on Tuesdays"."""
    text = _without(said, spans.DATE, spans.NAME)
    if question.wants == DATE:
        return bool(_TIME.search(text))
    asked = {key for term in question.terms for key in term.stems}
    capitals = [
        m for m in _CAPITAL.finditer(text) if stem(m[0].lower()) not in asked | stems("empty")
    ]
    if any(
        m.start() > 1 or question.wants == NAME and re.match(r"\w+(,| is) (my|our|the) ", text)
        for m in capitals
    ):
        return True
    if question.wants == PLACE:
        return bool(_SPOT.search(text)) and not question.place_kind
    rest = [key for key in stems_of(text) if key not in asked | stems("empty")]
    return bool(_NAMING.search(text)) or (
        text.islower() and bool(rest) and bool(re.search(r"\b(is|at|=|its)\b", text))
    )


def _fit(question: Question, link: Link, said: Said, ledger: Ledger) -> float:
    span, wants = link.span, question.wants
    if wants == DATE:
        return _date_fit(question, link, said)
    if span.days or link.entity_id == SELF or _is_given(question, link):
        return 0.0
    if span.kind != spans.NAME and not name_of(link.entity_id, ledger.library):
        return (
            0.5 if span.kind == spans.DESCRIPTOR and wants == PERSON and not question.asked else 0.0
        )
    focus = question.focus
    if focus and focus.is_name:
        return float(
            set(focus.stems) <= set(stems_of(name_of(link.entity_id, ledger.library) or span.text))
        )
    is_placed = bool(_PLACING.search(said.entry.text[max(0, span.start - 12) : span.start]))
    if wants == PLACE:
        return _place_fit(question, link, is_placed, ledger)
    if wants == ORGANIZATION:
        return {ORGANIZATION: 1.0, PLACE: 0.6, PERSON: 0.3 * is_placed}.get(span.type, 0.8)
    if wants == NAME:
        return 1.0 if span.kind == spans.NAME else 0.5
    can_be_firm = focus is None or focus.role in ("client", "customer", "supplier")
    return {PERSON: 1.0, ORGANIZATION: (0.95 if focus else 0.7) * can_be_firm}.get(span.type, 0.0)


def _is_given(question: Question, link: Link) -> bool:
    """Whether the question itself names it."""
    if question.has(r"[POLD] or (\w+ )?[POLD] "):
        return False
    return any(
        link.entity_id in term.entities
        or (term.is_name and not term.role and term.text.casefold() == link.span.text.casefold())
        for term in question.terms
        if term is not question.asked
        and not (term.role and len(term.entities) > 1 and question.wants == PERSON)
    )


def _place_fit(question: Question, link: Link, is_placed: bool, ledger: Ledger) -> float:
    if link.span.type != PLACE:
        return (
            0.5 if question.place_kind else 0.95 if link.span.type == ORGANIZATION else 0.55
        ) * is_placed
    profile = ledger.library.profile(link.entity_id) if link.entity_id else None
    kind = profile.place_kind if profile else None
    return 1.0 if question.place_kind in (None, kind) else 0.8 if kind is None else 0.55


def _date_fit(question: Question, link: Link, said: Said) -> float:
    days = link.span.days
    if (
        days is None
        or any(term.days == days for term in question.terms)
        and not question.has("(time|date) ")
    ):
        return 0.0
    ref = (link.span.start, link.span.end)
    if any(claim.value == ref and claim.change == p.PAST for claim in said.statement.claims):
        return 1.2 if question.past else 0.0
    if question.has("(did|was|were) ") and not question.has("(say|said) "):
        return 1.0 if days[0] <= question.today else 0.7
    if days[1] >= question.today or link.span.yearly:
        return 1.0
    return 0.9 if days[1] > said.entry.at.date() else 0.65


def _closeness(question: Question, link: Link, said: Said, marks: list[int]) -> float:
    """A small bonus for standing where the question's grammar expects the answer."""
    span = link.span
    is_owner = said.entry.text[span.end : span.end + 2] in ("'s", "’s") or span.text.lower() in (
        "his",
        "their",
    )
    bonus = 0.15 if is_owner == question.has("whose ") else 0.0
    if not marks:
        return bonus
    if question.wants == PERSON:
        is_object = question.has(
            r"(who|whom|which \w+) (do|does|did|am|are|have|should|will|can|is|was) (i|we|P|he|she|my) "
        )
        bonus += 0.1 * any((span.start > at) == is_object for at in marks)
    else:
        bonus += 0.04 * any(span.start > at for at in marks)
    return bonus - min(0.1, min(max(at - span.end, span.start - at) for at in marks) / 600)


def _with_listed(
    link: Link, others: list[Link], said: Said, question: Question
) -> tuple[Link, ...]:
    """The value with those listed beside it: "Chuck and Soo-jin"."""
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

"""Read what happens when, where and for how much, and what a clause moves, ends or corrects."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from memory.extract.dates.repeats import find_repeat
from memory.extract.statements.clauses import Clause
from memory.extract.statements.shape import NAMES, Phrase, cue, listed, pattern
from memory.extract.statements.topics import Matter, is_content, is_thing, stem_of
from memory.schema import statements as p
from memory.schema.statements import EventClaim

RECENT = timedelta(days=7)


class _Value(NamedTuple):
    claim: EventClaim
    first: int  # which words of the clause it is
    last: int


def value_claims(
    clause: Clause, text: str, today: date, tense: str, is_correction: bool
) -> Iterator[EventClaim]:
    """The dates, places and amounts of a fact. `text` is its message's."""
    phrase = clause.phrase
    values = _values(phrase, text, today if tense != p.PAST or phrase.has("moved") else None)
    is_only_a_value = is_correction and phrase.has("only_a_value")
    if is_only_a_value and not values:
        names = (word for word in phrase.words if word.shape in NAMES)
        yield from (EventClaim(p.NAMED, word.ref, change=p.CORRECTED) for word in names)
    for value in values:
        if value.first < clause.firm or phrase.has("inability"):
            change = _change(phrase, value, values, tense)
            is_plain = is_only_a_value or (is_correction and _is_predicate(phrase, value))
            yield replace(value.claim, change=p.CORRECTED if is_plain and not change else change)


def _values(phrase: Phrase, text: str, today: date | None) -> list[_Value]:
    """With no `today`, habits are left out."""
    words, found = phrase.words, []
    for at, word in enumerate(words):
        if word.shape == "D":
            found.append(_Value(EventClaim(p.WHEN, word.ref), at, at))
        elif word.shape in ("L", "O") and _follows(phrase, at, "(in|at|to|from) (the )?$"):
            found.append(_Value(EventClaim(p.WHERE, word.ref), at, at))
    for match in phrase.matches("amount"):
        first, last = phrase.ends(match)
        unit = next((name for name, words in match.groupdict().items() if words), "")
        claim = EventClaim(p.AMOUNT, (words[first].start, words[last].end), unit)
        found.append(_Value(claim, first, last))
    if today and (repeat := find_repeat(text, words[0].start, words[-1].end, today)):
        start, end, rule = repeat
        inside = [at for at, word in enumerate(words) if start < word.end and word.start < end]
        found = [value for value in found if value.first not in inside]
        found.append(_Value(EventClaim(p.REPEATS, (start, end), rule), inside[0], inside[-1]))
    return sorted(found, key=lambda value: value.first)


def _follows(phrase: Phrase, at: int, source: str) -> bool:
    return pattern(source).search(phrase.between(max(0, at - 5), at)) is not None


def _is_predicate(phrase: Phrase, value: _Value) -> bool:
    is_last = pattern("^([^\\w ]+ )*$").match(phrase.after(value.last))
    return bool(is_last) and _follows(phrase, value.first, "(is|are) (actually )?<before_a_value>$")


def _change(phrase: Phrase, value: _Value, values: list[_Value], tense: str) -> str:
    at, relation = value.first, value.claim.relation
    moved, kinds = phrase.find("moved"), {other.claim.relation for other in values}
    rivals = sum(other.claim.relation == relation for other in values)
    if relation == p.AMOUNT and cue("narrowed").match(phrase.after(value.last)):
        return p.STATED  # "now $5 in Ghent" may be a second price
    if relation == p.WHEN and p.REPEATS in kinds and _follows(phrase, at, "<until>"):
        return p.FINISH
    if moved is not None and at > moved and _follows(phrase, at, "(to|until|till) (the )?$"):
        return p.NEW
    if moved is not None and rivals > 1:  # "moved from Monday to", "Monday's call moved to"
        return p.PAST if at < moved or _follows(phrase, at, "from (the )?$") else p.STATED
    if relation == p.WHEN and kinds & {p.AMOUNT, p.REPEATS} and _follows(phrase, at, "<starting>"):
        return p.START
    if _follows(phrase, at, "(?<!right )(?<!for )now (due )?<before_a_value>$"):
        return p.NEW
    is_marked = pattern("(/ \\w+ |a \\w+ )?(now|instead) ([^\\w ]+ )*$").match(
        phrase.after(value.last)
    ) or phrase.has("new_value")
    is_told = _follows(phrase, at, "(is|are|be) <before_a_value>$")
    return p.NEW if is_marked and is_told and tense != p.PAST else p.STATED


def cancel_claims(clause: Clause, today: date) -> Iterator[EventClaim]:
    """Its value is the date that is off, if it gives one."""
    phrase = clause.phrase
    at = phrase.find("cancelled")
    is_cancelled = at is not None and at <= clause.firm and not phrase.has("will")
    if is_cancelled and at and phrase.words[at].shape == "cancel":  # not "I need to cancel"
        is_cancelled = _follows(phrase, at, "(please|just|,|had to) $")
    if is_cancelled or phrase.has("not_then"):
        # In "I cancelled it yesterday", the date is that of the cancelling.
        last = next((word for word in reversed(phrase.words) if word.shape[0].isalnum()), None)
        days = last.link.span.days if last and last.link and is_cancelled else None
        is_own = days and today - RECENT <= days[1] <= today and phrase.has("cancelled_then")
        dates = (x for x in phrase.words if x.shape == "D" and not (is_own and x is last))
        yield EventClaim(p.CANCELS, next((word.ref for word in dates), ()))


def habit_claims(clause: Clause, tense: str) -> Iterator[EventClaim]:
    """What somebody does or owns, or no longer does."""
    phrase, is_over = clause.phrase, clause.phrase.has("no_more")
    for name, relation in (("stops", p.DOES), ("sells", p.OWNS)):
        match = cue(name).search(phrase.shape)
        if match and phrase.index(match.start()) < clause.firm:
            yield from _object_claim(phrase, phrase.index(match.end()), relation, p.PAST)
            return
    if tense == p.PAST or (clause.negated and not is_over):
        return
    for name, relation in (("does", p.DOES), ("owns", p.OWNS)):
        if match := cue(name).search(phrase.shape):
            change = p.PAST if is_over else p.STATED
            yield from _object_claim(phrase, phrase.index(match.end()), relation, change)
            return
    last = next((word for word in reversed(phrase.words) if word.shape.isalpha()), None)
    if last and last.is_verb and is_content(last) and len(phrase.words) <= 3:  # "I smoke"
        yield EventClaim(p.DOES, last.ref, stem_of(last))


def _object_claim(phrase: Phrase, at: int, relation: str, change: str) -> Iterator[EventClaim]:
    words, last = phrase.words, None
    while at < len(words) and words[at].shape in listed("articles"):
        at += 1
    for place, word in enumerate(words[at : at + 3], at):
        is_gerund = word.shape.endswith("ing") and is_content(word) and place == at
        if not (word.shape in ("O", "L") or is_thing(word) or is_gerund):
            break
        last = place
    # "I stopped drinking coffee after lunch" ends less than it names.
    if last is not None and (change != p.PAST or cue("nothing_more").match(phrase.after(last))):
        yield EventClaim(relation, words[last].ref, stem_of(words[last]), change)


def is_said_of(clause: Clause, matter: Matter) -> bool:
    """Whether its word of change is said of its matter, and of nothing that only contains it."""
    phrase, words = clause.phrase, clause.phrase.words
    at = phrase.find("moved_or_cancelled")
    inside = [n for n, word in enumerate(words) if matter.place[0] <= word.start < matter.place[1]]
    if at is None or not inside or at in inside:
        return True
    if at < inside[0]:  # "they moved the audit to Friday"
        return not any(map(is_thing, words[inside[-1] + 1 : inside[-1] + 3]))
    is_embedded = any(word.is_verb for word in words[: inside[0]]) and not phrase.has("told")
    return not is_embedded and bool(cue("helpers").match(phrase.between(inside[-1] + 1, at)))


def unrevising(claims: list[EventClaim]) -> list[EventClaim]:
    kept = (claim for claim in claims if claim.relation != p.CANCELS)
    return [replace(x, change=p.STATED) if x.change == p.NEW else x for x in kept]


def put_right(
    denial: Clause, before: Clause, claims: tuple[EventClaim, ...]
) -> tuple[EventClaim, ...]:
    """The claims of "it is in Porto", once "not Ghent" has followed."""
    phrase = denial.phrase
    match = pattern("^<contrast><before_a_value>(?P<wrong><value>)([^\\w ]+ )*$").match(
        phrase.shape
    )
    if match is None:
        return claims
    first, last = (
        phrase.words[phrase.index(at)] for at in (match.start("wrong"), match.end("wrong") - 1)
    )
    relation = {"D": p.WHEN, "L": p.WHERE, "O": p.WHERE, "P": p.NAMED}.get(first.shape, p.AMOUNT)
    right = [claim for claim in claims if claim.relation == relation and claim.stands]
    if not right and first.shape in NAMES:
        relation = p.NAMED
        right = [EventClaim(relation, x.ref) for x in before.phrase.words if x.shape == first.shape]
    if not right:
        return claims
    new = replace(right[-1], change=p.NEW if right[-1].change == p.NEW else p.CORRECTED)
    old = EventClaim(relation, first.ref if first.link else (first.start, last.end), change=p.PAST)
    return (*(claim for claim in claims if claim.value != new.value), new, old)

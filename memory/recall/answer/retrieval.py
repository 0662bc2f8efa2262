"""Answer from the statements that fit a question best."""

import re
from collections.abc import Sequence

from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.recall.answer import wording
from memory.recall.answer.fitness import says_more, tells_an_end
from memory.recall.answer.matching import MEMBER, match, positions
from memory.recall.answer.question import DATE, LIGHT, THING, VERB, YES_NO, Question
from memory.recall.answer.ranking import EMBEDDED, Candidate
from memory.recall.answer.relations import located
from memory.recall.answer.vocabulary import says, stems
from memory.recall.answer.wording import known, name_of, quote, sentence, told, unknown
from memory.recall.summary.marking import series
from memory.records import Answer
from memory.schema import statements as p
from memory.schema.links import Link
from memory.schema.spans import NAME, PERSON, PLACE

MOST_QUOTED = 5
MARGIN = 1.5  # how far below the best another item of a list may score
_MOODS = {p.WISH: "a wish", p.HYPOTHETICAL: "a possibility", p.HEARSAY: "hearsay"}


def from_statements(question: Question, ranked: Sequence[Candidate], ledger: Ledger) -> Answer:
    good, library = [one for one in ranked if one.answers], ledger.library
    unreal = [one for one in ranked if not one.is_real and one.score >= 0][:1]
    # A fact that only borrows its words from a wish or a denial is no answer.
    if unreal and (not good or good[0].score < unreal[0].score - 2 * MARGIN):
        said = unreal[0].said
        kind = _MOODS.get(said.statement.mood, "a denial")
        return unknown(f"I have only {kind}: {quote(said, library)}", [said])
    if not good:
        return unknown()
    best = good[0]
    if question.wants == YES_NO:
        return _yes_or_no(question, best.said, ledger)
    if question.wants != THING and not question.past:
        held = [one for one in good if () not in ledger.changes(one.found.said)]
        if not held or held[0].score < best.score - 2 * MARGIN:
            end = ledger.changes(best.found.said)[()].by
            return unknown(f"That has changed: {quote(end, library)}", [best.said, end])
        good, best = held, held[0]
    close = [best]
    if question.many:
        close = [one for one in good if _is_as_good(one, best)]
        close.sort(key=lambda one: one.said.order)
    if best.found.links:
        named = _named(question, [one for one in close if one.found.links], ledger)
        return wording.cut_short(named) if len(close) >= 2 * EMBEDDED else named
    quoted = (said for one in close[:MOST_QUOTED] for said in _to_quote(question, one, ledger))
    statements = list(dict.fromkeys(quoted))
    if not statements:
        return unknown()
    answer = known(told(statements, library, question.entities), statements)
    return wording.cut_short(answer) if len(close) > MOST_QUOTED else answer


def _is_as_good(one: Candidate, best: Candidate) -> bool:
    covers = all(
        one.signals[key] >= 0.7 * best.signals[key] for key in ("words_near", "names_near", "value")
    )
    covers &= one.signals["focus"] >= best.signals["focus"] - 0.3
    return covers and one.score >= best.score - 2 * MARGIN


def _to_quote(question: Question, one: Candidate, ledger: Ledger) -> list[Said]:
    said = one.found.said
    changes = {} if question.past else ledger.changes(said)
    if () in changes and not says(question.phrase, "an_end"):
        return [x for x in _following(changes[()].by, ledger) if x.stems & stems("replacing")][:1]
    if question.wants == THING and () not in changes:
        moved = [x.by for ref, x in changes.items() if x.value and not _is_a_holder(said, ref)]
        if moved:
            return moved[-1:]
        if question.has("why "):
            return ledger.shelf.sentence(said)
        if not says_more(question, said):
            return [said, *_following(said, ledger)[:1]]
    return [said]


def _is_a_holder(said: Said, ref: p.Ref) -> bool:
    return any(claim.relation == p.ROLE and claim.value == ref for claim in said.statement.claims)


def _following(said: Said, ledger: Ledger) -> list[Said]:
    later = (x for x in ledger.shelf.of(said.heard) if x.order > said.order)
    return [x for x in later if x.statement.mood == p.FACT]


def _named(question: Question, close: Sequence[Candidate], ledger: Ledger) -> Answer:
    """The names or dates, and the statement too unless it holds others that would distract."""
    names = [_value(question, link, ledger) for one in close for link in one.found.links]
    text = sentence(series(list(dict.fromkeys(names))))
    said = close[0].found.said
    plain = [*question.entities, *(link.entity_id or "" for link in close[0].found.links)]
    others = [x for x in said.links if x.span.kind in (NAME, DATE) and x.entity_id not in plain]
    tagged = {word for x in said.links for word in x.span.text.split()}
    untagged = [x for x in re.findall(r"(?<= )[A-Z][a-z]+", said.text) if x not in tagged]
    is_plain = len(close) == 1 and not (others or untagged or ledger.changes(said))
    if is_plain or said.statement.mood != p.FACT:
        text += " " + told([said], ledger.library, plain)
    return known(text, [said for one in close for said in (one.said, one.found.said)])


def _value(question: Question, link: Link, ledger: Ledger) -> str:
    if link.span.days:
        return wording.dated(link.span)
    name = name_of(link.entity_id, ledger.library) or link.span.text
    profile = ledger.library.profile(link.entity_id) if link.entity_id else None
    if question.place_kind and profile and (profile.type != PLACE or not profile.place_kind):
        return located(name, profile.id, ledger)
    return name


def _yes_or_no(question: Question, said: Said, ledger: Ledger) -> Answer:
    for ref, change in ledger.changes(said).items():
        link = said.link(ref)
        is_asked = not ref or (link and (link.entity_id in question.entities or link.span.days))
        if is_asked and not question.has("^(did|was|were) "):
            return known(f"No. {told([change.by], ledger.library)}", [said, change.by])
    terms = [term for term in question.terms if term.weight > LIGHT and not term.is_optional]
    is_whole = all(match(term, said) >= MEMBER for term in terms) and not question.has("not ")
    is_whole &= _is_worded_alike(question, said)
    is_ended = tells_an_end(said) and not question.has("<stopped>|<cancelled>|(stop|sell|give up) ")
    word = "" if not is_whole else "No. " if said.statement.negated or is_ended else "Yes. "
    return known(word + told([said], ledger.library, question.entities), [said])


def _is_worded_alike(question: Question, said: Said) -> bool:
    """The same words are no yes in "Jo refused to sell", nor with who owes whom turned round."""
    text = said.entry.text
    verbs = [
        at for term in question.content() if term.weight == VERB for at in positions(term, said)
    ]
    people = [
        found[0] for x in question.names if x.type == PERSON and (found := positions(x, said))
    ]
    is_infinitive = any(text.endswith(" to ", 0, at) for at in verbs) and not question.has("to ")
    is_unmet = any(claim.change == p.UNMET for claim in said.statement.claims)
    is_own = question.has("^\\w+ (i|we) ") and any(at < verb for at in people for verb in verbs[:1])
    return not (is_infinitive or is_unmet or is_own or (verbs and people != sorted(people)))

"""Gather the statements that might answer a question, and match them against its terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING

from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.lang.stems import stem, stems_of, words_of
from memory.recall.answer import clues
from memory.recall.answer.matching import match
from memory.recall.answer.question import Question, Term
from memory.recall.answer.vocabulary import stems
from memory.schema import statements as p
from memory.schema.spans import NAME

if TYPE_CHECKING:
    from memory.recall.search.index import SearchIndex

SEARCHED, PER_ENTITY, MOST_ENTITIES, WITH_NEIGHBOURS = 30, 20, 4, 8
MOST_PER_MESSAGE = 40  # of a longer one, only the sentences that the search found are read
# What a match is worth when it isn't in the statement itself.
CONTINUED, SENTENCE, MESSAGE, BRIDGE, NEIGHBOUR = 0.95, 0.75, 0.55, 0.55, 0.3
UNREAL = 0.4  # the share of that which a wish or a denial lends
LONGEST_SEQUEL = 12  # words
SITTING = timedelta(hours=1)


@dataclass(slots=True)
class Evidence:
    said: Said
    own: list[float]  # for each term, how well the statement itself matches it
    named: list[str]  # the entities that it gives as what a term describes: "the farrier, Jo"
    near: list[float] = field(default_factory=list)  # the same, with its surroundings


def gather(question: Question, ledger: Ledger, index: "SearchIndex") -> list[Evidence]:
    """In the order they were said."""
    library, terms = ledger.library, question.sought
    hits = index.search(question.query, library, SEARCHED)
    seqs = list(dict.fromkeys(hit.seq for hit in hits))
    seqs += [seq + step for seq in seqs[:WITH_NEIGHBOURS] for step in (-2, -1, 1, 2)]
    for entity_id in question.entities[:MOST_ENTITIES]:
        seqs += library.mentioning(entity_id, PER_ENTITY)
    if question.days:
        seqs += library.dated(*question.days, PER_ENTITY)
    seqs += [entry.seq for entry, _ in library.recent(question.query.thread, PER_ENTITY)]
    found = {(hit.seq, hit.start) for hit in hits}
    pool = [
        _evidence(said, terms)
        for said in ledger.shelf.read(seqs)
        if len(said.heard.statements) <= MOST_PER_MESSAGE
        or (said.entry.seq, said.statement.sentence) in found
        if said.statement.mood != p.QUESTION
    ]
    _add_surroundings(pool, terms)
    return pool


def _evidence(said: Said, terms: Sequence[Term]) -> Evidence:
    own = [match(term, said) for term in terms]
    nouns = [
        ref
        for term, worth in zip(terms, own, strict=True)
        if worth == 1 and term.weight == 1 and not (term.entities or term.days)
        if (term.role or not term.is_name) and said.statement.mood == p.FACT
        for ref in clues.term_mentions(term, said)
    ]
    named = [
        link.entity_id
        for link in said.links
        if link.entity_id and link.span.kind == NAME
        if any(clues.is_tied(link, noun, said) for noun in nouns)
    ]
    return Evidence(said, own, named)


def _add_surroundings(pool: list[Evidence], terms: Sequence[Term]) -> None:
    """Let a statement borrow from its sentence, its message and what is said of its entities."""
    best: dict[object, list[float]] = {}

    def note(key: object, values: Sequence[float]) -> None:
        best[key] = [max(pair) for pair in zip(best.get(key, values), values, strict=True)]

    for one in pool:
        share = 1.0 if one.said.statement.mood == p.FACT else UNREAL
        lent = [x if term.is_name else x * share for term, x in zip(terms, one.own, strict=True)]
        note(_sentence(one.said), lent)
        note(one.said.entry.seq, lent)
    for one in pool:
        for entity_id in one.said.entities if one.said.statement.mood == p.FACT else ():
            note(entity_id, one.own)
        for entity_id in one.named:
            note((entity_id,), one.own)
    asked = {id for term in terms for id in term.entities}
    for before, one in zip([None, *pool], pool, strict=False):
        said = one.said
        sources = [
            (1.0, one.own),
            (SENTENCE, best[_sentence(said)]),
            (MESSAGE, best[said.entry.seq]),
        ]
        sources += [(BRIDGE, best[id]) for id in said.entities if id in best and id not in asked]
        sources += [(CONTINUED, best[id,]) for id in said.entities if (id,) in best]
        if before and _follows(said, before.said):
            sources.append((NEIGHBOUR, best[before.said.entry.seq]))
            if _continues(said, before.said):
                sources.append((CONTINUED, before.near))
        one.near = [max(share * row[at] for share, row in sources) for at in range(len(terms))]


def _sentence(said: Said) -> tuple[int, int]:
    return said.entry.seq, said.statement.sentence


def _follows(said: Said, before: Said) -> bool:
    return before.entry.thread == said.entry.thread and said.entry.at - before.entry.at < SITTING


def _continues(said: Said, before: Said) -> bool:
    """Whether it has no matter of its own: "And Oskar.", "Her name is Jo."."""
    if len(said.stems) > LONGEST_SEQUEL:
        return False
    words = words_of(said.text)
    named = {key for link in said.links for key in stems_of(link.span.text)}
    own = {key for key in said.stems - named if key.isalpha()} - stems("empty") - stems("light")
    if not words or len(own) > 1:
        return False
    if said.entry.seq != before.entry.seq:
        return not own and (
            words[0] in ("and", "also", "plus") or words[-1] == "too" or "name" in words
        )
    points_back = not stems("pointing").isdisjoint(map(stem, words[:3]))
    return points_back or (not own and not said.statement.lead and len(words) <= 6)

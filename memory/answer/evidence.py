"""Rank statements by how much of a question they cover."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from memory.answer import vocabulary
from memory.answer.question import Question, Term
from memory.extract.spans import NAME
from memory.facts import protocol as p
from memory.facts.ledger import Ledger
from memory.facts.roles import role_of
from memory.facts.said import Said
from memory.facts.stems import stem, words_of

if TYPE_CHECKING:
    from memory.recall.search import SearchIndex

SEARCHED, PER_ENTITY, MOST_ENTITIES, WITH_NEIGHBOURS = 30, 20, 4, 8
MOST_PER_MESSAGE = 40
# What a match is worth, beside the word itself in the statement.
MEMBER, ALIKE = 0.9, 0.7
SENTENCE, MESSAGE, NEIGHBOUR, BRIDGE, CONTINUED = 0.8, 0.6, 0.35, 0.55, 0.95
PREFIX = 5


@dataclass(slots=True)
class Evidence:
    said: Said
    own: list[float]  # for each term, how well the statement itself matches it
    near: list[float] = field(default_factory=list)  # the same, with its surroundings
    score: float = 0.0
    meaning: float = 0.0


def gather(
    question: Question, terms: Sequence[Term], ledger: Ledger, index: "SearchIndex"
) -> list[Evidence]:
    """The statements that might answer, in the order they were said."""
    library = ledger.library
    hits = index.search(question.query, library, SEARCHED)
    seqs = list(dict.fromkeys(hit.seq for hit in hits))
    seqs += [seq + step for seq in seqs[:WITH_NEIGHBOURS] for step in (-2, -1, 1, 2)]
    for entity_id in question.entities[:MOST_ENTITIES]:
        seqs += library.mentioning(entity_id, PER_ENTITY)
    if question.days:
        seqs += library.dated(*question.days, PER_ENTITY)
    found = {(hit.seq, hit.start) for hit in hits}
    pool = [
        Evidence(said, [match(term, said) for term in terms])
        for said in ledger.shelf.read(seqs)
        if said.statement.mood != p.QUESTION
        if len(said.heard.statements) <= MOST_PER_MESSAGE
        or (said.entry.seq, said.statement.sentence) in found
    ]
    _add_surroundings(pool, terms)
    return pool


def match(term: Term, said: Said) -> float:
    if term.days:
        return _match_days(term, said)
    if (
        any(id in said.entities or id == said.entry.speaker for id in term.entities)
        or said.writer in term.entities
    ):
        return 1.0
    if term.is_name and not term.role:
        # A name that the tagger missed, or that means somebody else here.
        is_there = bool(term.stems) and said.stems.issuperset(term.stems)
        is_other = any(
            x.span.kind == NAME and x.span.text.casefold() == term.text.casefold() and x.entity_id
            for x in said.links
        )
        return 0.0 if not is_there else 0.6 if is_other and term.entities else 1.0
    if term.role and any(
        (role := role_of(word)) and role[0] == term.role for word in words_of(said.text)
    ):
        return 0.6 if term.entities else 1.0
    if not said.stems.isdisjoint(term.stems):
        return 0.6 if term.entities else 1.0
    return (
        0.0
        if term.entities
        else max((_match_loosely(key, said) for key in term.stems), default=0.0)
    )


def _match_loosely(key: str, said: Said) -> float:
    ends = vocabulary.endings(key)
    if not said.stems.isdisjoint(vocabulary.members(key)) or (
        ends and any(len(word) > 6 and word.endswith(ends) for word in words_of(said.text))
    ):
        return MEMBER
    if len(key) >= PREFIX and any(
        len(other) >= PREFIX and (other.startswith(key) or key.startswith(other))
        for other in said.stems
    ):
        return MEMBER
    alike = said.stems & vocabulary.alike(key)
    if alike - vocabulary.stems("light") - vocabulary.stems("empty"):
        return ALIKE
    return ALIKE * 0.7 if alike else 0.0


def _match_days(term: Term, said: Said) -> float:
    assert term.days
    first, last = term.days
    for link in said.links:
        if (days := link.span.days) and days[0] <= last and first <= days[1]:
            return 1.0 if days[1] - days[0] <= (last - first) * 2 else 0.6
        if days and link.span.text.casefold() == term.text.casefold():
            return 0.7  # "on Friday", asked after that Friday
    return 0.5 if said.days is None and first <= said.entry.at.date() <= last else 0.0


def _add_surroundings(pool: list[Evidence], terms: Sequence[Term]) -> None:
    """Let a statement borrow from its sentence, its message and what is said of its entities."""
    best: dict[object, list[float]] = {}

    def note(key: object, values: Sequence[float]) -> None:
        best[key] = [max(pair) for pair in zip(best.get(key, values), values, strict=True)]

    facts = [one for one in pool if one.said.statement.mood == p.FACT]
    for one in pool:
        note((one.said.entry.seq, one.said.statement.sentence), one.own)
        note(one.said.entry.seq, one.own)
    for one in facts:
        for entity_id in one.said.entities:
            note(entity_id, best[one.said.entry.seq, one.said.statement.sentence])
    asked = {id for term in terms for id in term.entities}
    for before, one in zip([None, *pool], pool, strict=False):
        said, seq = one.said, one.said.entry.seq
        sources = [
            (1.0, one.own),
            (SENTENCE, best[seq, said.statement.sentence]),
            (MESSAGE, best[seq]),
        ]
        sources += [(BRIDGE, best[id]) for id in said.entities if id in best and id not in asked]
        if (
            before
            and before.said.entry.thread == said.entry.thread
            and abs(said.entry.at - before.said.entry.at).total_seconds() < 3600
        ):
            sources.append((NEIGHBOUR, best[before.said.entry.seq]))
            if _continues(said):
                sources.append((CONTINUED, before.near))
        one.near = [
            max(share * values[at] for share, values in sources) for at in range(len(terms))
        ]


def _continues(said: Said) -> bool:
    """Whether it only adds to the statement before: "And Oskar."."""
    words = words_of(said.text)
    return (
        1 < len(words) <= 4
        and (words[0] in ("and", "also", "plus") or words[-1] == "too")
        and bool(said.entities)
    )


def weights_of(terms: Sequence[Term], pool: Sequence[Evidence]) -> list[float]:
    """A term that many statements have tells them apart less."""
    weights = []
    for at, term in enumerate(terms):
        having = len({one.said.entry.seq for one in pool if one.own[at] >= MEMBER})
        weights.append(
            term.weight * (0.3 if term.is_optional else 1) / (1 + 0.2 * math.log(max(having, 1)))
        )
    return weights


def add_meaning(question: Question, shortlist: Sequence[Evidence], index: "SearchIndex") -> None:
    """How close each is to the question once the names are out, by the embedding model."""
    from memory.recall.embedder import load_embedder

    embedder = load_embedder(index.settings)
    if embedder is None or not shortlist:
        return
    words = question.phrase.words if question.content() else ()
    names = {term.text for term in question.names}
    asked = " ".join(
        text for word in words if (text := question.query.text[word.start : word.end]) not in names
    )
    texts = [one.said.text for one in shortlist]
    for name in names:
        texts = [text.replace(name, "") for text in texts]
    vectors = embedder.embed([asked or question.query.text, *texts])
    for one, vector in zip(shortlist, vectors[1:], strict=True):
        one.meaning = float(vector @ vectors[0])


def positions(term: Term, said: Said) -> list[int]:
    """Where in the message the statement matches the term."""
    keys = {*term.stems, *(other for key in term.stems for other in vocabulary.alike(key))}
    start, end = said.statement.start, said.statement.end
    return [
        start + word.start()
        for word in re.finditer(r"\w+", said.entry.text[start:end])
        if stem(word[0].lower()) in keys
    ]

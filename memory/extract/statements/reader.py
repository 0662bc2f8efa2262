"""Split a message into statements and read what each one claims."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from memory.extract.statements.clauses import Clause, split
from memory.extract.statements.events import contrast_claims, event_claims, stop_claims, topics_of
from memory.extract.statements.moods import with_moods
from memory.extract.statements.shape import Phrase, Word, cue, words_in
from memory.lang.asking import asks
from memory.lang.sentences import sentences
from memory.schema import statements as p
from memory.schema.links import Link
from memory.schema.log import Entry
from memory.schema.reading import OWN, Stretch, voice_at
from memory.schema.statements import EventClaim, Statement, revision_tag

if TYPE_CHECKING:
    from spacy.tokens import Doc

EARLIER_WORDS = 40  # how far back "there" and a dropped subject can point
BARE_CORRECTION = 8  # a sentence this short may only announce one: "Sorry, my mistake."


def read_statements(
    entry: Entry, doc: "Doc", links: Sequence[Link], stretches: Sequence[Stretch]
) -> list[Statement]:
    statements: list[Statement] = []
    earlier: list[Word] = []
    previous: Clause | None = None
    is_announced = False
    for start, end, words in sentence_words(doc, entry.text, links):
        is_correction = Phrase(words).has("correction")
        if Phrase(words).has("retraction") and previous:
            statements = [_unsaid(x) if x.sentence == previous.sentence else x for x in statements]
        for clause in with_moods(split(words), asks(entry.text[start:end])):
            clause.earlier, clause.sentence = earlier, start
            claims = list(_claims(clause, is_correction or is_announced))
            if previous and clause.mood != p.QUESTION:
                claims += _sequel_claims(clause, previous, statements[-1])
            matter = statements[-1].topics if previous and previous.sentence == start else ()
            statements.append(_statement(entry, clause, list(dict.fromkeys(claims)), matter))
            earlier, previous = [*earlier, *clause.phrase.words][-EARLIER_WORDS:], clause
        has_values = any(word.shape.isupper() for word in words)
        is_announced = is_correction and len(words) <= BARE_CORRECTION and not has_values
    return [x if voice_at(stretches, x.end - 1) == OWN else _unsaid(x) for x in statements]


def _unsaid(statement: Statement) -> Statement:
    return replace(statement, mood=p.HYPOTHETICAL, claims=(), tags=())


def sentence_words(
    doc: "Doc", text: str, links: Sequence[Link]
) -> Iterator[tuple[int, int, list[Word]]]:
    """Each sentence's offsets and words."""
    tokens = [token for token in doc if not token.is_space]
    token_starts = [token.idx for token in tokens]
    ordered = sorted(links, key=lambda link: link.span.start)
    link_starts = [link.span.start for link in ordered]
    for start, end in sentences(text):
        own = tokens[bisect_left(token_starts, start) : bisect_left(token_starts, end)]
        if own:
            inside = ordered[bisect_left(link_starts, start) : bisect_left(link_starts, end)]
            yield start, end, words_in(own, inside)


def _claims(clause: Clause, is_correction: bool) -> Iterator[EventClaim]:
    if clause.mood == p.QUESTION:
        return
    if clause.mood == p.FACT:
        yield from event_claims(clause, is_correction)
    yield from stop_claims(clause)


def _sequel_claims(clause: Clause, previous: Clause, before: Statement) -> Iterator[EventClaim]:
    """What a clause claims only together with the one before it."""
    if clause.mood == p.DENIAL and before.mood == p.FACT:
        yield from contrast_claims(clause, before)
    elif clause.mood == p.FACT:
        yield from _put_right(clause, previous, before)


def _put_right(clause: Clause, previous: Clause, before: Statement) -> Iterator[EventClaim]:
    """Read "The audit isn't on Monday. It's Friday."."""
    match = cue("right_value").match(clause.phrase.shape)
    if match is None or before.mood == p.FACT:
        return
    value = clause.phrase.words[clause.phrase.ends(match)[1]]
    if value.shape == "D" and before.negated and "D " in previous.phrase.shape:
        yield EventClaim(p.WHEN, value=value.ref, change=p.NEW)


def _statement(
    entry: Entry, clause: Clause, claims: Sequence[EventClaim], matter: Sequence[str]
) -> Statement:
    """`matter` is what its sentence was about before it."""
    words, lead, topics = clause.phrase.words, clause.lead, topics_of(clause)
    tags = {tag for claim in claims for tag in _tags(claim, topics or matter)}
    return Statement(
        entry.seq,
        words[0].start,
        words[-1].end,
        clause.mood,
        tuple(claims),
        tuple(sorted(tags)),
        (lead[0].start, lead[-1].end) if lead else (),
        clause.sentence,
        topics,
        clause.negated,
    )


def _tags(claim: EventClaim, topics: Sequence[str]) -> Iterator[str]:
    if claim.revises:
        yield revision_tag()
        yield from map(revision_tag, [claim.word] if claim.word else topics)

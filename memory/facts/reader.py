"""Split a message into statements and read what each one claims."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memory.extract.sentences import sentences
from memory.facts import protocol as p
from memory.facts.asking import asks
from memory.facts.claims import relation_claims, title_claims
from memory.facts.clauses import Clause, split
from memory.facts.events import contrast_claims, event_claims, stop_claims, topics_of
from memory.facts.moods import with_moods
from memory.facts.protocol import Claim, Statement, claim_tag, revision_tag
from memory.facts.role_claims import role_claims
from memory.facts.roles import family_of
from memory.facts.shape import Phrase, Word, words_in
from memory.log import Entry
from memory.resolve.protocol import Link

if TYPE_CHECKING:
    from spacy.tokens import Doc

EARLIER_WORDS = 60  # how far back "there" can point
BARE_CORRECTION = 7  # a sentence this short may only announce one: "Sorry, my mistake."


def read_statements(entry: Entry, doc: "Doc", links: Sequence[Link]) -> list[Statement]:
    statements = []
    earlier: list[Word] = []
    announced = False
    for start, end, words in sentence_words(doc, entry.text, links):
        correcting = Phrase(words).has("correction")
        clauses = with_moods(split(words), asks(entry.text[start:end]))
        for before, clause in zip([None, *clauses], clauses, strict=False):
            claims = [*_claims(clause, entry.text, earlier, correcting or announced)]
            claims += contrast_claims(clause, before) if clause.mood == p.DENIAL else ()
            statements.append(_statement(entry, start, clause, list(dict.fromkeys(claims))))
            earlier = [*earlier, *clause.phrase.words][-EARLIER_WORDS:]
        announced = (
            correcting
            and len(words) <= BARE_CORRECTION
            and not any(w.link and w.shape.isupper() for w in words)
        )
    return statements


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


def _claims(
    clause: Clause, text: str, earlier: Sequence[Word], correcting: bool
) -> Iterator[Claim]:
    if clause.mood == p.QUESTION:
        return
    told = [*relation_claims(clause), *title_claims(clause, text)]
    if told and clause.mood == p.FACT and clause.phrase.has("reported"):
        clause.mood, clause.firm, told = p.HEARSAY, 0, []
    for claim in (*told, *role_claims(clause, earlier)):
        is_put_right = (
            correcting and claim.change in (p.STATED, p.LOOSE) and claim.relation != p.REPLACES
        )
        yield (
            Claim(claim.relation, claim.subject, claim.value, claim.word, p.NEW)
            if is_put_right
            else claim
        )
    if clause.mood == p.FACT:
        taken = {claim.value for claim in told}
        for claim in event_claims(clause, correcting):
            if claim.relation != p.WHERE or claim.value not in taken:
                yield claim
    yield from stop_claims(clause)


def _statement(entry: Entry, sentence: int, clause: Clause, claims: Sequence[Claim]) -> Statement:
    words, lead, topics = clause.phrase.words, clause.lead, topics_of(clause)
    tags = {tag for claim in claims for tag in _tags(claim, topics, entry)}
    return Statement(
        entry.seq,
        words[0].start,
        words[-1].end,
        clause.mood,
        tuple(claims),
        tuple(sorted(tags)),
        (lead[0].start, lead[-1].end) if lead else (),
        sentence,
        topics,
        clause.negated,
    )


def _tags(claim: Claim, topics: Sequence[str], entry: Entry) -> Iterator[str]:
    is_event = claim.relation in (p.WHEN, p.WHERE, p.AMOUNT)
    if claim.relation in (p.STOPS, p.CORRECTS, p.REPLACES) or (is_event and claim.change == p.NEW):
        yield revision_tag()
        yield from map(revision_tag, [claim.word] if claim.word else topics)
    elif not is_event:
        is_own = not claim.subject and entry.speaker is None
        for family in {"", family_of(claim.word) if claim.relation == p.ROLE else ""}:
            yield claim_tag(claim.relation, family)
            yield claim_tag(claim.relation, family, is_own)

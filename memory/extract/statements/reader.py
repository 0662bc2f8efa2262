"""Split a message into statements and read what each one claims."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from memory.extract.statements import events, topics
from memory.extract.statements.clauses import Clause, split
from memory.extract.statements.moods import with_moods
from memory.extract.statements.shape import Phrase, Word, words_in
from memory.extract.statements.topics import Matter
from memory.lang.asking import asks
from memory.lang.sentences import sentences
from memory.models.priority import give_way
from memory.schema import statements as p
from memory.schema.links import Link
from memory.schema.log import Entry
from memory.schema.reading import OTHER, OWN, REVISES, VOICES, Stretch
from memory.schema.statements import EventClaim, Statement, tag

if TYPE_CHECKING:
    from spacy.tokens import Doc

BARE_CORRECTION = 8  # a sentence this short may only announce one: "Sorry, my mistake."
# The reader's chance that a message revises something, from which it hints at a change: to
# statements that share its matter, and to the message just before it, whatever that was about.
MAY_REVISE, LIKELY_REVISES = 0.35, 0.7


def read_statements(
    entry: Entry, doc: "Doc", links: Sequence[Link], stretches: Sequence[Stretch]
) -> list[Statement]:
    read: list[tuple[Statement, Clause]] = []
    is_announced = False
    for start, voice, words in _passages(doc, entry.text, links, stretches):
        give_way()
        phrase = Phrase(words)
        if read and phrase.has("retraction"):
            _unsay_last_sentence(read)
        is_correction = phrase.has("correction")
        for clause in with_moods(split(words), asks(entry.text[words[0].start : words[-1].end])):
            before = read[-1][0] if read and read[-1][0].sentence == start else None
            if before and before.mood == p.FACT and clause.mood == p.DENIAL and voice == OWN:
                claims = events.put_right(clause, read[-1][1], before.claims)
                read[-1] = replace(before, claims=claims), read[-1][1]
            statement = _statement(entry, clause, start, before, is_correction or is_announced)
            read.append((_in_voice(statement, voice), clause))
        has_values = any(word.shape.isupper() or word.shape[0].isdigit() for word in words)
        is_announced = is_correction and len(words) <= BARE_CORRECTION and not has_values
    chance = max((x.confidence for x in stretches if x.kind == REVISES), default=0)
    return [replace(x, tags=tuple(sorted({*_tags(x, clause, chance)}))) for x, clause in read]


def _passages(
    doc: "Doc", text: str, links: Sequence[Link], stretches: Sequence[Stretch]
) -> Iterator[tuple[int, str, list[Word]]]:
    """The runs of words in one sentence and one voice, each with its sentence's start."""
    tokens = [token for token in doc if not token.is_space]
    token_starts = [token.idx for token in tokens]
    ordered = sorted(links, key=lambda link: link.span.start)
    link_starts = [link.span.start for link in ordered]
    voiced = sorted((x for x in stretches if x.kind in VOICES), key=lambda x: x.start)

    def voice_of(word: Word) -> str:
        at = bisect_right(voiced, word.start, key=lambda stretch: stretch.start)
        covering = (x.kind for x in voiced[:1] + voiced[max(at - 1, 0) : at] if _holds(x, word))
        return next(covering, OWN)

    for start, end in sentences(text):
        own = tokens[bisect_left(token_starts, start) : bisect_left(token_starts, end)]
        inside = ordered[bisect_left(link_starts, start) : bisect_left(link_starts, end)]
        runs = [(voice, list(run)) for voice, run in groupby(words_in(own, inside), voice_of)]
        for voice, words in runs:
            if len(runs) == 1 or any(word.shape[0].isalnum() for word in words):
                yield start, voice, words


def _holds(stretch: Stretch, word: Word) -> bool:
    return stretch.start <= word.start < stretch.end


def _unsay_last_sentence(read: list[tuple[Statement, Clause]]) -> None:
    at = len(read) - 1
    while at >= 0 and read[at][0].sentence == read[-1][0].sentence:
        read[at] = replace(read[at][0], mood=p.HYPOTHETICAL, claims=()), read[at][1]
        at -= 1


def _in_voice(statement: Statement, voice: str) -> Statement:
    """Another's words can put a date on the timeline, but retire nothing."""
    if voice == OWN:
        return statement
    if voice != OTHER:
        return replace(statement, mood=p.HYPOTHETICAL, claims=())
    dates = (x for x in statement.claims if x.relation == p.WHEN and x.stands)
    return replace(
        statement, mood=p.HEARSAY, claims=tuple(replace(x, change=p.STATED) for x in dates)
    )


def _statement(
    entry: Entry, clause: Clause, sentence: int, before: Statement | None, is_correction: bool
) -> Statement:
    """`before` is the statement before it, if that is of the same sentence."""
    words, lead, tense = clause.phrase.words, clause.lead, topics.tense_in(clause)
    matter = topics.matter_of(clause)
    if before and not matter.head and words[0].shape in ("it", "its", "now"):
        matter = Matter(before.matter, before.head, before.owner)
    claims: list[EventClaim] = []
    if clause.mood in (p.FACT, p.DENIAL):
        claims += events.cancel_claims(clause, entry.at.date())
        claims += events.habit_claims(clause, tense)
    if clause.mood == p.FACT and not any(claim.relation == p.CANCELS for claim in claims):
        values = events.value_claims(clause, entry.text, entry.at.date(), tense, is_correction)
        # Where a person lives or works is for the ledger to say.
        claims += [x for x in values if not (matter.is_person and x.relation == p.WHERE)]
    if matter.place and not events.is_said_of(clause, matter):
        claims = events.unrevising(claims)
    return Statement(
        *(entry.seq, words[0].start, words[-1].end, clause.mood, tuple(claims)),
        lead=(lead[0].start, lead[-1].end) if lead else (),
        sentence=sentence,
        topics=topics.topics_of(clause, matter),
        negated=clause.negated,
        matter=matter.place,
        head=matter.head,
        owner=matter.owner,
        verb=topics.verb_of(clause),
        tense=tense,
    )


def _tags(statement: Statement, clause: Clause, chance: float) -> Iterator[str]:
    """`chance` is that of its message revising something."""
    is_told = statement.mood in (p.FACT, p.DENIAL) or bool(statement.claims)
    is_request = statement.mood == p.QUESTION and chance >= LIKELY_REVISES
    if not (is_told or is_request):
        return
    yield from (tag(p.TOPIC, topic) for topic in statement.topics)
    for claim in statement.claims:
        if claim.relation == p.REPEATS:
            yield p.REPEATS
        if claim.revises and claim.relation in (p.DOES, p.OWNS):
            yield tag(p.REVISES, claim.word)
        elif claim.revises and statement.head:
            yield from (tag(p.REVISES, stem) for stem in statement.head)
        elif claim.revises and _points_back(statement, clause):
            yield p.REVISES_LAST
    is_change = clause.phrase.has("change_word") or any(x.revises for x in statement.claims)
    if is_change or chance >= MAY_REVISE:
        yield p.HINTS
    if statement.verb and clause.phrase.has("these_days"):
        yield tag(p.HINTS, statement.verb)
    if is_change or chance >= MAY_REVISE or statement.negated:
        yield from (tag(p.HINTS, topic) for topic in statement.topics)
    is_sequel = clause.phrase.has("second_thought") or not (statement.head or statement.verb)
    if (chance >= LIKELY_REVISES and is_sequel) or (is_change and clause.phrase.has("about_it")):
        yield p.HINTS_LAST


def _points_back(statement: Statement, clause: Clause) -> bool:
    """ "It moved to Friday" and "I meant Friday" do, and "Noor moved to Ghent" doesn't."""
    is_correction = any(claim.change == p.CORRECTED for claim in statement.claims)
    return is_correction or clause.phrase.has("about_it")

"""What a turn asks for, in the terms of the index."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from memory.recall.search.indexing import PASSAGE_LENGTH, token_terms
from memory.recall.search.terms import listed, words
from memory.schema.library import Library, Query
from memory.schema.links import SELF, Link
from memory.schema.spans import NAME

MOST_ENTITIES = 6
MOST_DATES = 3
SHORT_TURN = 12  # tokens; in a longer one, a date's words hardly shift the meaning
MOST_TERMS = 200
MOST_MESSAGES = 200  # the last ones, of each entity and each date

_POSSESSIVE = re.compile(r"['’]s\b")
_PREPOSITION = re.compile(r"(?i)\b(in|on|during|as of|of) (the )?$")

Days = tuple[date, date]


@dataclass(frozen=True, slots=True)
class Topic:
    """The messages that refer to an entity, which count like those that hold a keyword."""

    seqs: Sequence[int]
    mentions: int
    weight: float


@dataclass(frozen=True, slots=True)
class Focus:
    meaning: str  # the text to embed
    terms: Sequence[int]
    speakers: Sequence[str]  # those of a group chat whom the turn names
    topics: Sequence[Topic]
    days: Sequence[Days]
    dated: Sequence[int]  # the messages that speak of those days
    asks_assistant: bool  # it is about what the assistant once said


def named_in(query: Query) -> list[str]:
    """The entities that the turn names, or may mean, without its dates and the user."""
    ids = (
        id
        for link in query.links
        if not link.span.days
        for id in (link.entity_id, *link.candidates)
    )
    return [id for id in dict.fromkeys(ids) if id and id != SELF][:MOST_ENTITIES]


def read_focus(
    query: Query, library: Library, speakers: Collection[str], related: Iterable[str]
) -> Focus:
    called = _speakers_named(query, library, speakers)
    dates = [link.span for link in query.links if link.span.days][:MOST_DATES]
    days = [span.days for span in dates if span.days]
    edits = [(start, end, "I") for start, end in called]
    if called or len(query.doc) <= SHORT_TURN:
        edits += [(span.start, span.end, "") for span in dates]
    terms = (
        term
        for token in query.doc
        if not any(start <= token.idx < end for start, end in called)
        for term in token_terms(token)
    )
    weights = dict.fromkeys(related, 0.5) | dict.fromkeys(named_in(query), 1.0)
    for link in query.links:
        if link.entity_id and any(start == link.span.start for start, _ in called):
            weights.pop(link.entity_id, None)
    return Focus(
        meaning=gist(_reworded(query.text, edits)),
        terms=list(dict.fromkeys(terms))[:MOST_TERMS],
        speakers=[speaker for own in called.values() for speaker in own],
        topics=[
            Topic(library.mentioning(profile.id, MOST_MESSAGES), profile.mentions, weight)
            for id, weight in weights.items()
            if (profile := library.profile(id))
        ],
        days=days,
        dated=[seq for first, last in days for seq in library.dated(first, last, MOST_MESSAGES)],
        asks_assistant=_asks_assistant(query),
    )


def _asks_assistant(query: Query) -> bool:
    """As in "the one you recommended" and "which did you say"."""
    doc = query.doc
    return any(
        token.lower_ in listed("listener")
        and (
            doc[max(0, token.i - 1)].lower_ == "did"
            or any(other.tag_ in ("VBD", "VBN") for other in doc[token.i + 1 : token.i + 3])
        )
        for token in doc
    )


def _speakers_named(
    query: Query, library: Library, speakers: Collection[str]
) -> dict[tuple[int, int], list[str]]:
    """Where the turn names someone who wrote messages, by any form of their name."""
    if not speakers:
        return {}
    own_words = {speaker: set(words(speaker)) for speaker in speakers}
    names = [link for link in query.links if link.span.kind == NAME][:MOST_ENTITIES]
    forms = {(x.span.start, x.span.end): _forms(x, library) for x in names}
    # A speaker's name is a sure thing, whatever the extractor made of it.
    whole = {speaker.casefold() for speaker in speakers}
    for token in query.doc[:MOST_TERMS]:
        if token.lower_ in whole and not any(start <= token.idx < end for start, end in forms):
            forms[token.idx, token.idx + len(token)] = [set(words(token.text))]
    called = {
        place: [s for s, own in own_words.items() if any(_same(own, form) for form in found)]
        for place, found in forms.items()
    }
    return {place: found for place, found in called.items() if found}


def _forms(link: Link, library: Library) -> list[set[str]]:
    profile = library.profile(link.entity_id) if link.entity_id else None
    return [set(words(form)) for form in (link.span.text, *(profile.forms if profile else ()))]


def _same(speaker: set[str], form: set[str]) -> bool:
    return bool(speaker and form) and (form <= speaker or speaker <= form)


def _reworded(text: str, edits: Sequence[tuple[int, int, str]]) -> str:
    """The turn as its subject would put it: with "I" for a speaker, and no dates."""
    done = len(text)
    for start, end, new in sorted(edits, reverse=True):
        if end > done:
            continue
        before, after = text[:start], text[end:]
        if not new:
            before = before[:-20] + _PREPOSITION.sub("", before[-20:])
        elif _POSSESSIVE.match(after):
            new, after = "my", after[2:]
        text, done = before + new + after, start
    return text


def gist(text: str) -> str:
    """What is embedded of a turn. A long paste has its question at one end or the other."""
    half = PASSAGE_LENGTH // 4
    return text if len(text) <= 2 * half else f"{text[:half]} {text[-half:]}"

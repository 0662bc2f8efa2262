"""How well one statement matches one term, from 0 to 1."""

import re
from datetime import date

from memory.facts.roles import covered_by, role_of
from memory.facts.said import Said
from memory.lang.stems import stem, words_of
from memory.recall.answer import vocabulary
from memory.recall.answer.question import Term
from memory.schema.links import SELF
from memory.schema.spans import DESCRIPTOR, NAME

MEMBER, ALIKE, VAGUE = 0.9, 0.7, 0.5
PREFIX = 5


def match(term: Term, said: Said) -> float:
    if term.days:
        return _match_days(term, term.days, said)
    if any(id in said.entities or id == said.writer for id in term.entities if id != SELF):
        return 1.0
    if term.role:
        return _match_role(term, said)
    if term.is_name:
        return _match_spelling(term, said)
    if not said.stems.isdisjoint(term.stems):
        return 1.0
    return max((_match_loosely(key, said) for key in term.stems), default=0.0)


def _match_spelling(term: Term, said: Said) -> float:
    """Find a name that the tagger missed, or that was resolved to somebody else."""
    found = said.stems.intersection(term.stems)
    if len(found) < len(set(term.stems)) or not found:
        return 0.0 if term.entities else len(found) / (len(term.stems) + 1)
    is_other = any(
        link.span.kind == NAME
        and link.entity_id
        and link.span.text.casefold() == term.text.casefold()
        for link in said.links
    )
    return VAGUE if is_other and term.entities else 1.0


def _match_role(term: Term, said: Said) -> float:
    words = covered_by(term.role)
    details = [x.detail for x in said.statement.claims if x.word in words and x.detail]
    if term.detail and details and said.stems.isdisjoint(term.detail.split()):
        return 0.0  # a piano teacher is no maths teacher
    if any((role := role_of(word)) and role[0] in words for word in words_of(said.text)):
        owners = [
            x.traits.get("owner")
            for x in said.links
            if x.span.kind == DESCRIPTOR and x.traits.get("role") in words
        ]
        if term.owners and owners and all(owner not in (*term.owners, None) for owner in owners):
            return 0.0  # somebody else's
        return VAGUE if term.entities else 1.0
    if term.entities:
        return 0.0
    # A cleaner cleans.
    keys = {*term.stems, *(re.sub("(?<=...)(er|or|ist)$", "", key) for key in term.stems)}
    return 1.0 if keys & said.stems else max(_match_loosely(key, said) for key in term.stems)


def _match_loosely(key: str, said: Said) -> float:
    if not said.stems.isdisjoint(vocabulary.members(key)):
        return MEMBER
    endings = vocabulary.endings(key)
    if endings and any(len(word) > 6 and word.endswith(endings) for word in words_of(said.text)):
        return MEMBER
    if len(key) >= PREFIX and any(
        len(other) >= PREFIX and (other.startswith(key) or key.startswith(other))
        for other in said.stems
    ):
        return MEMBER
    alike = said.stems & vocabulary.alike(key)
    if alike - vocabulary.stems("light") - vocabulary.stems("empty"):
        return ALIKE
    return VAGUE if alike else 0.0


def _match_days(term: Term, asked: tuple[date, date], said: Said) -> float:
    first, last = asked
    best = 0.0
    for link in said.links:
        if (days := link.span.days) and days[0] <= last and first <= days[1]:
            best = max(best, 1.0 if days[1] - days[0] <= (last - first) * 2 else VAGUE)
        elif link.span.text.casefold() == term.text.casefold():
            best = max(
                best, MEMBER if days else 1.0
            )  # "on Friday", asked after it; "June" the aunt
    if term.stems and said.stems.issuperset(term.stems):
        best = max(best, ALIKE)
    is_then = said.days is None and first <= said.entry.at.date() <= last
    return max(best, VAGUE * is_then)


def positions(term: Term, said: Said) -> list[int]:
    """Where in the message the statement matches the term."""
    start, end = said.statement.start, said.statement.end
    if term.entities:
        return [link.span.start for link in said.links if link.entity_id in term.entities]
    keys = {
        *term.stems,
        *(x for key in term.stems for x in vocabulary.alike(key) | vocabulary.members(key)),
    }
    words = re.finditer(r"\w+", said.entry.text[start:end])
    return [start + word.start() for word in words if stem(word[0].lower()) in keys]

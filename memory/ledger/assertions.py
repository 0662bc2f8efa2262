"""Tie what the reader found to entities, and keep what is sure enough to state."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from memory.lang import roles
from memory.ledger.slots import read_label
from memory.schema import claims as c
from memory.schema import reading as r
from memory.schema.claims import Assertion
from memory.schema.ids import opaque_id
from memory.schema.library import Heard
from memory.schema.links import SELF, Link
from memory.schema.reading import Place, ReadClaim
from memory.schema.spans import DATE, DESCRIPTOR, NAME, PERSON, PLACE, PRONOUN, SPEAKER

# The confidence from which a claim is stated. docs/figures.md gives the precision that it buys.
STATED = 0.85
# A claim that is not asserted states nothing; it only keeps the resolver from a guess.
SUPPOSED = 0.4
# The chance of a change from which what it would change is no longer stated.
DOUBTED = 0.25
# "I joined Acme in 2010" says nothing against a job that was told of last week.
OLD_NEWS, DATE_REACH = timedelta(days=90), 25
LONGEST_VALUE, LONGEST_LINK = 80, 300  # characters
# What a value must look like, where its attribute has a form.
FORMS = {
    c.AGE: re.compile(r"\d{1,3}(?: \w+)?|[^\W\d][\w -]+"),
    c.PHONE: re.compile(r"\+?(?:[ ().-]*\d){6,}"),
    c.EMAIL: re.compile(r"\S+@\S+\.\w+"),
}
# A value's words are read one by one, so its edges may fall inside one of these.
WHOLE = {
    c.PHONE: re.compile(r"\+?\(?\d[\d ().-]{4,20}\d"),
    c.EMAIL: re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
}


class Asserter:
    """`near` holds the message, and those before it that its claims point into."""

    def __init__(self, user: str, heard: Heard, near: Mapping[int, Heard]) -> None:
        self._user, self._heard = user, heard
        self._near = {**near, heard.entry.seq: heard}

    def assertions(self, claims: Sequence[ReadClaim]) -> Iterator[Assertion]:
        found: dict[str, Assertion] = {}
        for claim in claims:
            voice = r.voice_at(self._heard.stretches, claim.start)
            told = self._assertion(claim, voice) if voice in (r.OWN, r.OTHER) else None
            if told is None:
                continue
            is_sure = claim.confidence >= (SUPPOSED if claim.stance == r.SUPPOSED else STATED)
            is_stated = is_sure and bool(told.value) and not self._is_a_guess(told.subject_at)
            is_plain = told.stance == r.HOLDS and not self._is_old_news(claim)
            if claim.change >= DOUBTED and (is_plain or not is_stated):
                stance = c.MAY_END if claim.stance == r.PAST else c.MAY_REPLACE
                found.setdefault(f"{told.id}?", replace(told, id=f"{told.id}?", stance=stance))
            if is_stated:
                found.setdefault(told.id, told)
        yield from found.values()

    def _assertion(self, claim: ReadClaim, voice: str) -> Assertion | None:
        entry = self._heard.entry
        is_users = not claim.subject and voice == r.OWN and entry.speaker is None
        subject = None if is_users else self._subject(claim, voice)
        subject_id = SELF if is_users else _id(subject) if subject else None
        # Only the user's own words speak for the user, and only the user has a name claim.
        if subject_id is None or (subject_id == SELF and (voice != r.OWN or entry.speaker)):
            return None
        if claim.attribute == c.NAME and subject_id != SELF:
            return None
        value, link = self._value(claim)
        label = self._label(claim)
        if claim.attribute == c.ROLE and not label:
            return None
        start = link.span.start if link and link.seq == entry.seq else claim.start
        # A model may make several claims of the same words.
        parts = (claim.subject[1:], value, claim.stance, label) if claim.model else ()
        said = (
            self._near[claim.echo[0]].entry.at if value and claim.stance == c.RETRACTS else entry.at
        )
        return Assertion(
            opaque_id(self._user, entry.id, start, claim.attribute, *parts)[:8],
            *(entry.seq, claim.start, claim.end, entry.id, said.isoformat(), claim.attribute),
            r.HOLDS if claim.stance == r.NEW and self._is_old_news(claim) else claim.stance,
            *(subject_id, value, label, _id(link) if link else None),
            subject=subject.span.text if subject and subject.span.kind == DESCRIPTOR else "",
            subject_at=_place(subject) if subject else (),
            value_at=_place(link) if link else (),
            author=c.MODEL if claim.model else c.READER,
            confidence=claim.confidence,
            model=claim.model,
        )

    def _links(self, place: Place, reach: int = 0) -> list[Link]:
        seq, start, end = place
        links = self._near[seq].links if seq in self._near else ()
        first, stop = (
            bisect_left(links, at, key=lambda link: link.span.start)
            for at in (start - LONGEST_LINK, end + reach)
        )
        return [link for link in links[first:stop] if start - reach < link.span.end]

    def _is_a_guess(self, subject: Place) -> bool:
        """Whether it takes an unsure pronoun to tell who is meant: "she", or "her husband"."""
        return bool(subject) and any(link.is_a_guess for link in self._links(subject))

    def _words(self, place: Place) -> str:
        seq, start, end = place
        return self._near[seq].entry.text[start:end].strip() if seq in self._near else ""

    def _subject(self, claim: ReadClaim, voice: str) -> Link | None:
        heard, place = self._heard, claim.subject
        if not place and voice == r.OWN:
            return next((link for link in heard.links[:1] if link.span.kind == SPEAKER), None)
        if not place:
            author = r.author_at(heard.stretches, claim.start)
            if author is None:
                return None
            place = (heard.entry.seq, author.end - 1, author.end)
        # In "Lena's husband", "Lena" is Lena, and only "husband" is the husband.
        links = [
            link
            for link in self._links(place)
            if link.span.kind != DATE
            and (link.span.kind != DESCRIPTOR or link.span.end <= place[2])
        ]
        link = min(links, key=lambda link: len(link.span.text), default=None)
        if link is None or link.span.type == PLACE:
            return None
        is_firm = link.span.type != PERSON and link.span.kind != PRONOUN
        return (
            None if is_firm and claim.attribute not in (c.ROLE, c.HOME, c.PHONE, c.EMAIL) else link
        )

    def _value(self, claim: ReadClaim) -> tuple[str, Link | None]:
        place = claim.echo or (self._heard.entry.seq, claim.start, claim.end)
        words = " ".join(self._words(place).split())
        if claim.stance == r.STOPS:
            return words, None
        if claim.attribute in c.VALUE_TYPES or claim.attribute == c.NAME:
            link = next((link for link in self._links(place) if link.span.kind == NAME), None)
            if claim.attribute == c.NAME:  # the resolver knows whether it is somebody else's
                return link.span.text if link and link.entity_id == SELF else "", None
            if link is None or _id(link) is None or not _suits(link, claim.attribute):
                return "", None
            return link.span.text, link
        if (whole := WHOLE.get(claim.attribute)) and not claim.echo:
            around = whole.finditer(
                self._heard.entry.text, max(0, claim.start - 60), claim.end + 60
            )
            words = next(
                (x[0] for x in around if claim.start < x.end() and x.start() < claim.end), ""
            )
        form = FORMS.get(claim.attribute)
        is_fit = form.fullmatch(words) if form else any(map(str.isalnum, words))
        return words if is_fit and len(words) <= LONGEST_VALUE else "", None

    def _label(self, claim: ReadClaim) -> str:
        words = " ".join(self._words(claim.label).lower().split()) if claim.label else claim.implied
        if not words[:1].isalpha() or any(
            x.span.kind == NAME for x in self._links(claim.label or (0, 0, 0))
        ):
            return ""
        words = roles.singular(words)
        return "" if read_label(words).role.type != PERSON or words in roles.pronouns() else words

    def _is_old_news(self, claim: ReadClaim) -> bool:
        entry = self._heard.entry
        links = self._links((entry.seq, claim.start, claim.end), DATE_REACH)
        return any(x.span.days and x.span.days[1] < entry.at.date() - OLD_NEWS for x in links)


def _suits(link: Link, attribute: str) -> bool:
    if attribute == c.ROLE:
        return link.span.type != PLACE
    # A university is often called by its town, but nobody lives in a person.
    return link.span.type != PERSON and (
        link.span.type == PLACE or c.VALUE_TYPES[attribute] != PLACE
    )


def _id(link: Link) -> str | None:
    return link.entity_id or (c.TIED if link.candidates else None)


def _place(link: Link) -> Place:
    return link.traits.get("stands_at") or (link.seq, link.span.start, link.span.end)

"""Tie the names in a model's proposals to places in the messages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.extract.tidy import fold
from memory.lang import roles
from memory.refine.quotes import Range, find_words
from memory.refine.request import Request
from memory.runtime.derive.findings import decided_ids
from memory.schema.links import SELF, Link
from memory.schema.log import REPLY, Entry
from memory.schema.spans import DESCRIPTOR, NAME, PRONOUN
from memory.store.session import Session

MOST_WORDS, LONGEST_NAME = 8, 80


@dataclass(frozen=True, slots=True)
class Spot:
    """Words in a message, and the mention that the reader found there, if any."""

    entry: Entry
    start: int
    end: int
    link: Link | None = None

    @property
    def words(self) -> tuple[str, int, int]:
        return self.entry.id, self.start, self.end


class Names:
    def __init__(self, session: Session, request: Request) -> None:
        self._session, self._store, self._shown = session, session.derived, request.shown
        self._own = {entry.seq for entry in request.messages.values()}
        self._links = self._store.links_in([entry.seq for entry in request.shown])
        self._decided = {p.id for p in map(self._store.profile, decided_ids(session)) if p}

    def is_decided(self, link: Link | None) -> bool:
        """Whether the user has had a say on its entity."""
        return link is not None and link.entity_id in self._decided

    def at(self, entry: Entry, place: Range) -> Spot | None:
        """The name at these offsets, with the reader's edges if it is one that the reader found."""
        words = entry.text[place[0] : place[1]]
        touching = [x for x in self._links[entry.seq] if _touches(x, place) and x.span.kind == NAME]
        for link in touching:
            # The reader leaves out a title, and may know a fuller name.
            is_within = link.span.start <= place[0] and place[1] <= link.span.end
            is_titled = fold(words).removeprefix(fold(link.span.title)).strip(". ") == fold(
                link.span.text
            )
            if is_within or is_titled or self.is_decided(link):
                return Spot(entry, link.span.start, link.span.end, link)
        return Spot(entry, *place) if _can_be_a_name(words) else None

    def mentions(self, link: Link) -> Iterator[Spot]:
        """Each time that the messages under review name its entity."""
        for entry in (entry for entry in self._shown if entry.seq in self._own):
            for other in self._links[entry.seq]:
                is_same = other == link or (link.entity_id and other.entity_id == link.entity_id)
                if is_same and other.span.kind == NAME:
                    yield Spot(entry, other.span.start, other.span.end, other)

    def find(self, name: str, entry: Entry, quote: Range) -> Spot | None:
        """The name in the quote, or else in its message, or else where it last stood."""
        for other, within in ((entry, quote), (entry, None), *self._before(entry)):
            place = find_words(name, other.text, within) or _possessor(name, other.text, within)
            spot = place and self.at(other, place)
            if spot and (spot.link or other.seq in self._own):
                return spot
        key = "=" + fold(name)
        bearers = self._store.candidates([key], 2).get(key, [])
        links = self._store.links_to(bearers[0].id) if len(bearers) == 1 else []
        return self._last([link for link in links if link.span.kind == NAME], entry)

    def described(self, words: str, entry: Entry) -> Spot | None:
        """Somebody who is known only as "my mom"."""
        if (role := _role_word(words)) is None:
            return None
        owner = fold(words).rpartition(" ")[0]
        for other in (entry, *(other for other, _ in self._before(entry))):
            for link in self._links[other.seq]:
                span = link.span
                if span.kind != DESCRIPTOR or not link.entity_id or _role_word(span.text) != role:
                    continue
                is_mine = owner in ("", "my", "our") and link.traits.get("owner") in (SELF, None)
                if is_mine or fold(span.text) == fold(words):
                    # Its last word alone, as "my" stands for the user.
                    return Spot(other, span.end - len(span.text.split()[-1]), span.end, link)
        return None

    def pronoun(self, words: str, entry: Entry, quote: Range) -> Spot | None:
        for link in self._links[entry.seq]:
            span = link.span
            if span.kind == PRONOUN and _touches(link, quote) and fold(span.text) == fold(words):
                return Spot(entry, span.start, span.end, link) if link.entity_id else None
        return None

    def _before(self, entry: Entry) -> Iterator[tuple[Entry, None]]:
        earlier = (e for e in reversed(self._shown) if e.seq < entry.seq and e.kind != REPLY)
        return ((other, None) for other in earlier)

    def _last(self, links: Sequence[Link], entry: Entry) -> Spot | None:
        link = next((link for link in reversed(links) if link.seq <= entry.seq), None)
        if link is None:
            return None
        source = self._session.log.by_seq([link.seq])[link.seq]
        return Spot(source, link.span.start, link.span.end, link)


def _touches(link: Link, place: Range) -> bool:
    return link.span.start < place[1] and place[0] < link.span.end


def _possessor(name: str, text: str, within: Range | None) -> Range | None:
    """Chat drops the apostrophe: "mayas mom"."""
    place = find_words(name + "s", text, within)
    return place and (place[0], place[1] - 1)


def _role_word(words: str) -> str | None:
    role = roles.role_of(roles.singular(fold(words).rpartition(" ")[2]))
    return role.word if role else None


def _can_be_a_name(words: str) -> bool:
    first, *rest = fold(words).split()
    is_a_role = not rest and first in roles.lexicon()
    is_short = len(rest) < MOST_WORDS and len(words) <= LONGEST_NAME
    is_worded = any(map(str.isalpha, words)) and "\n" not in words
    return is_short and is_worded and not is_a_role and first not in roles.pronouns()

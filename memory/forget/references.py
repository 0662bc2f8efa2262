"""Find every sentence that refers to an entity, by name, role or pronoun."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memory.extract.tidy import fold
from memory.forget.cards import card_lines, details_in
from memory.forget.plan import Plan, Range
from memory.forget.spelling import Found, Spelling, plain
from memory.lang.sentences import sentences
from memory.schema.claims import EMAIL, NAME, PHONE, USER, VALUE_TYPES
from memory.schema.links import SELF, Link
from memory.schema.log import DECISIONS, MESSAGE, REPLY, Entry
from memory.schema.profile import Profile
from memory.schema.spans import DATE, DESCRIPTOR, PERSON, PLACE, PRONOUN, SPEAKER
from memory.store.session import Session

FOCUS = 2  # for how many of the user's messages a loose pronoun is taken to mean the entity
_ANOTHER_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]")


def plan_entity(session: Session, profile: Profile, pipeline: str, loose: bool) -> Plan:
    """With `loose`, also what is only likely to be about it."""
    search = _Search(session, profile, pipeline, loose)
    for entry in session.log.since():
        search.look_at(entry)
    search.plan.threads = {
        thread
        for thread in session.log.threads()
        if thread != "default" and any(search.spelling.names_in(thread, is_label=True))
    }
    _add_copies(session, profile, search.plan, search.details, loose)
    return search.plan


def _add_copies(
    session: Session, profile: Profile, plan: Plan, on_cards: set[str], loose: bool
) -> None:
    """Its phone numbers and addresses wherever else they stand, unless somebody shares them."""
    own, shared = set(on_cards if loose else ()), set[str]()
    for assertion in session.derived.assertions_since(0):
        if assertion.attribute not in (PHONE, EMAIL):
            continue
        if assertion.subject_id == profile.id:
            own |= details_in(assertion.value)
        elif assertion.author == USER or not loose:  # the reader may have mistaken whose it is
            shared |= details_in(assertion.value)
    own -= shared
    for entry in session.log.since() if own else ():
        if entry.kind in (MESSAGE, REPLY) and own & details_in(entry.text):
            for start, end in sentences(entry.text):
                if own & details_in(entry.text[start:end]):
                    plan.cut(entry, (start, end))


class _Search:
    def __init__(self, session: Session, profile: Profile, pipeline: str, loose: bool) -> None:
        self._store, self._profile, self._loose = session.derived, profile, loose
        links = self._store.links_to(profile.id)
        self.spelling = Spelling(profile, links, self._store, pipeline, loose)
        self.plan = Plan()
        self.details: set[str] = set()  # those on its contact cards
        self._own: dict[int, list[Link]] = defaultdict(list)
        for link in (*links, *(self._unsettled() if loose else ())):
            self._own[link.seq] += [link] if link.span.text else []
        # A claim's words need not name its subject, as in the answer to "How old is Ann?".
        self._claimed: dict[int, list[Range]] = defaultdict(list)
        for assertion in self._store.assertions_with([profile.id]):
            if loose or assertion.author == USER:
                self._claimed[assertion.seq].append((assertion.start, assertion.end))
        self._queued = session.queue.seqs()
        self._focus: dict[str, int] = defaultdict(int)  # by thread
        self._just_named: set[str] = set()  # the threads whose last words go

    def _unsettled(self) -> Iterator[Link]:
        """Mentions under review that may be the entity: ties, and its very name in doubt."""
        forms = set(map(fold, self._profile.forms))
        for link in self._store.unsettled():
            if self._profile.id not in link.candidates:
                continue
            if link.entity_id is None:
                yield link
            elif fold(link.span.text) in forms and not self._is_a_known_place(link):
                yield from self._store.links_to(link.entity_id)

    def _is_a_known_place(self, link: Link) -> bool:
        other = self._store.profile(link.entity_id or "")
        return other is not None and bool(other.place_kind) and self._profile.type != PLACE

    def look_at(self, entry: Entry) -> None:
        own, is_unread = self._own.get(entry.seq, []), entry.seq in self._queued
        if entry.kind in DECISIONS:
            if own or entry.seq in self._claimed or self._is_in_decision(entry, is_unread):
                self.plan.cut_whole(entry)
            return
        if any(link.span.kind == SPEAKER for link in own) or self._is_speaker(entry, is_unread):
            self.plan.cut_whole(entry)  # with no speaker, the rest would pass for the user's
        elif is_unread or entry.kind == REPLY:
            self._read_words(entry)
        elif (
            own
            or entry.seq in self._claimed
            or self._focus[entry.thread] > 0
            or self.spelling.may_be_in(entry.text)
        ):
            self._read_links(entry, own)
        self._read_card(entry)
        self._focus[entry.thread] -= entry.kind == MESSAGE

    def _is_in_decision(self, entry: Entry, is_unread: bool) -> bool:
        found = list(self.spelling.names_in(entry.text))
        if not found or is_unread:
            return bool(found)
        links = self._store.links_in([entry.seq])[entry.seq]
        is_free_text = "attribute" in entry.data and entry.data["attribute"] not in VALUE_TYPES
        if is_free_text:
            return bool(entry.data["attribute"] != NAME)
        return any(self._is_free(link, found[0]) for link in links if link.span.text)

    def _is_speaker(self, entry: Entry, is_unread: bool) -> bool:
        found = next(self.spelling.names_in(entry.speaker or "", is_label=True), None)
        if found is None or is_unread:
            return found is not None
        links = self._store.links_in([entry.seq])[entry.seq]
        return all(self._is_free(link, found) for link in links if link.span.kind == SPEAKER)

    def _read_card(self, entry: Entry) -> None:
        named = self.plan.cuts_in(entry)
        follows = self._loose and entry.thread in self._just_named
        if (named or follows) and self._profile.type not in (DATE, PLACE):
            lines = card_lines(entry.text, named, follows)
            for start, end in lines:
                self.plan.cut(entry, (start, end))
                self.details |= details_in(entry.text[start:end])
        if any(end == len(entry.text.rstrip()) for _, end in named) and not entry.speaker:
            self._just_named.add(entry.thread)
        else:
            self._just_named.discard(entry.thread)

    def _read_words(self, entry: Entry) -> None:
        spelling = self.spelling
        for start, end in sentences(entry.text):
            text = entry.text[start:end]
            if (
                any(spelling.names_in(text))
                or spelling.roles.search(plain(text))
                or (self._focus[entry.thread] > 0 and spelling.pronouns.search(text))
            ):
                self._cut(entry, (start, end))
            elif _ANOTHER_NAME.search(text):
                self._focus[entry.thread] = 0

    def _read_links(self, entry: Entry, own: Sequence[Link]) -> None:
        links = self._store.links_in([entry.seq])[entry.seq]
        places = [(link.span.start, link.span.end) for link in own]
        places += self._claimed.get(entry.seq, [])
        every = sentences(entry.text)
        own_at = {at for place in places for at in _sentences_at(every, *place)}
        links_at: dict[int, list[Link]] = defaultdict(list)
        for link in links:
            for at in _sentences_at(every, link.span.start, link.span.end):
                links_at[at].append(link)
        for at, sentence in enumerate(every):
            inside = links_at[at]
            if at in own_at or self._has_loose_end(entry, sentence, inside):
                self._cut(entry, sentence)
            elif any(self._is_someone_else(link) for link in inside):
                self._focus[entry.thread] = 0

    def _has_loose_end(self, entry: Entry, sentence: Range, links: Sequence[Link]) -> bool:
        """Its name where nothing else claims the words, or a pronoun that was left open."""
        start, end = sentence
        for found in self.spelling.names_in(entry.text[start:end]):
            place = (start + found.start, start + found.end)
            there = (x for x in links if _touch(x, place) and x.span.kind != DESCRIPTOR)
            if all(self._is_free(link, found) for link in there):
                return True
        return self._focus[entry.thread] > 0 and any(
            link.span.kind == PRONOUN
            and (link.entity_id is None or self._is_same(link))
            and link.span.text.lower() not in ("it", "its")  # mostly stands for no entity
            and self.spelling.pronouns.fullmatch(link.span.text)
            for link in links
        )

    def _is_free(self, link: Link, found: Found) -> bool:
        """Whether a mention leaves the words that spell the entity to it."""
        if found.is_joined and not self.spelling.has_twin:
            return True
        # The name on a card is easily taken for the user's own, and a firm may bear a person's.
        is_unlike = link.entity_id == SELF or link.span.type != self._profile.type == PERSON
        if self._loose and found.is_full and is_unlike:
            return True
        return self._is_same(link) if link.entity_id else not link.candidates

    def _is_same(self, link: Link) -> bool:
        other = self._store.profile(link.entity_id) if link.entity_id else None
        return other is not None and other.id != self._profile.id and self.spelling.is_same(other)

    def _is_someone_else(self, link: Link) -> bool:
        is_entity = link.entity_id not in (None, SELF) and link.span.kind != DATE
        return is_entity and link.span.type == self._profile.type

    def _cut(self, entry: Entry, sentence: Range) -> None:
        self.plan.cut(entry, sentence)
        self._focus[entry.thread] = FOCUS + (entry.kind == MESSAGE)


def _sentences_at(every: Sequence[Range], start: int, end: int) -> range:
    first = bisect_right(every, start, key=lambda sentence: sentence[1])
    return range(first, bisect_left(every, end, key=lambda sentence: sentence[0]))


def _touch(link: Link, offsets: Range) -> bool:
    return link.span.start < offsets[1] and offsets[0] < link.span.end

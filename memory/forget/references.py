"""Find every sentence that refers to an entity, by name, role or pronoun."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memory.extract.tidy import fold
from memory.forget.plan import Plan, Range
from memory.forget.spelling import Spelling, plain
from memory.lang.sentences import sentences
from memory.schema.links import SELF, Link
from memory.schema.log import DECISIONS, MESSAGE, REPLY, Entry
from memory.schema.profile import Profile
from memory.schema.spans import DATE, DESCRIPTOR, PRONOUN, SPEAKER
from memory.store.session import Session

FOCUS = 2  # for how many of the user's messages a loose pronoun is taken to mean the entity
_ANOTHER_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]")


def plan_entity(session: Session, profile: Profile, pipeline: str) -> Plan:
    search = _Search(session, profile, pipeline)
    for entry in session.log.since():
        search.look_at(entry)
    search.plan.threads = {
        thread
        for thread in session.log.threads()
        if thread != "default" and any(search.spelling.names_in(thread))
    }
    return search.plan


class _Search:
    def __init__(self, session: Session, profile: Profile, pipeline: str) -> None:
        self._store, self._profile = session.derived, profile
        links = self._store.links_to(profile.id)
        self.spelling = Spelling(profile, links, self._store, pipeline)
        self.plan = Plan()
        self._own: dict[int, list[Link]] = defaultdict(list)
        for link in (*links, *self._unsettled()):
            self._own[link.seq] += [link] if link.span.text else []
        self._queued = session.queue.seqs()
        self._focus: dict[str, int] = defaultdict(int)  # by thread

    def _unsettled(self) -> Iterator[Link]:
        """Mentions under review that may be the entity: ties, and its very name in doubt."""
        forms = set(map(fold, self._profile.forms))
        for link in self._store.unsettled():
            if self._profile.id not in link.candidates:
                continue
            if link.entity_id is None:
                yield link
            elif fold(link.span.text) in forms:
                yield from self._store.links_to(link.entity_id)

    def look_at(self, entry: Entry) -> None:
        own, is_unread = self._own.get(entry.seq, []), entry.seq in self._queued
        if entry.kind in DECISIONS:
            if own or (is_unread and any(self.spelling.names_in(entry.text))):
                self.plan.cut_whole(entry)
        elif any(link.span.kind == SPEAKER for link in own) or (
            is_unread and any(self.spelling.names_in(entry.speaker or ""))
        ):
            self.plan.cut_whole(entry)  # with no speaker, the rest would pass for the user's
        elif is_unread or entry.kind == REPLY:
            self._read_words(entry)
        elif own or self._focus[entry.thread] > 0 or self.spelling.may_be_in(entry.text):
            self._read_links(entry, own)
        self._focus[entry.thread] -= entry.kind == MESSAGE

    def _read_words(self, entry: Entry) -> None:
        spelling = self.spelling
        for start, end in sentences(entry.text):
            text = entry.text[start:end]
            if (
                any(spelling.names_in(text, by_assistant=entry.kind == REPLY))
                or spelling.roles.search(plain(text))
                or (self._focus[entry.thread] > 0 and spelling.pronouns.search(text))
            ):
                self._cut(entry, (start, end))
            elif _ANOTHER_NAME.search(text):
                self._focus[entry.thread] = 0

    def _read_links(self, entry: Entry, own: Sequence[Link]) -> None:
        links = self._store.links_in([entry.seq])[entry.seq]
        for sentence in sentences(entry.text):
            inside = [link for link in links if _touch(link, sentence)]
            if any(link in own for link in inside) or self._has_loose_end(entry, sentence, inside):
                self._cut(entry, sentence)
            elif any(self._is_someone_else(link) for link in inside):
                self._focus[entry.thread] = 0

    def _has_loose_end(self, entry: Entry, sentence: Range, links: Sequence[Link]) -> bool:
        """Its name where nothing else claims the words, or a pronoun that was left open."""
        start, end = sentence
        claimed = [x for x in links if (x.entity_id or x.candidates) and x.span.kind != DESCRIPTOR]
        for first, last in self.spelling.names_in(entry.text[start:end]):
            if not any(_touch(link, (start + first, start + last)) for link in claimed):
                return True
        return self._focus[entry.thread] > 0 and any(
            link.span.kind == PRONOUN
            and link.entity_id is None
            and link.span.text.lower() not in ("it", "its")  # mostly stands for no entity
            and self.spelling.pronouns.fullmatch(link.span.text)
            for link in links
        )

    def _is_someone_else(self, link: Link) -> bool:
        is_entity = link.entity_id not in (None, SELF) and link.span.kind != DATE
        return is_entity and link.span.type == self._profile.type

    def _cut(self, entry: Entry, sentence: Range) -> None:
        self.plan.cut(entry, sentence)
        self._focus[entry.thread] = FOCUS + (entry.kind == MESSAGE)


def _touch(link: Link, offsets: Range) -> bool:
    return link.span.start < offsets[1] and offsets[0] < link.span.end

"""The stages that take a batch of queued entries into the memory."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property, partial
from itertools import takewhile
from typing import TYPE_CHECKING

from memory.extract.parsing import pack_parse, parse
from memory.extract.scripts import with_script
from memory.models.parallel import beside, spread
from memory.models.priority import give_way, should_give_way
from memory.runtime import versions
from memory.runtime.rework import SHORT_CHARACTERS, rework
from memory.runtime.turn_cache import TurnCache
from memory.schema.extractor import Extractor, Name
from memory.schema.log import DECISIONS, MESSAGE, REPLY, Entry
from memory.schema.reading import Reading
from memory.schema.spans import DATE
from memory.settings import Settings
from memory.store import forks
from memory.store.session import Session, Store

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from memory.extract.finder import Finder
    from memory.runtime.derive.deriver import Deriver

BATCH_ENTRIES, BATCH_CHARACTERS = 64, 30_000
CONTEXT_ENTRIES, CONTEXT_AGE = 2, timedelta(hours=6)  # what the reader sees of the thread before
LONGEST_WRITE = 0.1  # seconds, after which a batch goes on in another transaction
TURN_ENTRIES = 3  # a batch of no more is a turn, which a query may have read


@dataclass
class Batch:
    """One user's next entries. The stages fill in the rest, by position in the log."""

    user: str
    entries: Sequence[Entry]
    following: Sequence[Entry] = ()  # those of the batch after this one
    docs: dict[int, "Doc"] = field(default_factory=dict)
    readings: dict[int, Reading] = field(default_factory=dict)
    search_data: dict[int, bytes] = field(default_factory=dict)
    version: str = ""  # of the parser and the extractor


class Pipeline:
    """Only the last stage writes, whole messages at a time, so a crash leaves no half of one."""

    def __init__(self, store: Store, settings: Settings, extractor: Extractor | None) -> None:
        self.store, self.settings = store, settings
        self.stopped = threading.Event()
        self.extractor = extractor  # None is the one that the settings name
        self.after_fork()

    def after_fork(self) -> None:
        self.turns = TurnCache(self.settings.pipeline)
        self._read_ahead: dict[str, Batch] = {}  # by user
        self._extracting = threading.RLock()  # an extractor need not be safe for threads

    def drop_text(self, user: str) -> None:
        self.turns.clear(user)
        self._read_ahead.pop(user, None)

    @property
    def stages(self) -> dict[str, Callable[[Batch], None]]:
        return {"read": self.read, "derive": self.derive}

    def run(self, batch: Batch) -> None:
        for stage in self.stages.values():
            stage(batch)

    # The rest of the library is imported on first use, which keeps opening a memory quick.
    @cached_property
    def finder(self) -> "Finder":
        from memory.extract.finder import Finder

        return Finder(self.settings)

    @cached_property
    def local_extractor(self) -> Extractor:
        from memory.extract.choose import default_extractor

        return default_extractor(self.settings)

    def deriver(self, session: Session) -> "Deriver":
        from memory.runtime.derive.deriver import Deriver

        return Deriver(session, self.settings, self.finder)

    def reading_version(self) -> str:
        from memory.extract.model.reader import reader_version

        extractor = self._other_extractor()
        other = extractor.version if extractor else ""
        return str(versions.ReadingVersion(self.settings.pipeline, reader_version(), other))

    def _other_extractor(self) -> Extractor | None:
        """Whatever finds the names in the reader's place."""
        from memory.extract.choose import READERS_OWN

        is_own = self.settings.extractor in READERS_OWN
        return self.extractor or (None if is_own else self.local_extractor)

    def parse(self, batch: Batch) -> None:
        said = [entry for entry in batch.entries if entry.kind in (MESSAGE, REPLY)]
        if len(said) <= TURN_ENTRIES:
            docs = [self.turns.parse(batch.user, entry.text) for entry in said]
        else:
            docs = parse([entry.text for entry in said], self.settings.pipeline)
        batch.docs = {entry.seq: doc for entry, doc in zip(said, docs, strict=True)}

    def read(self, batch: Batch) -> None:
        """Run the models, unless that was done while the batch before was derived."""
        ahead = self._read_ahead.pop(batch.user, None)
        if ahead and ahead.entries == batch.entries and ahead.version == self.reading_version():
            batch.docs, batch.readings = ahead.docs, ahead.readings
            batch.search_data, batch.version = ahead.search_data, ahead.version
            return
        # The reader needs no parse, and lets go of the interpreter.
        with beside(partial(self.run_reader, batch)):
            self.parse(batch)
            self.index(batch)
        self._put_in_other_names(batch)

    def run_reader(self, batch: Batch) -> None:
        from memory.extract.model.reader import read

        messages = [entry for entry in batch.entries if entry.kind == MESSAGE]
        with self.store.read(batch.user) as session:
            before = [seen_before(session, entry) for entry in messages]

        def read_one(at: int) -> Reading:
            if len(messages) <= TURN_ENTRIES:
                return self.turns.read(batch.user, messages[at], before[at])
            return read(messages[at], before[at])

        readings = spread(read_one, range(len(messages)))
        batch.readings = {
            entry.seq: with_script(entry.text, own)
            for entry, own in zip(messages, readings, strict=True)
        }

    def _put_in_other_names(self, batch: Batch) -> None:
        docs = {seq: batch.docs[seq] for seq in batch.readings}
        if docs and (extractor := self._other_extractor()):
            with forks.held_off(), self._extracting:
                found = extractor.extract(list(docs.values()))
            for (seq, doc), names in zip(docs.items(), found, strict=True):
                own = _checked(names, len(doc.text))
                batch.readings[seq] = replace(batch.readings[seq], names=own)
        batch.version = self.reading_version()

    def index(self, batch: Batch) -> None:
        from memory.recall.search.indexing import index_data

        data = index_data(list(batch.docs.values()), self.settings)
        batch.search_data = dict(zip(batch.docs, data, strict=True))

    def derive(self, batch: Batch) -> None:
        ahead = Batch(batch.user, batch.following)
        # A failure comes again in that batch's own turn, where it is counted.
        with suppress(Exception):
            self.parse(ahead)  # not beside deriving, as both hold the interpreter
        with beside(partial(self._run_models_ahead, ahead)) if ahead.docs else nullcontext():
            self._derive(batch)

    def _run_models_ahead(self, batch: Batch) -> None:
        with suppress(Exception):
            with beside(partial(self.index, batch)):
                self.run_reader(batch)
            self._put_in_other_names(batch)
            self._read_ahead[batch.user] = batch

    def _derive(self, batch: Batch) -> None:
        left = list(batch.entries)
        while left:
            give_way()
            size = len(left[0].text) if left[0].kind == MESSAGE else 0
            work = partial(self._derive_some, batch, left)
            del left[: rework(self, batch.user, lambda _: left[0].seq, work, size)]

    def _derive_some(self, batch: Batch, left: Sequence[Entry], session: Session) -> int:
        """Derive the first entries, and return how many are dealt with."""
        entries, last = unchanged(session, left), session.log.derived_seq()
        if not session.cache.has_readings() and entries and batch.readings:
            versions.mark_current(session)
        if passed := [entry for entry in entries if entry.seq < last]:
            self._put_in_place(session, batch, passed)
            return len(passed)
        deriver, deadline = self.deriver(session), time.monotonic() + LONGEST_WRITE
        for done, entry in enumerate(entries):
            is_long = len(entry.text) > SHORT_CHARACTERS
            if done and (is_long or should_give_way() or time.monotonic() > deadline):
                return done
            if session.queue.take([entry.seq]):
                self.save(session, batch, [entry])
                if entry.kind == MESSAGE:
                    deriver.message(entry, batch.docs[entry.seq], batch.readings[entry.seq])
                elif entry.kind in DECISIONS:
                    deriver.decision(entry)
                session.log.mark_derived(entry.seq)
        return len(left)  # those that a forget has reached stay queued

    def _put_in_place(self, session: Session, batch: Batch, passed: Sequence[Entry]) -> None:
        """These were parked, or a decision went ahead of them."""
        taken = session.queue.take([entry.seq for entry in passed])
        if entries := [entry for entry in passed if entry.seq in taken]:
            self.save(session, batch, entries)
            session.log.start_epoch()
            if any(entry.kind != REPLY for entry in entries):
                self.deriver(session).replay(entries[0].seq)

    def save(self, session: Session, batch: Batch, entries: Sequence[Entry]) -> None:
        """Cache what the models made of these entries."""
        from memory.recall.search.indexing import index_version

        for seq in (entry.seq for entry in entries):
            if seq in batch.readings:
                packed = pack_parse(batch.docs[seq])
                session.cache.save_reading(seq, batch.version, packed, batch.readings[seq])
            if seq in batch.search_data:
                version = index_version(self.settings)
                session.cache.save_search_data(seq, version, batch.search_data[seq])


def batch_of(entries: Sequence[Entry]) -> list[Entry]:
    """The first entries, as many as make one batch."""
    batch, room = [entries[0]], BATCH_CHARACTERS - len(entries[0].text)
    for entry in entries[1:BATCH_ENTRIES]:
        if (room := room - len(entry.text)) < 0:
            break
        batch.append(entry)
    return batch


def seen_before(session: Session, entry: Entry) -> list[Entry]:
    """What the reader sees of the thread before this message."""
    before = session.log.preceding(entry, CONTEXT_ENTRIES)
    return [other for other in before if abs(entry.at - other.at) < CONTEXT_AGE]


def unchanged(session: Session, entries: Sequence[Entry]) -> list[Entry]:
    """The entries as stored now, up to the first that a forget has reached since it was read."""
    now = session.log.by_seq([entry.seq for entry in entries])

    def is_same(entry: Entry) -> bool:
        stored = now.get(entry.seq)
        return stored is not None and (stored.id, stored.text) == (entry.id, entry.text)

    return [now[entry.seq] for entry in takewhile(is_same, entries)]


def _checked(names: Sequence[Name], length: int) -> list[Name]:
    for name in names:
        if not 0 <= name.start < name.end <= length:
            raise ValueError(f"The extractor gave offsets {name.start} to {name.end} of {length}.")
    return [
        Name(int(name.start), int(name.end), name.type, float(name.confidence))
        for name in names
        if name.type != DATE
    ]

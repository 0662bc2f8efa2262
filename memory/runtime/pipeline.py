"""The stages that take a batch of queued entries into the memory."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property, partial
from itertools import takewhile
from typing import TYPE_CHECKING

from memory.extract.parsing import pack_parse, parse
from memory.models.parallel import beside, spread
from memory.schema.extractor import Extractor, Name
from memory.schema.log import DECISIONS, MESSAGE, REPLY, Entry
from memory.schema.reading import Reading
from memory.schema.spans import DATE
from memory.settings import Settings
from memory.store.session import Session, Store

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from memory.extract.finder import Finder
    from memory.runtime.derive.deriver import Deriver

CONTEXT_ENTRIES, CONTEXT_AGE = 2, timedelta(hours=6)  # what the reader sees of the thread before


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
    """Only the last stage writes, in one transaction, so a crash leaves no half of a message."""

    def __init__(self, store: Store, settings: Settings, extractor: Extractor | None) -> None:
        self._store, self._settings = store, settings
        self.extractor = extractor  # None is the one that the settings name
        self._read_ahead: dict[str, Batch] = {}  # by user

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

        return Finder(self._settings)

    @cached_property
    def local_extractor(self) -> Extractor:
        from memory.extract.choose import default_extractor

        return default_extractor(self._settings)

    def deriver(self, session: Session) -> "Deriver":
        from memory.runtime.derive.deriver import Deriver

        return Deriver(session, self._settings, self.finder)

    def reading_version(self) -> str:
        from memory.extract.model.reader import reader_version

        extractor = self._other_extractor()
        return (
            f"{self._settings.pipeline} {reader_version()} {extractor.version if extractor else ''}"
        )

    def _other_extractor(self) -> Extractor | None:
        """Whatever finds the names in the reader's place."""
        from memory.extract.choose import READERS_OWN

        is_own = self._settings.extractor in READERS_OWN
        return self.extractor or (None if is_own else self.local_extractor)

    def parse(self, batch: Batch) -> None:
        said = [entry for entry in batch.entries if entry.kind in (MESSAGE, REPLY)]
        docs = parse([entry.text for entry in said], self._settings.pipeline) if said else []
        batch.docs = {entry.seq: doc for entry, doc in zip(said, docs, strict=True)}

    def read(self, batch: Batch) -> None:
        """Run the models, unless that was done while the batch before was derived."""
        ahead = self._read_ahead.pop(batch.user, None)
        if ahead and ahead.entries == batch.entries and ahead.version == self.reading_version():
            batch.docs, batch.readings = ahead.docs, ahead.readings
            batch.search_data, batch.version = ahead.search_data, ahead.version
            return
        # The reader needs no parse, and lets go of the interpreter.
        with beside(partial(self._run_reader, batch)):
            self.parse(batch)
            self.index(batch)
        self._put_in_other_names(batch)

    def _run_reader(self, batch: Batch) -> None:
        from memory.extract.model.reader import read

        messages = [entry for entry in batch.entries if entry.kind == MESSAGE]
        with self._store.read(batch.user) as session:
            before = [session.log.preceding(entry, CONTEXT_ENTRIES) for entry in messages]

        def read_one(at: int) -> Reading:
            entry = messages[at]
            return read(entry, [x for x in before[at] if abs(entry.at - x.at) < CONTEXT_AGE])

        readings = spread(read_one, range(len(messages)))
        batch.readings = {entry.seq: own for entry, own in zip(messages, readings, strict=True)}

    def _put_in_other_names(self, batch: Batch) -> None:
        docs = {seq: batch.docs[seq] for seq in batch.readings}
        if docs and (extractor := self._other_extractor()):
            found = extractor.extract(list(docs.values()))
            for (seq, doc), names in zip(docs.items(), found, strict=True):
                own = _checked(names, len(doc.text))
                batch.readings[seq] = replace(batch.readings[seq], names=own)
        batch.version = self.reading_version()

    def index(self, batch: Batch) -> None:
        from memory.recall.search.indexing import index_data

        data = index_data(list(batch.docs.values()), self._settings)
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
                self._run_reader(batch)
            self._put_in_other_names(batch)
            self._read_ahead[batch.user] = batch

    def _derive(self, batch: Batch) -> None:
        with self._store.write(batch.user) as session:
            entries = unchanged(session, batch.entries)
            taken = session.queue.take([entry.seq for entry in entries])
            entries = [entry for entry in entries if entry.seq in taken]
            if not entries:
                return
            deriver = self.deriver(session)
            self.save(session, batch, entries)
            last = session.log.derived_seq()
            passed = [entry for entry in entries if entry.seq < last]
            if passed:  # it was parked, or a decision went ahead of it
                session.log.start_epoch()
            if any(entry.kind != REPLY for entry in passed):
                deriver.replay(entries[0].seq)
            else:
                for entry in entries:
                    if entry.kind == MESSAGE:
                        deriver.message(entry, batch.docs[entry.seq], batch.readings[entry.seq])
                    elif entry.kind in DECISIONS:
                        deriver.decision(entry)
            session.log.mark_derived(entries[-1].seq)

    def save(self, session: Session, batch: Batch, entries: Sequence[Entry]) -> None:
        """Cache what the models made of these entries."""
        from memory.recall.search.indexing import index_version

        for seq in (entry.seq for entry in entries):
            if seq in batch.readings:
                packed = pack_parse(batch.docs[seq])
                session.cache.save_reading(seq, batch.version, packed, batch.readings[seq])
            if seq in batch.search_data:
                version = index_version(self._settings)
                session.cache.save_search_data(seq, version, batch.search_data[seq])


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

"""Derive the log's entries in order, for the first time or again."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory.extract.finder import Finder
from memory.extract.parsing import unpack_parse
from memory.extract.statements.reader import read_statements
from memory.extract.voices import with_play
from memory.ledger.update import replace_assertions
from memory.runtime.derive import decisions, findings
from memory.runtime.derive.claims import assert_decision, assert_message
from memory.runtime.derive.entities import add_links, refold, relink
from memory.runtime.derive.ids import Ids
from memory.runtime.derive.linking import link_all
from memory.schema.library import Heard
from memory.schema.links import SELF, Link, Utterance
from memory.schema.log import DECISIONS, Entry
from memory.schema.reading import Reading
from memory.schema.spans import GIVEN, PERSON, PET, SPEAKER, Span
from memory.settings import Settings
from memory.store.session import Session
from memory.store.writer import Origins

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Deriver:
    def __init__(self, session: Session, settings: Settings, finder: Finder) -> None:
        self._session, self._settings, self._finder = session, settings, finder
        self._store = session.derived
        self._origins: Origins = {}

    def message(self, entry: Entry, doc: "Doc", reading: Reading) -> None:
        last = [earlier.seq for earlier, _ in self._store.recent(entry.thread, 1)]
        reading = with_play(entry, reading, next(iter(self._store.heard(last).values()), None))
        found = findings.findings_on(self._session, entry)
        reading = findings.amended(self._session, entry, reading, found)
        spans = findings.vouched(self._finder.spans(doc, entry.at, reading, self._store), found)
        if entry.speaker:
            spans.insert(0, Span(-1, 0, entry.speaker.strip(), PERSON, SPEAKER))
        links = self._link(entry, doc, spans, reading)
        if found:
            links = findings.settled(self._session, entry, links, found)
        self.record(entry, doc, links, reading)

    def record(self, entry: Entry, doc: "Doc", links: Sequence[Link], reading: Reading) -> None:
        """Store a message's statements and claims, given who is who in it."""
        statements = read_statements(entry, doc, links, reading.stretches)
        heard = Heard(entry, links, statements, reading.stretches)
        self._store.add_statements(heard)
        if reading.claims:
            assert_message(self._session, heard, reading.claims)

    def decision(self, entry: Entry) -> None:
        if entry.kind in ("state", "retract"):
            assert_decision(self._session, entry, lambda spans: self._link(entry, None, spans))
            return
        if entry.kind != "declare":
            decisions.apply(self._session, entry)
            return
        spans, start, is_pet = [], 0, entry.data["type"] == PET
        type = PERSON if is_pet else entry.data["type"]
        for name in entry.text.split("\n"):
            spans.append(Span(start, start + len(name), name, type, GIVEN, pet=is_pet))
            start += len(name) + 1
        self._link(entry, None, spans)

    def replay(self, since: int) -> None:
        """Derive again from this position on. No model runs: their results are cached."""
        session = self._session
        self._origins = self._store.origins_since(since)
        replace_assertions(self._store, self._store.assertions_since(since), ())
        refold(self._store, self._store.rewind(since))
        queued = session.queue.seqs()
        for entry in session.log.since(since):
            if entry.seq in queued:
                continue
            if entry.kind in DECISIONS:
                self.decision(entry)
            elif cached := session.cache.reading(entry.seq):
                _, packed, reading = cached
                self.message(
                    entry, unpack_parse(entry.text, packed, self._settings.pipeline), reading
                )

    def _link(
        self, entry: Entry, doc: "Doc | None", spans: Sequence[Span], reading: Reading | None = None
    ) -> list[Link]:
        store, ids = self._store, Ids(self._session, entry, spans, self._origins)
        resolution = link_all(
            Utterance(entry, doc, spans, ids.new_id, reading or Reading()), store, self._settings
        )
        ids.settle(resolution.links, add_links(store, entry, resolution.links))
        for late in resolution.late_links:
            source, target = store.profile(late.entity_id), store.profile(late.into)
            into = target.id if target else SELF if late.into == SELF else None
            if source and into and into != source.id and into not in store.kept_apart(source.id):
                relink(store, store.links_to(source.id), into, late.reason, entry.seq)
        if resolution.late_links:
            return store.links_in([entry.seq])[entry.seq]
        return list(resolution.links)

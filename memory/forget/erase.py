"""Carry out a plan: blank the log, and remove all that was derived from those words."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import replace

from memory.extract.parsing import pack_parse
from memory.forget.findings import cut_findings
from memory.forget.pins import move_anchors, pin_references
from memory.forget.plan import Plan
from memory.ledger.slots import is_part, key_of, slot_of
from memory.ledger.update import replace_assertions
from memory.runtime.derive.claims import assert_message
from memory.runtime.derive.entities import refold
from memory.runtime.derive.findings import amended, findings_on
from memory.runtime.pipeline import CONTEXT_ENTRIES, Batch, Pipeline
from memory.schema.claims import RETRACTS, USER
from memory.schema.links import SELF, UNRESOLVED, Link
from memory.schema.log import DECISIONS, TOMBSTONE, Entry
from memory.schema.reading import Reading
from memory.schema.spans import PRONOUN
from memory.settings import Settings
from memory.store.database import chunks
from memory.store.session import Session
from memory.store.table import ALL

ANTECEDENT_GONE = "what it referred to was forgotten"


def add_statements(session: Session, plan: Plan) -> None:
    """Add each `state` and `retract` that repeats a claim whose every telling goes."""
    store = session.derived
    lost = {
        a
        for a in store.assertions_in(plan.entries)
        if any(x < a.end and a.start < y for x, y in plan.cuts_in(plan.entries[a.seq]))
    }
    for subject, slot, key in {
        (a.subject_id, slot_of(a), key_of(a)) for a in lost if a.author != USER
    }:
        left = [a for a in store.assertions_of(subject, slot) if key_of(a) == key and a not in lost]
        if all(a.author == USER for a in left):
            for decision in session.log.by_seq([a.seq for a in left]).values():
                plan.cut_whole(decision)


def erase(session: Session, plan: Plan, pipeline: Pipeline, settings: Settings) -> None:
    blanked = [_blanked(entry, plan) for entry in plan.entries.values()]
    session.log.rewrite(blanked)
    session.queue.clear_errors(plan.entries)
    _unlink(session, blanked, settings)
    citing = cut_findings(session, plan)
    said = [entry for entry in blanked if entry.kind not in DECISIONS]
    _read_again(session, said, pipeline)
    _assert_again(session, said, citing)
    bury_decisions(session, plan.entries, settings)
    for thread in sorted(plan.threads):
        session.log.rename_thread(thread, f"thread-{uuid.uuid4().hex[:8]}")
    session.log.start_epoch()
    session.owe_scrub()


def _unlink(session: Session, blanked: Sequence[Entry], settings: Settings) -> None:
    store = session.derived
    links = store.links_in([entry.seq for entry in blanked])
    gone = [link for entry in blanked for link in links[entry.seq] if _is_gone(link, entry)]
    affected = sorted({link.entity_id for link in gone if link.entity_id} - {SELF})
    store.remove_links(gone)
    pin_references(session, blanked, gone, settings.context_window)
    for entity_id in affected:
        _let_go_if_unfounded(session, entity_id)
    refold(store, affected)
    move_anchors(session, blanked, gone)


def _blanked(entry: Entry, plan: Plan) -> Entry:
    text = plan.remainder(entry)
    speaker = entry.speaker if text.strip() else None
    return replace(entry, text=text, speaker=speaker, data={**entry.data, "forgotten": True})


def _is_gone(link: Link, blanked: Entry) -> bool:
    span = link.span
    if span.start < 0:
        return not blanked.text.strip()
    return blanked.text[span.start : span.end] != span.text


def _let_go_if_unfounded(session: Session, entity_id: str) -> None:
    """Pronouns and decisions about an entity do not keep it in being."""
    links = session.derived.links_to(entity_id)
    entries = session.log.by_seq({link.seq for link in links})
    decided = [x for x in links if entries[x.seq].kind in DECISIONS]
    decided = [link for link in decided if not _declares(link, entries[link.seq])]
    pronouns = [link for link in links if link.span.kind == PRONOUN]
    if len(decided) + len(pronouns) == len(links):
        session.derived.remove_links(decided)
        loose = [Link(x.seq, x.span, None, UNRESOLVED, 0.0, ANTECEDENT_GONE) for x in pronouns]
        session.derived.change_links(loose, None)


def _declares(link: Link, decision: Entry) -> bool:
    return decision.kind in ("declare", "state") and bool(link.span.text)


def bury_decisions(session: Session, cut: Collection[int], settings: Settings) -> None:
    """Those that held the words, and those that are left with nothing to decide."""
    store, queued = session.derived, session.queue.seqs()
    # One may have been all that named an entity, which another is about.
    while dead := [
        replace(entry, kind=TOMBSTONE, text="", data={"forgotten": True})
        for entry in session.log.decisions(ALL)
        if entry.seq in cut or (entry.seq not in queued and _is_idle(session, entry))
    ]:
        seqs = [entry.seq for entry in dead]
        session.log.rewrite(dead)
        replace_assertions(store, store.assertions_in(seqs), ())
        session.queue.take(seqs)
        _unlink(session, dead, settings)


def _is_idle(session: Session, decision: Entry) -> bool:
    store, data = session.derived, decision.data
    if decision.kind in ("state", "retract"):  # their text is the value, so it must not linger
        if not all(store.profile(data[key]) for key in ("entity", "other") if key in data):
            return True
        return decision.kind == "retract" and not any(
            other.stance != RETRACTS and (key_of(other) == key_of(own) or is_part(other, own))
            for own in store.assertions_in([decision.seq])
            for other in store.assertions_of(own.subject_id, slot_of(own))
        )
    subjects = [data[key] for key in ("entity", "new") if key in data] + data.get("others", [])
    return bool(subjects) and not any(map(store.profile, subjects))


def _read_again(session: Session, blanked: Sequence[Entry], pipeline: Pipeline) -> None:
    """The cached parse and search data hold the words too. The surviving names need no model."""
    store, deriver = session.derived, pipeline.deriver(session)
    for entries in chunks(blanked, 64):
        readings = {e.seq: found for e in entries if (found := session.cache.reading(e.seq))}
        held = {*readings, *session.cache.indexed_among([entry.seq for entry in entries])}
        batch = Batch(session.user, [entry for entry in entries if entry.seq in held])
        pipeline.parse(batch)
        pipeline.index(batch)
        pipeline.save(session, batch, batch.entries)
        links = store.links_in(readings)
        for entry in (entry for entry in entries if entry.seq in readings):
            (version, _, reading), doc = readings[entry.seq], batch.docs[entry.seq]
            kept = _what_is_left(reading, entry.text)
            session.cache.save_reading(entry.seq, version, pack_parse(doc), kept)
            # As derived, they say whether a role-play was going on.
            heard = store.heard([entry.seq]).get(entry.seq)
            voiced = replace(kept, stretches=heard.stretches) if heard else kept
            store.remove_statements(entry.seq)
            replace_assertions(store, store.assertions_in([entry.seq]), ())
            voiced = amended(session, entry, voiced, findings_on(session, entry))
            deriver.record(entry, doc, links[entry.seq], _what_is_left(voiced, entry.text))


def _assert_again(session: Session, blanked: Sequence[Entry], citing: set[int]) -> None:
    """A claim may have taken a word from a message before its own."""
    store = session.derived
    after = {seq for e in blanked for seq in store.messages_after(e.seq, e.thread, CONTEXT_ENTRIES)}
    for seq, heard in store.heard(after | citing).items():
        if cached := session.cache.reading(seq):
            reading = amended(session, heard.entry, cached[2], findings_on(session, heard.entry))
            assert_message(session, heard, reading.claims)


def _what_is_left(reading: Reading, text: str) -> Reading:
    return Reading(
        [name for name in reading.names if text[name.start : name.end].strip()],
        [stretch for stretch in reading.stretches if text[stretch.start : stretch.end].strip()],
        [claim for claim in reading.claims if text[claim.start : claim.end].strip()],
    )

"""Derive everything again from the log, with today's models and settings."""

from collections.abc import Iterator, Mapping

from memory.recall.search.indexing import index_version
from memory.runtime.engine import BATCH_ENTRIES, Engine
from memory.runtime.pipeline import Batch, unchanged
from memory.schema.profile import Profile
from memory.store.database import chunks
from memory.store.session import Session


def rebuild(engine: Engine, user: str) -> list[str]:
    """One line for each change. The replay is one transaction, so readers never see half of it."""
    _refresh_cache(engine, user)
    with engine.store.write(user) as session:
        before = {profile.id: profile for profile in session.derived.profiles()}
        issued = {anchor.entity_id for anchor in session.anchors.all()} | before.keys()
        engine.pipeline.deriver(session).replay(0)
        if moved := _hand_on_ids(session, before, issued):
            engine.pipeline.deriver(session).replay(min(moved))
        session.log.start_epoch()
        changes = list(_changes(session, before))
    engine.database.scrub()
    return changes


def _refresh_cache(engine: Engine, user: str) -> None:
    pipeline, version = engine.pipeline, engine.pipeline.reading_version()
    with engine.store.read(user) as session:
        unread = set(session.cache.stale_readings(version))
        unindexed = set(session.cache.stale_search_data(index_version(engine.settings)))
    for seqs in chunks(sorted(unread | unindexed), BATCH_ENTRIES):
        with engine.store.read(user) as session:
            stored = session.log.by_seq(seqs)
        batch = Batch(user, [stored[seq] for seq in sorted(stored)])
        if unread.intersection(seqs):
            pipeline.read(batch)
        else:
            pipeline.parse(batch)
            pipeline.index(batch)
        with engine.store.write(user) as session:
            pipeline.save(session, batch, unchanged(session, batch.entries))


def _hand_on_ids(session: Session, before: Mapping[str, Profile], issued: set[str]) -> list[int]:
    """An entity that is now found earlier has got a new id. Anchor its old one there instead."""
    fresh = {a.entity_id: a for a in session.anchors.all() if a.entity_id not in issued}
    seqs = []
    for old in sorted(before.values(), key=lambda profile: -profile.mentions):
        if (new := session.derived.profile(old.id)) and (anchor := fresh.pop(new.id, None)):
            session.anchors.remove(new.id)
            session.anchors.save([anchor._replace(entity_id=old.id)])
            seqs.append(anchor.seq)
    return seqs


def _changes(session: Session, before: Mapping[str, Profile]) -> Iterator[str]:
    after = {profile.id: profile for profile in session.derived.profiles()}
    heirs = set()
    for old in reversed(list(before.values())):
        new = session.derived.profile(old.id)
        if new is None or not new.name:
            yield f"Removed: {_label(old)}"
        elif new.id != old.id and (new.id in before or new.id in heirs):
            yield f"Merged: {_label(old)} into {_label(new)}"
        elif (new.name, new.type) != (old.name, old.type):
            yield f"Changed: {_label(old)} is now {_label(new)}"
        elif new.mentions != old.mentions:
            yield f"Changed: {_label(new)} has {new.mentions} mentions, and had {old.mentions}"
        heirs.add(new and new.id)
    yield from (f"Added: {_label(p)}" for p in reversed(after.values()) if p.id not in heirs)


def _label(profile: Profile) -> str:
    return f"{profile.name} ({profile.type})"

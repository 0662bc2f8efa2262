"""Derive everything again from the log, with today's models and settings."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from memory.extract.parsing import parser
from memory.models.priority import long_work
from memory.runtime import versions
from memory.runtime.pipeline import Batch, Pipeline, unchanged
from memory.runtime.reread import PIECE, index_again, read_again
from memory.runtime.rework import rework
from memory.schema.profile import Profile
from memory.store.database import chunks
from memory.store.session import Session

if TYPE_CHECKING:
    from memory.runtime.engine import Engine


def rebuild(engine: "Engine", user: str) -> list[str]:
    """One line for each change. Readers never see half of it."""
    with long_work(engine.pipeline.stopped):
        _refresh_cache(engine.pipeline, user)
    changes = derive_again(engine.pipeline, user)
    engine.database.scrub()
    return changes


def derive_again(pipeline: Pipeline, user: str) -> list[str]:
    """Replay the whole log from the cached readings, which must be today's."""

    def replay(session: Session) -> list[str]:
        before = {profile.id: profile for profile in session.derived.all_profiles()}
        issued = {anchor.entity_id for anchor in session.anchors.all()} | before.keys()
        pipeline.deriver(session).replay(0)
        if moved := _hand_on_ids(session, before, issued):
            pipeline.deriver(session).replay(min(moved))
        session.log.start_epoch()
        if session.cache.has_readings():
            versions.mark_current(session)
        return list(_changes(session, {id: p for id, p in before.items() if p.is_listed}))

    parser(pipeline.settings.pipeline)  # loaded before any lock is taken
    return rework(pipeline, user, lambda _: 0, replay)


def _refresh_cache(pipeline: Pipeline, user: str) -> None:
    from memory.recall.search.indexing import index_version

    # The reader alone comes first, so that an unchanged extractor is not run, or paid, again.
    with pipeline.store.read(user) as session:
        unread, _ = versions.outdated(session)
    while unread:
        del unread[: read_again(pipeline, user, unread[:PIECE])]
    version, index = pipeline.reading_version(), index_version(pipeline.settings)
    with pipeline.store.read(user) as session:
        unread = session.cache.read_with(set(session.cache.reading_versions()) - {version})
    for seqs in chunks(unread, PIECE):
        with pipeline.store.read(user) as session:
            stored = session.log.by_seq(seqs)
        batch = Batch(user, [stored[seq] for seq in sorted(stored)])
        pipeline.read(batch)
        with pipeline.store.write(user) as session:
            pipeline.save(session, batch, unchanged(session, batch.entries))
    with pipeline.store.read(user) as session:
        others = session.cache.indexed_with(set(session.cache.search_versions()) - {index})
        unindexed = sorted(others + session.cache.unindexed_replies())
    while unindexed:
        del unindexed[: index_again(pipeline, user, unindexed[:PIECE])]


def _hand_on_ids(session: Session, before: Mapping[str, Profile], issued: set[str]) -> list[int]:
    """An entity that is now found earlier has got a new id. Anchor its old one there instead."""
    fresh = {a.entity_id: a for a in session.anchors.all() if a.entity_id not in issued}
    seqs = []
    for old in sorted(before.values(), key=lambda p: (not p.is_listed, -p.mentions)):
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
        if new is None or not new.is_listed:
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

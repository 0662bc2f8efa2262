"""Run today's bundled models over old entries, a piece at a time.

Names from any other extractor are kept, and so are the parses. So opening a memory never starts
paid work, and processes with different settings agree on what is left to do.
"""

from collections.abc import Sequence
from dataclasses import replace

from memory.runtime import versions
from memory.runtime.pipeline import Batch, Pipeline, batch_of
from memory.runtime.versions import ReadingVersion
from memory.schema.extractor import Name
from memory.schema.log import Entry
from memory.store.session import Session
from memory.store.table import ALL

PIECE = 32  # entries


def read_again(pipeline: Pipeline, user: str, seqs: Sequence[int]) -> int:
    """Run today's reader on the first of these messages, and return how many are dealt with."""
    from memory.extract.model.reader import reader_version

    def is_old(seq: int) -> bool:
        cached = session.cache.reading(seq)
        return bool(cached and versions.is_older_reader(ReadingVersion.parse(cached[0]).reader))

    with pipeline.store.read(user) as session:
        epoch, entries = session.derived.epoch(), _entries(session, list(filter(is_old, seqs)))
    batch = Batch(user, entries and batch_of(entries))
    pipeline.run_reader(batch)
    with pipeline.store.write(user) as session:
        if session.derived.epoch() != epoch:  # a forget or an edit came between
            return 0
        decided = _decided_on(session)
        for seq, reading in batch.readings.items():
            if cached := session.cache.reading(seq):
                version, old = ReadingVersion.parse(cached[0]), cached[2].names
                kept = _kept_names(session, seq, old, reading.names, decided)
                names = old if version.other else sorted([*reading.names, *kept], key=_start)
                renewed = str(version._replace(reader=reader_version()))
                session.cache.save_reading(seq, renewed, cached[1], replace(reading, names=names))
    return _dealt_with(seqs, entries, batch)


def index_again(pipeline: Pipeline, user: str, seqs: Sequence[int]) -> int:
    """Make search data for the first of these entries, and return how many are dealt with."""
    with pipeline.store.read(user) as session:
        epoch, entries = session.derived.epoch(), _entries(session, seqs)
    batch = Batch(user, entries and batch_of(entries))
    pipeline.parse(batch)
    pipeline.index(batch)
    with pipeline.store.write(user) as session:
        if session.derived.epoch() != epoch:
            return 0
        pipeline.save(session, batch, batch.entries)
    return _dealt_with(seqs, entries, batch)


def _entries(session: Session, seqs: Sequence[int]) -> list[Entry]:
    stored = session.log.by_seq(seqs)
    return [stored[seq] for seq in sorted(stored)]


def _dealt_with(seqs: Sequence[int], wanted: Sequence[Entry], batch: Batch) -> int:
    rest = wanted[len(batch.entries) :]
    return seqs.index(rest[0].seq) if rest else len(seqs)


def _decided_on(session: Session) -> set[str]:
    """The entities that the user's decisions are about."""
    ids = [
        decision.data[key]
        for decision in session.log.decisions(ALL)
        for key in ("entity", "other", "new")
        if key in decision.data and decision.kind != "dismiss"
    ]
    return {profile.id for profile in map(session.derived.profile, ids) if profile}


def _kept_names(
    session: Session, seq: int, old: Sequence[Name], new: Sequence[Name], decided: set[str]
) -> list[Name]:
    """A name that the user has vouched for stays, even if today's reader misses it."""
    links = session.derived.links_in([seq])[seq] if decided else []
    vouched = [link.span for link in links if link.entity_id in decided]
    return [
        name
        for name in old
        if any(span.start < name.end and name.start < span.end for span in vouched)
        and not any(other.start < name.end and name.start < other.end for other in new)
    ]


def _start(name: Name) -> int:
    return name.start

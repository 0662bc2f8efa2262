"""Derive logged findings, take them back, and count them. None of it calls a model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from memory.refine import backlog
from memory.runtime.pipeline import Pipeline
from memory.runtime.rework import rework
from memory.schema.findings import ID_PREFIX, Findings
from memory.schema.log import FINDING, TOMBSTONE, Entry
from memory.store import forks
from memory.store.session import Session

# Deriving goes on to the end of the log. In a backlog it waits until this share of that is new,
# which keeps the whole cost linear.
NEW_SHARE = 1 / 8


def derive_findings(pipeline: Pipeline, user: str, only_if_cheap: bool = False) -> None:
    with pipeline.store.read(user) as session:
        before, last = session.refining.progress(), session.log.derived_seq()
    since = before.stale_from
    if not since or (only_if_cheap and before.done_to - since < NEW_SHARE * (last - since)):
        return

    def replay(session: Session) -> None:
        if session.derived.epoch():  # or the user was forgotten
            pipeline.deriver(session).replay(since)
            session.refining.revise()

    with forks.held_off(let_pass=True):
        rework(pipeline, user, lambda _: since, replay)
    with pipeline.store.write(user) as session:
        if session.refining.progress().changes == before.changes:
            session.refining.update(stale_from=0)


def withdraw(pipeline: Pipeline, user: str) -> int:
    """Each finding leaves a tombstone, so that neither an import nor the background redoes it."""
    with pipeline.store.write(user) as session:
        entries = list(session.refining.findings())
        amended = _amended_by(session, entries)
        session.log.rewrite(replace(e, kind=TOMBSTONE, data={"forgotten": True}) for e in entries)
        if amended:
            session.refining.mark_stale(min(amended))
    derive_findings(pipeline, user)
    return len(amended)


def reopen_all(session: Session) -> None:
    """Let the messages wait again whose findings were withdrawn, or that the model refused."""
    marks = [e for e in session.log.since() if e.kind == TOMBSTONE and e.id.startswith(ID_PREFIX)]
    for mark in marks:
        session.log.remove(mark.seq)
    session.refining.reopen(0)


def note_imported(session: Session, added: Sequence[Entry]) -> None:
    """Findings may arrive for messages that were derived without them."""
    queued = session.queue.seqs()
    amended = _amended_by(session, [entry for entry in added if entry.kind == FINDING])
    if derived := [seq for seq in amended if seq not in queued]:
        session.refining.mark_stale(min(derived))


def _amended_by(session: Session, entries: Sequence[Entry]) -> list[int]:
    found = (Findings.model_validate(entry.data) for entry in entries)
    return [e.seq for e in session.log.by_id([x.message for x in found if not x.is_empty]).values()]


def counts(session: Session) -> dict[str, Any]:
    progress = session.refining.progress()
    kept = ("calls", "tokens", "accepted", "dropped", "failures", "error")
    waiting = sum(1 for _ in backlog.waiting(session, progress.done_to))
    return {"waiting": waiting, **{name: getattr(progress, name) for name in kept}}

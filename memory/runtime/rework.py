"""Derive a long stretch of the log without holding up other writers."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from memory.models.priority import long_work
from memory.store.draft import Draft, Stamp
from memory.store.session import Session
from memory.store.sqlite import is_recent_enough

if TYPE_CHECKING:
    from memory.runtime.pipeline import Pipeline

T = TypeVar("T")

SHORT_ENTRIES, SHORT_CHARACTERS = 40, 8_000  # so much is derived faster than a draft is made
ATTEMPTS = 3


def rework(
    pipeline: "Pipeline",
    user: str,
    since: Callable[[Session], int],
    work: Callable[[Session], T],
    new_characters: int = 0,
) -> T:
    """Do work that derives from a position on, wholly or not at all. It may be run again.

    Long work is done on a draft, and only the rows that differ are written under the lock.
    """
    with pipeline.store.write(user) as session:
        entries, characters = session.cache.size_since(since(session), SHORT_ENTRIES + 1)
        if is_short(entries, characters + new_characters):
            return work(session)
    return on_a_draft(pipeline, user, since, work)


def is_short(entries: int, characters: int) -> bool:
    """Whether so much is done under the lock. Without a recent SQLite there are no drafts."""
    return (entries <= SHORT_ENTRIES and characters <= SHORT_CHARACTERS) or not is_recent_enough()


def on_a_draft(
    pipeline: "Pipeline", user: str, since: Callable[[Session], int], work: Callable[[Session], T]
) -> T:
    store = pipeline.store
    for _ in range(ATTEMPTS):
        with long_work(pipeline.stopped), Draft(user) as draft:
            with store.read(user) as session:
                draft.fill(session, since(session))
            result = work(draft.session())
            if _publish(pipeline, user, draft):
                return result
    # Each draft was overtaken by a forget or an undo.
    with long_work(None), store.write(user) as session:
        return work(session)


def _publish(pipeline: "Pipeline", user: str, draft: Draft) -> bool:
    """False if the draft is void. What the user said meanwhile is derived on top of it."""

    def follow(stored: Session) -> bool:
        if (since := draft.follow(stored)) is not None:
            pipeline.deriver(draft.session()).replay(since)
        return since is not None

    for _ in range(ATTEMPTS):
        changes = draft.changes()
        with long_work(None), pipeline.store.write(user) as stored:
            if Stamp.of(stored) == draft.stamp:
                draft.apply(stored, changes)
                return True
        with pipeline.store.read(user) as stored:
            if not follow(stored):
                return False
    with long_work(None), pipeline.store.write(user) as stored:  # the user never pauses
        if is_sound := follow(stored):
            draft.apply(stored, draft.changes())
        return is_sound

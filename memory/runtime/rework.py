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
    store = pipeline.store
    with store.write(user) as session:
        if not is_recent_enough() or _is_short(session, since(session), new_characters):
            return work(session)
    for _ in range(ATTEMPTS):
        with long_work(pipeline.stopped), Draft(user) as draft:
            with store.read(user) as session:
                draft.fill(session, since(session))
            result = work(draft.session())
            if _publish(pipeline, user, draft):
                return result
    with (
        long_work(None),
        store.write(user) as session,
    ):  # each draft was overtaken by a forget or an undo
        return work(session)


def _is_short(session: Session, since: int, new_characters: int) -> bool:
    entries, characters = session.cache.size_since(since, SHORT_ENTRIES + 1)
    return entries <= SHORT_ENTRIES and characters + new_characters <= SHORT_CHARACTERS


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

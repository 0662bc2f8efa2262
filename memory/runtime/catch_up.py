"""Bring a memory that older models made up to date, in the background."""

import logging
import math
import time
from dataclasses import dataclass

from memory.errors import ResourceError
from memory.runtime import versions
from memory.runtime.pipeline import Pipeline
from memory.runtime.rebuild import derive_again
from memory.runtime.reread import PIECE, index_again, read_again
from memory.runtime.worker import LONG, Worker
from memory.store import forks

SMALL_ENTRIES, SMALL_CHARACTERS = 1_000, 200_000  # callers wait for a memory of this size
USERS_KEPT = 10_000


@dataclass
class Job:
    is_small: bool
    left: tuple[list[int], list[int]] | None = None  # to read, and to index


class CatchUp:
    """Each piece is stored as it is read. The old results stay in use until all are replaced."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._store = pipeline, pipeline.store
        self._jobs: dict[str, Job] = {}
        self._looked_at: set[str] = set()  # once each, so that two processes never take turns
        self.worker = Worker(self._step, pipeline.stopped)
        forks.register(self)

    def before_fork(self) -> None:
        """The parent goes on with its jobs."""

    def after_fork(self) -> None:
        self._jobs, self._looked_at = {}, set()

    def start(self, user: str) -> None:
        # Without resolution, deriving again would drop every entity.
        if user in self._looked_at or not self._pipeline.settings.resolution:
            return
        with self._store.read(user) as session:
            if versions.is_behind(session):
                entries, characters = session.cache.size_since(0, SMALL_ENTRIES + 1)
                is_small = entries <= SMALL_ENTRIES and characters <= SMALL_CHARACTERS
                self._jobs.setdefault(user, Job(is_small))
                self.worker.wake(user)
        if len(self._looked_at) > USERS_KEPT:
            self._looked_at.clear()
        self._looked_at.add(user)

    def finish_if_small(self, user: str, deadline: float = math.inf) -> None:
        """Trouble is logged and not raised: the memory still works as it did."""
        self.start(user)
        while True:
            mark, job = self.worker.mark(), self._jobs.get(user)
            if not job or not job.is_small or self.worker.trouble(user):
                return
            if (remaining := deadline - time.monotonic()) <= 0 or self._pipeline.stopped.is_set():
                return
            self.worker.wait(mark, min(remaining, 1.0))

    def _step(self, user: str, may_take_long: bool) -> float | None:
        if (job := self._jobs.get(user)) is None:
            return None
        if not job.is_small and not may_take_long:
            return LONG
        try:
            if self._advance(user, job):
                return 0
        except ResourceError:
            raise
        except Exception as error:  # trying again would fail again
            logging.getLogger("memory").warning(
                "Old messages could not be read again (%r), so they stay as they were.", error
            )
        del self._jobs[user]
        return None

    def _advance(self, user: str, job: Job) -> bool:
        """Do one piece. False once all is done."""
        with self._store.read(user) as session:
            if not versions.is_behind(session):  # another process or a rebuild was quicker
                return False
            if job.left is None:
                job.left = versions.outdated(session)
        for seqs, renew in zip(job.left, (read_again, index_again), strict=True):
            if seqs:
                del seqs[: renew(self._pipeline, user, seqs[:PIECE])]
                return True
        derive_again(self._pipeline, user)
        return False

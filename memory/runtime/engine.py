"""What all users of one open memory share: the database, the pipeline and the worker."""

import logging
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import AbstractContextManager
from os import PathLike
from typing import TYPE_CHECKING

from memory.errors import ResourceError
from memory.runtime.catch_up import CatchUp
from memory.runtime.notices import tell_of_foreign_text
from memory.runtime.pipeline import BATCH_ENTRIES, Batch, Pipeline, batch_of, unchanged
from memory.runtime.worker import LONG, Worker
from memory.schema.extractor import Extractor
from memory.schema.inputs import checked_text
from memory.schema.log import Entry
from memory.schema.refiner import Refiner
from memory.settings import Settings
from memory.store import forks
from memory.store.backends import open_database
from memory.store.session import Session, Store

if TYPE_CHECKING:
    from memory import EntityMemory
    from memory.recall.search.index import SearchIndex
    from memory.refine.schedule import Refining

SHORT_ENTRIES, SHORT_CHARACTERS = 8, 4_000  # more is long work, which gives way to others
BACK_OFF = (0.1, 0.5)  # seconds before each further attempt; then the message is parked
POLL = 0.05  # seconds between looks at work that another process does
SERVE_POLL = 0.2
INDEXES_KEPT = 256


class Engine:
    def __init__(
        self,
        db: str | PathLike[str],
        settings: Settings,
        extractor: Extractor | None,
        start_refining: Callable[[Pipeline], "Refining"],
    ) -> None:
        self.settings, self._start_refining = settings, start_refining
        self.database = open_database(db)
        self.store = Store(self.database)
        self.pipeline = Pipeline(self.store, settings, extractor)
        self.stages = self.pipeline.stages
        self.process: Callable[[Batch], None] = self.pipeline.run
        self.worker = Worker(self._step, self.pipeline.stopped)
        self.catch_up = CatchUp(self.pipeline)
        self.closed = False
        self._suspect_until: dict[str, int] = {}  # by user: a failed batch goes one at a time
        self._indexes: OrderedDict[str, SearchIndex] = OrderedDict()
        self._index_lock = threading.Lock()
        self._refining: Refining | None = None
        self.refiner: Refiner | None = None
        forks.register(self)

    def before_fork(self) -> None:
        """The parent goes on as it is."""

    def after_fork(self) -> None:
        self._indexes, self._index_lock = OrderedDict(), threading.Lock()
        self.pipeline.after_fork()

    def take_up(self, user: str) -> None:
        """Start on what was left to do. This loads no model, so that opening stays quick."""
        with self.store.read(user) as session:
            is_waiting = session.queue.waiting()[0]
            is_old = not session.cache.version()
        if is_waiting:
            self.worker.wake(user, POLL)
        if is_old:
            self.catch_up.start(user)

    def read(self, user: str, wait: bool = True) -> AbstractContextManager[Session]:
        """A session on what is derived. With `wait`, a small old memory is caught up first."""
        if wait:
            self.catch_up.finish_if_small(user)
        else:
            self.catch_up.start(user)
        return self.store.read(user)

    @property
    def extractor(self) -> Extractor:
        return self.pipeline.extractor or self.pipeline.local_extractor

    @extractor.setter
    def extractor(self, extractor: Extractor) -> None:
        self.pipeline.extractor = extractor

    @property
    def refining(self) -> "Refining":
        with self._index_lock:
            self._refining = self._refining or self._start_refining(self.pipeline)
            return self._refining

    def resume_refining(self, user: str, refiner: Refiner | None = None) -> None:
        """Go on with what an earlier start left. Without the setting, no refiner is ever used."""
        if refiner and self.settings.refine:
            self.refiner = self.refining.refiner = refiner
        with self.store.read(user) as session:
            is_stale = session.refining.progress().stale_from
        if self.refiner or is_stale:
            self.refining.wake(user)

    def index(self, user: str) -> "SearchIndex":
        from memory.recall.search.index import SearchIndex

        with self._index_lock:
            index = self._indexes.pop(user, None) or SearchIndex(self.settings)
            self._indexes[user] = index
            if len(self._indexes) > INDEXES_KEPT:
                self._indexes.popitem(last=False)
            return index

    def drop_index(self, user: str) -> None:
        """Let go of all that is held of the user's text."""
        self.pipeline.drop_text(user)
        with self._index_lock:
            self._indexes.pop(user, None)

    def flush(
        self, user: str, timeout: float | None, progress: Callable[[int], None] | None = None
    ) -> bool:
        """Wait for the entries queued so far. Without a time-out, trouble is raised."""
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        if not self.closed:
            self.catch_up.finish_if_small(user, deadline)
        old_trouble = self.worker.trouble(user)
        with self.store.read(user) as session:
            left, last = session.queue.waiting()
        while left:
            mark = self.worker.wake(user)
            if (trouble := self.worker.trouble(user)) and trouble is not old_trouble:
                if timeout is None:
                    raise ResourceError(f"{trouble} The messages are kept.") from trouble
                return False
            if (remaining := deadline - time.monotonic()) <= 0:
                with self.store.read(user) as session:
                    return session.queue.waiting(last)[0] == session.queue.waiting_replies(last)
            self.worker.wait(mark, min(remaining, 1.0))
            with self.store.read(user) as session:
                left, _ = session.queue.waiting(last)
            if progress:
                progress(left)
        return True

    def serve(self, stop: threading.Event) -> None:
        """Work on every user's queue until told to stop, through any outage of the database."""
        is_down, unseen = False, None
        while not stop.is_set():
            try:
                unseen = self.store.users() if unseen is None else unseen
                while unseen and not self.catch_up.worker.users() and not stop.is_set():
                    self.resume_refining(unseen[-1])
                    self.catch_up.start(unseen.pop())
                for user in self.store.users_with_work():
                    self.worker.wake(user)
                is_down = False
            except ResourceError as error:
                if not is_down:
                    logging.getLogger("memory").warning("%s Trying again.", error)
                is_down = True
            stop.wait(SERVE_POLL)
        self._stop(self.settings.wait)

    def close(self, finish: bool = True) -> None:
        if self.closed:
            return
        self.closed = True
        try:
            for user in self.worker.users() if finish else ():
                self.flush(user, math.inf)
        except ResourceError as error:
            logging.getLogger("memory").warning("%s Queued work is kept for the next start.", error)
        finally:
            self._stop(self.settings.wait if finish else 1.0)
            self.database.close()

    def _stop(self, timeout: float) -> None:
        if self._refining:
            self._refining.close()
        for worker in (self.worker, self.catch_up.worker):
            worker.stop(timeout)

    def _step(self, user: str, may_take_long: bool) -> float | None:
        with self.database.claim(user) as is_claimed:
            with self.store.read(user) as session:
                head, derived = session.queue.head(2 * BATCH_ENTRIES), session.log.derived_seq()
            if not head:
                self._suspect_until.pop(user, None)
                return None
            if not is_claimed:
                return POLL
            first, attempts = head[0]
            is_suspect = attempts or first.seq <= self._suspect_until.get(user, 0)
            queued = [first] if is_suspect else [entry for entry, _ in head]
            entries = batch_of(queued)
            if not may_take_long and (first.seq < derived or _is_long(entries)):
                return LONG
            rest = queued[len(entries) :]
            try:
                self.process(batch := Batch(user, entries, rest and batch_of(rest)))
            except ResourceError:
                raise  # no fault of the message
            except Exception as error:  # any extractor may fail in any way
                if len(entries) > 1:
                    self._suspect_until[user] = entries[-1].seq
                    return 0
                return self._fail(user, first, attempts, error)
            self._follow_up(batch)
            return 0

    def _follow_up(self, batch: Batch) -> None:
        if index := self._indexes.get(batch.user):
            with self.store.read(batch.user) as session:
                index.refresh(session.derived)
        if self.refiner:
            self.refining.wake(batch.user, has_spoken=True)
        elif not self.settings.refine:
            tell_of_foreign_text(self.store, batch)

    def _fail(self, user: str, entry: Entry, attempts: int, error: Exception) -> float:
        cause = checked_text(f"{type(error).__name__}: {error}"[:500])
        park = attempts >= len(BACK_OFF)
        with self.store.write(user) as session:
            if unchanged(session, [entry]):  # or the error might quote forgotten text
                session.queue.fail(entry.seq, cause, park)
        if not park:
            return BACK_OFF[attempts]
        logging.getLogger("memory").warning(
            "Message %s is stored but could not be processed (%s). Mend the cause, then retry.",
            *(entry.id, cause),
        )
        return 0


def _is_long(entries: list[Entry]) -> bool:
    return len(entries) > SHORT_ENTRIES or sum(len(e.text) for e in entries) > SHORT_CHARACTERS


def engine_of(memory: "EntityMemory") -> Engine:
    """For this project's own agent, which runs the stages as a graph and shares the database."""
    return memory._engine

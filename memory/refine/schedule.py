"""When the model is called: in the background, on threads of its own, or now."""

import logging
import math
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from typing import Any

from memory.errors import ResourceError
from memory.refine import backlog, calls, upkeep
from memory.runtime.pipeline import Pipeline
from memory.runtime.worker import Worker
from memory.schema.log import Entry
from memory.schema.refiner import Refiner, RefineReport
from memory.store import forks
from memory.store.session import Session

QUIET = 600.0  # seconds without a message, after which even a few are worth a call
FIRST_PAUSE, LONGEST_PAUSE = 30.0, 3600.0  # after a failure; each further one doubles it
SOON = 0.5
MOST_AT_ONCE = 4  # users
MANY_CALLS = 10  # from which they are announced
BUSY_QUEUE = 8  # entries; an import is read to its end first
CLOSING_WAIT = 1.0
USERS_KEPT = 10_000


@dataclass
class _User:
    turn: threading.Lock = field(default_factory=threading.Lock)  # held by the pass that runs
    spoke: float | None = None  # when this process last saw a message
    failures: int = 0  # in a row
    paused_until: float = 0.0
    is_announced: bool = False
    is_calling: bool = False


class Refining:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._store = pipeline, pipeline.store
        self.refiner: Refiner | None = None  # for the background
        self._timer = Worker(self._line_up, pipeline.stopped)
        self._closing = False
        self.after_fork()
        forks.register(self)

    def before_fork(self) -> None:
        """The parent goes on with its calls."""

    def after_fork(self) -> None:
        self._users: dict[str, _User] = {}
        self._ready: dict[str, None] = {}  # in order
        self._running: set[str] = set()
        self._threads: set[threading.Thread] = set()
        self._lock = threading.Lock()

    def wake(self, user: str, has_spoken: bool = False) -> None:
        if has_spoken:
            self._state(user).spoke = time.monotonic()
        self._timer.wake(user)

    def _pause_left(self, user: str) -> float:
        return max(self._users.get(user, _User()).paused_until - time.monotonic(), 0.0)

    def stats(self, session: Session) -> dict[str, Any]:
        return upkeep.counts(session) | {
            "paused_seconds": math.ceil(self._pause_left(session.user))
        }

    def run(self, user: str, refiner: Refiner, announce: bool = True) -> RefineReport:
        """Go over all that waits, until a call fails."""
        state, total = self._state(user), RefineReport()
        with state.turn:
            with self._store.write(user) as session:
                upkeep.reopen_all(session)
            state.is_announced = not announce
            try:
                while not total.error and (report := self._call(user, refiner, True)):
                    sums = (a + b for a, b in zip(astuple(total), astuple(report), strict=True))
                    total = RefineReport(*sums)
            finally:
                state.is_announced = False
                upkeep.derive_findings(self._pipeline, user)
        return total

    def close(self) -> None:
        """A call that takes longer is given up. Its messages wait for the next start."""
        self._closing, deadline = True, time.monotonic() + CLOSING_WAIT
        for thread in list(self._threads):
            thread.join(max(deadline - time.monotonic(), 0))
        for user in [user for user, state in list(self._users.items()) if state.is_calling]:
            with suppress(ResourceError), self._store.write(user) as session:
                if session.refining.progress().busy_until:
                    session.refining.update(busy_until=0.0)
        self._timer.stop(0)

    def _state(self, user: str) -> _User:
        with self._lock:
            return self._users.setdefault(user, _User())

    def _line_up(self, user: str, _: bool) -> None:
        """The timer's thread must not wait for a model: a fork would wait for it in turn."""
        with self._lock:
            self._ready[user] = None
            if len(self._threads) < MOST_AT_ONCE and user not in self._running:
                thread = threading.Thread(target=self._work, name="refine", daemon=True)
                thread.start()
                self._threads.add(thread)

    def _work(self) -> None:
        while True:
            with self._lock:
                user = next((user for user in self._ready if user not in self._running), None)
                if user is None or self._closing:
                    self._threads.discard(threading.current_thread())
                    return
                del self._ready[user]
                self._running.add(user)
            self._pass(user)

    def _pass(self, user: str) -> None:
        state = self._state(user)
        try:
            with state.turn:
                delay = self._call_while_due(user, state)
                if not self._closing and delay != 0:
                    upkeep.derive_findings(self._pipeline, user)
        except Exception as error:  # the database is down, or closed
            delay = self._fail(state, f"Its findings can't be stored ({type(error).__name__}).")
        with self._lock:
            self._running.discard(user)
            if delay is None and len(self._users) > USERS_KEPT:
                self._users.pop(user, None)
        if delay is not None:
            self._timer.wake(user, delay)

    def _call_while_due(self, user: str, state: _User) -> float | None:
        """Returns the seconds after which to look again, or None when nothing waits."""
        while self.refiner and not self._closing:
            if pause := self._pause_left(user):
                return pause
            with self._store.read(user) as session:
                if session.queue.waiting()[0] >= BUSY_QUEUE:
                    return None  # each batch of the queue wakes this again
                batch, progress = calls.next_batch(session), session.refining.progress()
                last = session.log.derived_seq() if not session.queue.waiting()[0] else 0
                epoch = session.derived.epoch()
            if not batch:
                state.is_announced = False
                self._skip_to(user, epoch, last, progress.done_to)
                return None
            is_enough = len(batch) >= backlog.LEAST or progress.refusals
            if not is_enough and (left := _until_quiet(state, batch)) > 0:
                return left
            if self._call(user, self.refiner, False) is None:
                return max(progress.busy_until - time.time(), SOON)
            with self._lock:
                if self._ready.keys() - self._running:  # a backlog takes turns with other users
                    return 0.0
        return None

    def _skip_to(self, user: str, epoch: str, last: int, done_to: int) -> None:
        """An import brings its findings along. They need not be looked through again."""
        if last > done_to + backlog.MOST:
            with self._store.write(user) as session:
                if session.derived.epoch() == epoch:
                    session.refining.update(done_to=last)

    def _call(self, user: str, refiner: Refiner, is_asked_for: bool) -> RefineReport | None:
        state = self._state(user)
        if not state.is_announced:
            with self._store.read(user) as session:
                plan = calls.estimate(session, self._pipeline, withdrawn_too=False)
            if plan.calls >= MANY_CALLS:
                state.is_announced = True
                logging.getLogger("memory").warning("%s", announcement(plan))
        state.is_calling = True
        try:
            report = calls.Call(self._pipeline, user, refiner).run(is_asked_for)
        finally:
            state.is_calling = False
        if report and report.error:
            self._fail(state, report.error)
        elif report:
            state.failures, state.paused_until = 0, 0.0
            if not self._closing:
                upkeep.derive_findings(self._pipeline, user, only_if_cheap=True)
        return report

    def _fail(self, state: _User, error: str) -> float:
        if not state.failures and not self._closing:
            logging.getLogger("memory").warning("Refining has paused. %s", error)
        pause = min(FIRST_PAUSE * 2.0 ** min(state.failures, 20), LONGEST_PAUSE)
        state.failures, state.paused_until = state.failures + 1, time.monotonic() + pause
        return pause


def announcement(plan: RefineReport) -> str:
    messages = f"{plan.messages:,} message" + "s" * (plan.messages != 1)
    number = f"{plan.calls:,} call" + "s" * (plan.calls != 1)
    return f"Refining {messages} takes {number} to the model, and about {plan.tokens:,} tokens."


def _until_quiet(state: _User, batch: Sequence[Entry]) -> float:
    if state.spoke is None:  # they were left by an earlier start, or by another process
        age = (datetime.now(UTC) - max(entry.at for entry in batch)).total_seconds()
        state.spoke = time.monotonic() - max(age, 0)
    return state.spoke + QUIET - time.monotonic()

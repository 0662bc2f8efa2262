"""The threads that work in the background, taking users in turn."""

import logging
import math
import threading
import time
from collections.abc import Callable

from memory.errors import ResourceError
from memory.models.priority import long_work, urgent
from memory.store import forks

LINGER = 1.0  # seconds that an idle thread waits for more work before it ends
PAUSE_IN_TROUBLE = 2.0
LONG = math.inf  # from a step: the work is long, so come back on a thread for such work
MOST_AT_ONCE = {False: 1, True: 3}  # short steps, and long ones


class Worker:
    """`step` does some of a user's work and says how soon to come back, or None when done.

    It is told whether it may take long. A short step never waits for another user's long one.
    """

    def __init__(self, step: Callable[[str, bool], float | None], stopped: threading.Event) -> None:
        self._step, self._stopped = step, stopped
        self._reset()
        forks.register(self)

    def _reset(self) -> None:
        self._changed = threading.Condition()
        self._due: dict[str, float] = {}
        self._long: set[str] = set()
        self._backing_off: set[str] = set()
        self._troubles: dict[str, ResourceError] = {}
        self._running: dict[str, bool] = {}  # by user: whether the step is long
        self._steps = 0
        self._threads: set[threading.Thread] = set()

    def before_fork(self) -> None:
        """The parent goes on with its work."""

    after_fork = _reset

    def wake(self, user: str, delay: float = 0) -> int:
        """Look at the user's work soon. Returns a mark for `wait`."""
        with self._changed:
            if user not in self._backing_off:
                due = time.monotonic() + delay
                self._due[user] = min(due, self._due.get(user, due))
            self._call_a_thread()
            return self._steps

    def mark(self) -> int:
        return self._steps

    def wait(self, mark: int, timeout: float) -> None:
        """Until a step has ended since the mark."""
        with self._changed:
            self._changed.wait_for(lambda: self._steps != mark or self._stopped.is_set(), timeout)

    def trouble(self, user: str) -> ResourceError | None:
        """Why the user's last step could not run."""
        return self._troubles.get(user)

    def users(self) -> set[str]:
        with self._changed:
            return {*self._due, *self._running}

    def stop(self, timeout: float) -> None:
        self._stopped.set()
        with self._changed:
            threads = self._threads - {threading.current_thread()}
            self._changed.notify_all()
        deadline = time.monotonic() + timeout
        for thread in threads:
            thread.join(min(max(deadline - time.monotonic(), 0), threading.TIMEOUT_MAX))

    def _call_a_thread(self) -> None:
        is_one_idle = len(self._threads) > len(self._running)
        if not is_one_idle and not self._stopped.is_set() and self._first_in_line() is not None:
            thread = threading.Thread(target=self._run, name="memory", daemon=True)
            thread.start()
            self._threads.add(thread)
        self._changed.notify_all()

    def _first_in_line(self) -> str | None:
        running = list(self._running.values())
        has_room = {kind: running.count(kind) < most for kind, most in MOST_AT_ONCE.items()}
        ready = (u for u in self._due if u not in self._running and has_room[u in self._long])
        return min(ready, key=self._due.__getitem__, default=None)

    def _run(self) -> None:
        while (user := self._next()) is not None:
            trouble, is_long = None, self._running[user]
            try:
                with (
                    forks.held_off(let_pass=True),
                    long_work(self._stopped) if is_long else urgent(),
                ):
                    delay = self._step(user, is_long)
            except Exception as error:  # the work stays queued, and those who wait are told
                delay, trouble = PAUSE_IN_TROUBLE, _as_trouble(error)
                if user not in self._troubles and not self._stopped.is_set():
                    logging.getLogger("memory").warning("Memory is behind: %s", trouble)
            with self._changed:
                self._note(user, delay, trouble)
                del self._running[user]
                self._changed.notify_all()

    def _note(self, user: str, delay: float | None, trouble: ResourceError | None) -> None:
        if delay == LONG:
            self._long.add(user)
            self._due[user] = time.monotonic()
            return
        self._steps += 1
        self._troubles.pop(user, None)
        if trouble:
            self._troubles[user] = trouble
        elif delay:
            self._backing_off.add(user)
        if delay is not None:
            self._due[user] = time.monotonic() + delay

    def _next(self) -> str | None:
        with self._changed:
            while not self._stopped.is_set() and self._changed.wait_for(self._is_wanted, LINGER):
                if (user := self._first_in_line()) is None or self._stopped.is_set():
                    break
                if (early := self._due[user] - time.monotonic()) > 0:
                    self._changed.wait(early)
                    continue
                del self._due[user]
                self._running[user] = user in self._long
                self._long.discard(user)
                self._backing_off.discard(user)
                self._call_a_thread()
                return user
            self._threads.discard(threading.current_thread())
            return None

    def _is_wanted(self) -> bool:
        return self._stopped.is_set() or self._first_in_line() is not None


def _as_trouble(error: Exception) -> ResourceError:
    if isinstance(error, ResourceError):
        return error
    trouble = ResourceError(f"The queue can't be worked on: {error!r}. Check the database.")
    trouble.__cause__ = error
    return trouble

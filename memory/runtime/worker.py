"""The thread that drains the queue, taking users in turn."""

import logging
import threading
import time
from collections.abc import Callable

from memory.errors import ResourceError

LINGER = 1.0  # seconds that an idle thread waits for more work before it ends
PAUSE_IN_TROUBLE = 2.0


class Worker:
    """`step` does some of a user's work and says how soon to come back, or None when done."""

    def __init__(self, step: Callable[[str], float | None]) -> None:
        self._step = step
        self._changed = threading.Condition()
        self._due: dict[str, float] = {}
        self._backing_off: set[str] = set()
        self._troubles: dict[str, ResourceError] = {}
        self._current: str | None = None
        self._steps = 0
        self._thread: threading.Thread | None = None
        self._stopped = False

    def wake(self, user: str, delay: float = 0) -> int:
        """Look at the user's queue soon. Returns a mark for `wait`."""
        with self._changed:
            if user not in self._backing_off:
                due = time.monotonic() + delay
                self._due[user] = min(due, self._due.get(user, due))
            if self._thread is None and not self._stopped:
                self._thread = threading.Thread(target=self._run, name="memory", daemon=True)
                self._thread.start()
            self._changed.notify_all()
            return self._steps

    def wait(self, mark: int, timeout: float) -> None:
        """Until a step has ended since the mark."""
        with self._changed:
            self._changed.wait_for(lambda: self._steps != mark or self._stopped, timeout)

    def trouble(self, user: str) -> ResourceError | None:
        """Why the user's last step could not run."""
        return self._troubles.get(user)

    def users(self) -> set[str]:
        with self._changed:
            return {user for user in (*self._due, self._current) if user is not None}

    def stop(self, timeout: float) -> None:
        with self._changed:
            self._stopped, thread = True, self._thread
            self._changed.notify_all()
        if thread and thread is not threading.current_thread():
            thread.join(timeout)

    def _run(self) -> None:
        while (user := self._next()) is not None:
            trouble = None
            try:
                delay = self._step(user)
            except Exception as error:  # the work stays queued, and those who wait are told
                delay, trouble = PAUSE_IN_TROUBLE, _as_trouble(error)
                if user not in self._troubles and not self._stopped:
                    logging.getLogger("memory").warning("Memory is behind: %s", trouble)
            with self._changed:
                self._troubles.pop(user, None)
                if trouble:
                    self._troubles[user] = trouble
                elif delay:
                    self._backing_off.add(user)
                if delay is not None:
                    self._due[user] = time.monotonic() + delay
                self._current, self._steps = None, self._steps + 1
                self._changed.notify_all()

    def _next(self) -> str | None:
        with self._changed:
            while not self._stopped and self._changed.wait_for(self._is_wanted, LINGER):
                user = min(self._due, key=self._due.__getitem__, default=None)
                if user is None:
                    break
                if (early := self._due[user] - time.monotonic()) > 0:
                    self._changed.wait(early)
                    continue
                del self._due[user]
                self._backing_off.discard(user)
                self._current = user
                return user
            self._thread = None
            return None

    def _is_wanted(self) -> bool:
        return bool(self._due) or self._stopped


def _as_trouble(error: Exception) -> ResourceError:
    if isinstance(error, ResourceError):
        return error
    trouble = ResourceError(f"The queue can't be worked on: {error!r}. Check the database.")
    trouble.__cause__ = error
    return trouble

"""Let long work pause for calls that somebody is waiting on. Threads share one interpreter."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from memory.errors import ResourceError

T = TypeVar("T")

# In seconds. However busy the process is, long work gets its share.
LONGEST_PAUSE, LEAST_RUN = 0.1, 0.015
GAP = 0.003  # one call passes between threads in less than this


@dataclass
class _LongWork:
    stop: threading.Event
    runs_until: float = 0.0


_long_work: ContextVar[_LongWork | None] = ContextVar("long_work", default=None)
_own_call: ContextVar[object | None] = ContextVar("own_call", default=None)
_holds_lock: ContextVar[bool] = ContextVar("holds_lock", default=False)
_urgent: set[object] = set()
_last_urgent = 0.0


@contextmanager
def long_work(stop: threading.Event | None) -> Iterator[None]:
    """Inside, `give_way` pauses, and it raises once `stop` is set. None suspends both."""
    call = _own_call.get()
    tokens = _long_work.set(_LongWork(stop) if stop else None), _own_call.set(None)
    _urgent.discard(call)  # or it would pause for itself
    try:
        yield
    finally:
        _long_work.reset(tokens[0])
        _own_call.reset(tokens[1])
        if call:
            _urgent.add(call)


@contextmanager
def urgent() -> Iterator[None]:
    """Long work pauses for this block, unless the block is part of some."""
    global _last_urgent
    if _long_work.get() or _own_call.get():
        yield
        return
    _urgent.add(call := object())
    token = _own_call.set(call)
    try:
        yield
    finally:
        _last_urgent = time.monotonic()
        _own_call.reset(token)
        _urgent.discard(call)


@contextmanager
def holding_lock() -> Iterator[None]:
    """Inside, `give_way` does nothing, as those whom it would pause for may need that lock."""
    token = _holds_lock.set(True)
    try:
        yield
    finally:
        _holds_lock.reset(token)


def should_give_way() -> bool:
    """For long work that has to let go of a lock first."""
    work = _long_work.get()
    return bool(work and _urgent and time.monotonic() >= work.runs_until)


def give_way() -> None:
    """Call this often in whatever may be long work."""
    if (work := _long_work.get()) is None or _holds_lock.get():
        return
    if work.stop.is_set():
        raise ResourceError("This memory is closed. Open it again to use it.")
    start = now = time.monotonic()
    while now >= work.runs_until and (_urgent or now - _last_urgent < GAP):
        if now - start > LONGEST_PAUSE:
            work.runs_until = now + LEAST_RUN
            return
        time.sleep(GAP)
        now = time.monotonic()


def giving_way(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        give_way()
        yield item

"""Make `fork` safe: it waits for a moment when no thread holds a lock or a connection of ours."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol
from weakref import WeakSet

from memory.errors import ResourceError

PATIENCE = 10  # seconds that a fork waits
ADVICE = 'Fork before opening the memory, or start processes with "spawn" or "forkserver".'


class Member(Protocol):
    def before_fork(self) -> None:
        """In the parent, while nothing is in use."""

    def after_fork(self) -> None:
        """In the child, which has none of the parent's other threads."""


class _State:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.holders: Counter[int] = Counter()  # by thread
        self.forks_waiting = 0


_state = _State()
_members: WeakSet[Member] = WeakSet()
_is_broken = False


def register(member: Member) -> None:
    with _state.changed:
        _members.add(member)


@contextmanager
def held_off(let_pass: bool = False) -> Iterator[None]:
    """No fork happens during the block. With `let_pass`, one that waits goes first."""
    if _is_broken:
        raise ResourceError(f"This process was forked while a memory was at work. {ADVICE}")
    state, thread = _state, threading.get_ident()
    with state.changed:
        state.changed.wait_for(lambda: not (let_pass and state.forks_waiting))
        state.holders[thread] += 1
    try:
        yield
    finally:
        if state is _state:  # or this is a child that was forked inside the block
            with state.changed:
                state.holders[thread] -= 1
                if not state.holders[thread]:
                    del state.holders[thread]
                    state.changed.notify_all()


def _before() -> None:
    _state.changed.acquire()
    _state.forks_waiting += 1
    if threading.get_ident() not in _state.holders:
        _state.changed.wait_for(lambda: not _state.holders, PATIENCE)
    for member in [] if _state.holders else list(_members):
        member.before_fork()


def _in_parent() -> None:
    _state.forks_waiting -= 1
    _state.changed.notify_all()
    _state.changed.release()


def _in_child() -> None:
    global _state, _is_broken
    _is_broken, _state = _is_broken or bool(_state.holders), _State()
    for member in list(_members):
        member.after_fork()


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(before=_before, after_in_parent=_in_parent, after_in_child=_in_child)

"""Spread model runs over the processor's cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

from memory.models.priority import give_way

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 4
LEAST_WORTH_SPREADING = 4


def spread(run: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Like `map`. It pays where `run` lets go of the interpreter, as onnxruntime does."""
    context = copy_context()

    def run_in_turn(item: T) -> R:
        context.copy().run(give_way)
        return context.copy().run(run, item)

    threads = min(os.cpu_count() or 1, MOST_THREADS)
    if threads == 1 or len(items) < LEAST_WORTH_SPREADING:
        return [run_in_turn(item) for item in items]
    with ThreadPoolExecutor(threads, "memory-model") as pool:
        return list(pool.map(run_in_turn, items))


@contextmanager
def beside(work: Callable[[], None]) -> Iterator[None]:
    """Do the work on another thread while the block runs, and wait for it at the end."""
    failures: list[Exception] = []

    def run() -> None:
        try:
            work()
        except Exception as error:  # raised again in the caller's thread
            failures.append(error)

    # Not a pool: that would refuse work, and hold up the exit, once the main thread has ended.
    thread = threading.Thread(
        target=copy_context().run, args=[run], name="memory-model", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        thread.join()
    if failures:
        raise failures[0]

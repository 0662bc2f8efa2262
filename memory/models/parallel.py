"""Spread model runs over the processor's cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 4
LEAST_WORTH_SPREADING = 4


def spread(run: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Like `map`. It pays where `run` lets go of the interpreter, as onnxruntime does."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    if threads == 1 or len(items) < LEAST_WORTH_SPREADING:
        return [run(item) for item in items]
    with ThreadPoolExecutor(threads, "memory-model") as pool:
        return list(pool.map(run, items))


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
    thread = threading.Thread(target=run, name="memory-model", daemon=True)
    thread.start()
    try:
        yield
    finally:
        thread.join()
    if failures:
        raise failures[0]

"""Spread a batch of model runs over the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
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

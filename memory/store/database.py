"""The seam between the storage logic and the two databases."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeVar

Row = tuple[Any, ...]
T = TypeVar("T")


class Connection(Protocol):
    """An open transaction. Parameters are marked `?`."""

    skip_locked: str  # the clause that passes over rows which others hold

    def run(self, sql: str, *values: object) -> list[Row]: ...

    def run_many(self, sql: str, rows: Sequence[Row]) -> None: ...

    def has_table(self, name: str) -> bool: ...

    def owe_scrub(self) -> None:
        """Note that this transaction erases text, so that the next open can finish the scrub."""


class Database(Protocol):
    name: str  # for errors: never holds a password
    path: Path | None  # of an SQLite file
    blob_type: str

    @property
    def pool(self) -> Any:
        """PostgreSQL's connections, which the checkpointer shares. A forked child has its own."""

    def read(self) -> AbstractContextManager[Connection]:
        """A consistent view."""

    def write(self, lock: str) -> AbstractContextManager[Connection]:
        """A transaction that no other with the same `lock` runs beside."""

    def claim(self, user: str) -> AbstractContextManager[bool]:
        """Whether this worker may take the user's queue. It saves work; it guards no result."""

    def scrub(self) -> None:
        """Clear deleted text out of the files, as far as this database can."""

    def close(self) -> None: ...


def marks(count: int) -> str:
    return ", ".join("?" * count)


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Runs short enough for one statement's parameters."""
    listed = list(items)
    return (listed[start : start + size] for start in range(0, len(listed), size))

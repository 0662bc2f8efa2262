"""A checkpointer that keeps one small row for each user's thread, and no text.

A thread's history is read from the log, so forgetting never has to reach a checkpoint.
"""

import asyncio
import copy
import hashlib
import json
import sqlite3
import threading
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from agent.graph import LASTING_CHANNELS, memory_of_run
from memory import EntityMemory, ResourceError
from memory.integrations.turn import thread_of
from memory.integrations.users import Users
from memory.runtime.engine import engine_of
from memory.store import forks

# Every checkpoint of a thread is stored under this id, so that a write is also the pruning.
LATEST = "latest"
SETUP_LOCK = 0x656D_6378  # any number that this program's processes agree on


class _Saver:
    """LangGraph's own saver for the memory's database. A forked child opens its own."""

    def __init__(self, memory: EntityMemory) -> None:
        self._database = engine_of(memory).database
        self._connection: sqlite3.Connection | None = None
        self._open: BaseCheckpointSaver[str] | None = None
        self._opening = threading.Lock()
        self._is_closed = False
        forks.register(self)

    @contextmanager
    def in_use(self) -> Iterator[BaseCheckpointSaver[str]]:
        with forks.held_off(), _clear_errors():
            with self._opening:
                if self._is_closed:
                    raise ResourceError("This agent is closed. Open it again to use it.")
                saver = self._open = self._open or self._connect()
            yield saver

    def _connect(self) -> BaseCheckpointSaver[str]:
        from langgraph.checkpoint.sqlite import SqliteSaver

        if self._database.pool is not None:
            return _postgres_saver(self._database.pool)
        path = self._database.path or ":memory:"
        self._connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
        self._connection.execute("PRAGMA synchronous = NORMAL")  # only the log must be synced
        saver = SqliteSaver(self._connection)
        saver.setup()
        return saver

    def before_fork(self) -> None:
        if self._connection and self._database.path:  # the child could not lock an open file
            self._connection.close()
            self._connection = self._open = None

    def after_fork(self) -> None:
        if self._connection is None:  # on PostgreSQL, the child has a new pool
            self._open = None

    def close(self) -> None:
        self._is_closed = True
        if self._connection:
            self._connection.close()


class Checkpointer(BaseCheckpointSaver[int]):
    def __init__(self, memory: EntityMemory, users: Users) -> None:
        super().__init__()
        self._memory, self._users, self._saver = memory, users, _Saver(memory)
        with self._saver.in_use():  # so that its tables are made before the first turn
            pass

    def for_user(self, memory: EntityMemory) -> Self:
        view = copy.copy(self)
        view._memory = memory
        return view

    def close(self) -> None:
        self._saver.close()

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self._saver.in_use() as saver:
            found = saver.get_tuple(self._keyed(config))
        if found is None:
            return None
        metadata = dict(found.metadata)
        checkpoint = found.checkpoint.copy()
        checkpoint["id"] = str(metadata.pop("id"))
        if config["configurable"].get("checkpoint_id") not in (None, checkpoint["id"]):
            return None
        return CheckpointTuple(
            _addressed(config, checkpoint), checkpoint, cast(CheckpointMetadata, metadata), None, []
        )

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        found = self.get_tuple(config) if config and not before and limit != 0 else None
        if found and (filter or {}).items() <= found.metadata.items():
            yield found

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        values = checkpoint["channel_values"]
        kept = checkpoint.copy()
        kept["id"] = LATEST
        kept["channel_values"] = {name: values[name] for name in LASTING_CHANNELS if name in values}
        facts = {name: metadata.get(name) for name in ("source", "step")} | {"id": checkpoint["id"]}
        with self._saver.in_use() as saver:
            saver.put(self._keyed(config), kept, cast(CheckpointMetadata, facts), {})
        return _addressed(config, checkpoint)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        """Drops them: they hold text, and a turn that broke off is asked again, never resumed."""

    def delete_thread(self, thread_id: str) -> None:
        """Deletes this user's row for the thread. The memory keeps what was said in it."""
        with self._saver.in_use() as saver:
            saver.delete_thread(_key(self._memory.user, str(thread_id)))

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(
        self, config: RunnableConfig | None, **options: Any
    ) -> AsyncIterator[CheckpointTuple]:
        for found in await asyncio.to_thread(tuple, self.list(config, **options)):
            yield found

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await asyncio.to_thread(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        self.put_writes(config, writes, task_id, task_path)

    def _keyed(self, config: RunnableConfig) -> RunnableConfig:
        """A config that names nobody: savers copy all of a config into the metadata."""
        key = _key(memory_of_run(self._memory, self._users, config).user, thread_of(config))
        return {"configurable": {"thread_id": key, "checkpoint_ns": ""}}


def _key(user: str, thread: str) -> str:
    return hashlib.sha256(json.dumps([user, thread]).encode()).hexdigest()


def _addressed(config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
    given = config["configurable"]
    names: dict[str, Any] = {
        name: given[name] for name in ("user_id", "thread_id") if name in given
    }
    return {"configurable": {**names, "checkpoint_ns": "", "checkpoint_id": checkpoint["id"]}}


def _postgres_saver(pool: Any) -> BaseCheckpointSaver[str]:
    from langgraph.checkpoint.postgres import PostgresSaver
    from psycopg.errors import InsufficientPrivilege

    # All in one transaction, which is as long as a pooler such as PgBouncer keeps a connection.
    with pool.connection() as connection, connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [SETUP_LOCK])
        saver = PostgresSaver(connection)
        # `setup` needs the right to create tables even when they all exist.
        if _migrations_done(connection) < len(saver.MIGRATIONS):
            saver.MIGRATIONS = [sql.replace(" CONCURRENTLY", "") for sql in saver.MIGRATIONS]
            try:
                saver.setup()
            except InsufficientPrivilege:
                raise ResourceError(
                    "The checkpoints' tables are missing or outdated, and this role can't create "
                    "them. Chat once as a role that can, then grant this one their use."
                ) from None
    return PostgresSaver(pool)


def _migrations_done(connection: Any) -> int:
    if connection.execute("SELECT to_regclass('checkpoint_migrations')").fetchone()[0] is None:
        return 0
    return int(connection.execute("SELECT count(*) FROM checkpoint_migrations").fetchone()[0])


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # psycopg is optional, so its errors can't be named here
        if type(error).__module__.startswith(("sqlite3", "psycopg")):
            cause = " ".join(str(error).split()).rstrip(".")
            raise ResourceError(
                f"The checkpoints can't be used: {cause}. Check the database, then try again."
            ) from error
        raise

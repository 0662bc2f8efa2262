"""A checkpointer that keeps one small row for each user's thread, and no text.

A thread's history is read from the log, so forgetting never has to reach a checkpoint.
"""

import asyncio
import hashlib
import json
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from agent.graph import LASTING_CHANNELS
from memory import EntityMemory, ResourceError

# Every checkpoint of a thread is stored under this id, so that a write is also the pruning.
LATEST = "latest"
SETUP_LOCK = 0x656D_6370  # any number that this program's processes agree on


class Checkpointer(BaseCheckpointSaver[int]):
    """Wraps LangGraph's own saver for the memory's database."""

    def __init__(self, memory: EntityMemory) -> None:
        super().__init__()
        from langgraph.checkpoint.sqlite import SqliteSaver

        self._user = memory.user
        database = memory._engine.database
        self._connection: sqlite3.Connection | None = None
        self._saver: BaseCheckpointSaver[str]
        with _clear_errors():
            if database.pool is not None:
                self._saver = _postgres_saver(database.pool)
                return
            path = database.path or ":memory:"
            self._connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = NORMAL")  # only the log must be synced
            self._saver = SqliteSaver(self._connection)
            self._saver.setup()

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with _clear_errors():
            found = self._saver.get_tuple(self._keyed(config))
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
        with _clear_errors():
            self._saver.put(self._keyed(config), kept, cast(CheckpointMetadata, facts), {})
        return _addressed(config, checkpoint)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        """Drops them: they hold text, and a turn that broke off is asked again, never resumed."""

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
        given = config["configurable"]
        user = self._user if given.get("user_id") is None else str(given["user_id"])
        names = json.dumps([user, str(given.get("thread_id", "default"))])
        key = hashlib.sha256(names.encode()).hexdigest()
        return {"configurable": {"thread_id": key, "checkpoint_ns": ""}}


def _addressed(config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
    given = config["configurable"]
    names: dict[str, Any] = {
        name: given[name] for name in ("user_id", "thread_id") if name in given
    }
    return {"configurable": {**names, "checkpoint_ns": "", "checkpoint_id": checkpoint["id"]}}


def _postgres_saver(pool: Any) -> BaseCheckpointSaver[str]:
    from langgraph.checkpoint.postgres import PostgresSaver

    with pool.connection() as connection:
        # The set-up builds indexes concurrently, which would wait for a blocked lock request.
        while not connection.execute("SELECT pg_try_advisory_lock(%s)", [SETUP_LOCK]).fetchone()[0]:
            time.sleep(0.05)
        try:
            PostgresSaver(connection).setup()
        finally:
            connection.execute("SELECT pg_advisory_unlock(%s)", [SETUP_LOCK])
    return PostgresSaver(pool)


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

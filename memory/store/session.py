"""One user's tables inside one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager

from memory.models.priority import holding_lock, urgent
from memory.store.anchor_table import AnchorTable
from memory.store.cache_table import CacheTable
from memory.store.database import Connection, Database
from memory.store.log_table import LogTable
from memory.store.queue_table import QueueTable, users_with_work
from memory.store.refine_table import RefineTable
from memory.store.writer import Writer


class Session:
    def __init__(self, connection: Connection, user: str) -> None:
        self.user, self.connection = user, connection
        self.log = LogTable(connection, user)
        self.anchors = AnchorTable(connection, user)
        self.queue = QueueTable(connection, user)
        self.cache = CacheTable(connection, user)
        self.refining = RefineTable(connection, user)
        self.derived = Writer(connection, user)
        self.owe_scrub = connection.owe_scrub


class Store:
    """Opens sessions. One user's writes never run side by side."""

    def __init__(self, database: Database) -> None:
        self.database = database

    @contextmanager
    def read(self, user: str) -> Iterator[Session]:
        with urgent(), self.database.read() as connection:
            yield Session(connection, user)

    @contextmanager
    def write(self, user: str) -> Iterator[Session]:
        with urgent(), holding_lock(), self.database.write(lock=user) as connection:
            yield Session(connection, user)

    def users(self) -> list[str]:
        with self.database.read() as connection:
            return [user for (user,) in connection.run("SELECT user_id FROM em_users")]

    def users_with_work(self) -> list[str]:
        with self.database.read() as connection:
            return users_with_work(connection)

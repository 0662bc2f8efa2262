"""One user's tables inside one transaction."""

from memory.store.anchor_table import AnchorTable
from memory.store.cache_table import CacheTable
from memory.store.database import Connection
from memory.store.log_table import LogTable
from memory.store.queue_table import QueueTable
from memory.store.writer import Writer


class Session:
    def __init__(self, connection: Connection, user: str) -> None:
        self.user = user
        self.log = LogTable(connection, user)
        self.anchors = AnchorTable(connection, user)
        self.queue = QueueTable(connection, user)
        self.cache = CacheTable(connection, user)
        self.derived = Writer(connection, user)

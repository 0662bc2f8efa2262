"""The log is the record: everything else is derived from its entries."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

MESSAGE = "message"
REPLY = "reply"
TOMBSTONE = "tombstone"  # a forgotten decision, kept so that an import can't bring it back
FINDING = "finding"  # what a language model made of one message
DECISIONS: tuple[str, ...] = ("declare", "rename", "retype", "merge", "split", "confirm", "reject")
DECISIONS += ("state", "retract", "dismiss")


@dataclass(frozen=True, slots=True)
class Entry:
    seq: int  # the position in this user's log
    id: str
    kind: str  # MESSAGE, REPLY, TOMBSTONE, FINDING or one of DECISIONS
    text: str  # forgotten sentences are runs of spaces
    at: datetime  # aware, in the writer's own zone
    thread: str = "default"
    speaker: str | None = None
    data: dict[str, Any] = field(default_factory=dict)  # ids, offsets and flags, never text

    @property
    def is_forgotten(self) -> bool:
        """Whether any of it was."""
        return bool(self.data.get("forgotten"))

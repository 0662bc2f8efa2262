"""The seam between reading the memory and storing it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Protocol

from memory.schema.claims import Assertion
from memory.schema.links import Known, Link
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.schema.reading import Stretch
from memory.schema.statements import Statement

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Query:
    """A question or a turn, resolved against the memory and not stored."""

    text: str
    at: datetime
    thread: str
    doc: "Doc"
    links: Sequence[Link]  # a name that the memory doesn't know has no entity id


@dataclass(frozen=True, slots=True)
class Heard:
    """A processed message with all that was derived from it."""

    entry: Entry
    links: Sequence[Link]
    statements: Sequence[Statement]
    stretches: Sequence[Stretch] = ()  # other voices, secrets, and what should last


class Library(Known, Protocol):
    """One user's memory at one moment. A limit keeps the last said, and those come first."""

    def profiles(self, type: str | None = None, limit: int | None = None) -> list[Profile]:
        """The listed entities, the last mentioned first."""

    def counts(self) -> dict[str, int]:
        """How many named entities each type has."""

    def heard(self, seqs: Collection[int]) -> dict[int, Heard]:
        """Processed messages, and replies, which have no links or statements."""

    def preceding(self, entry: Entry, limit: int) -> list[Entry]:
        """The thread's last messages and replies before this one, oldest first."""

    def assertions_in(self, seqs: Collection[int]) -> list[Assertion]:
        """What these entries assert."""

    def mentioning(self, entity_id: str, limit: int | None = None) -> list[int]:
        """The messages that refer to the entity; `SELF` is allowed."""

    def tagged(self, tag: str, limit: int | None = None, entity_id: str | None = None) -> list[int]:
        """The messages with a statement's tag or "stretch:KIND", and with the entity if given."""

    def dated(self, first: date, last: date, limit: int | None = None) -> list[int]:
        """The messages that speak of a date in this range, or of a yearly one."""

    def unsettled(self, limit: int | None = None) -> list[Link]:
        """The mentions that wait for review."""

    def pending(self) -> list[Entry]:
        """The messages that are not processed yet or parked, oldest first."""

    def epoch(self) -> str:
        """Stays the same as long as `indexed` only gains rows at its end."""

    def indexed(self, after: int, replies: bool = False) -> Iterator[tuple[Entry, bytes]]:
        """The messages past this position, in log order, each with its search data."""

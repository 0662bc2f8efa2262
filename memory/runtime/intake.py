"""Put entries into the log and the queue, each id once."""

from collections.abc import Mapping, Sequence

from memory.errors import InputError
from memory.schema.log import FINDING, TOMBSTONE, Entry
from memory.store.session import Session


def new_among(
    session: Session, entries: Sequence[Entry], places: Mapping[str, str] | None = None
) -> list[Entry]:
    """The entries that the log lacks. `places` says where in a file each id stands."""
    held = session.log.by_id({entry.id for entry in entries})
    new = []
    for entry in entries:
        other = held.setdefault(entry.id, entry)
        if other is entry:
            new.append(entry)
        elif other.text != entry.text and not (other.is_forgotten or entry.is_forgotten):
            place = f"{places[entry.id]}: " if places else ""
            raise InputError(
                f"{place}The id {entry.id!r} already belongs to other text. Give this message "
                "another id, or none."
            )
    return new


def enter(session: Session, entries: Sequence[Entry]) -> list[Entry]:
    """Log the entries that are new, and queue those that anything is derived from."""
    new = new_among(session, entries)
    placed = session.log.append(new) if new else []
    session.queue.push(entry.seq for entry in placed if entry.kind not in (TOMBSTONE, FINDING))
    return placed

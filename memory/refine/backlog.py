"""Which messages wait for the model, and how they divide into calls."""

from collections.abc import Iterable, Iterator
from itertools import islice

from memory.schema.findings import finding_id
from memory.schema.log import MESSAGE, Entry
from memory.store.session import Session

# Messages in one call. Past the least, they stop at so many characters.
LEAST, MOST, CHARACTERS = 12, 30, 12_000
LONGEST_SENT = 3_000  # characters of one message


def waiting(session: Session, after: int, withdrawn_too: bool = False) -> Iterator[Entry]:
    """The messages past this position that have no finding, in the order of the log."""
    said = (e for e in session.log.since(after + 1) if e.kind == MESSAGE and e.text.strip())
    while page := list(islice(said, 100)):
        marks = session.log.by_id([finding_id(entry.id) for entry in page])
        for entry in page:
            mark = marks.get(finding_id(entry.id))
            if mark is None or (withdrawn_too and mark.is_forgotten):
                yield entry


def batches(messages: Iterable[Entry], most: int = MOST) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    for entry in messages:
        batch.append(entry)
        if len(batch) >= most or (len(batch) >= LEAST and size_of(batch) >= CHARACTERS):
            yield batch
            batch = []
    if batch:
        yield batch


def size_of(messages: Iterable[Entry]) -> int:
    return sum(min(len(entry.text), LONGEST_SENT) for entry in messages)

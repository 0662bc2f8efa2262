"""Add a file's messages. Run again, it adds only what is missing."""

from collections.abc import Callable
from pathlib import Path

from memory.errors import InputError
from memory.files.readers import read_messages
from memory.runtime import intake
from memory.runtime.engine import Engine
from memory.schema.inputs import new_entry
from memory.schema.log import MESSAGE, Entry
from memory.store.database import chunks

ENTRIES_A_TRANSACTION = 2000


def ingest(
    engine: Engine,
    user: str,
    path: Path,
    format: str | None,
    day_first: bool | None,
    progress: Callable[[int, int], None] | None,
) -> int:
    """The whole file is checked first, so a bad row leaves the memory as it was."""
    entries: list[Entry] = []
    places: dict[str, str] = {}
    for row in read_messages(path, format=format, day_first=day_first):
        place = places[row.id] = f"{path}, {row.where}"
        try:
            thread = row.thread or "default"
            entries.append(new_entry(MESSAGE, row.text, row.at, thread, row.speaker, row.id))
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
    with engine.store.read(user) as session:
        new = intake.new_among(session, entries, places)
    added = 0
    for run in chunks(new, ENTRIES_A_TRANSACTION):
        with engine.store.write(user) as session:
            added += len(intake.enter(session, run))
    total = len(entries)
    engine.flush(user, None, progress and (lambda left: progress(max(total - left, 0), total)))
    return added

"""Check a file's records, keep the user's side, and give each message a lasting id."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from memory.files.readers.records import BadRowError, Record, is_blank, roles, show
from memory.files.readers.times import day_comes_first, read_time

# A shorter number is a row's place in its file, and other files use it too.
DIGITS_OF_REAL_ID = 10


@dataclass(frozen=True)
class Row:
    """One of the user's messages in a file."""

    text: str
    at: datetime | None
    thread: str | None
    speaker: str | None
    id: str
    where: str  # such as "line 12"


def rows_of(records: list[Record], day_first: bool | None) -> Iterator[Row]:
    if day_first is None:
        day_first = day_comes_first(records)
    ids = Ids()
    for record in users_side(records):
        if not isinstance(record.text, str):
            found = (
                "there is no text" if record.text is None else f"{show(record.text)} is not text"
            )
            fix = 'Put the message, in quotes, in a field named "text" or "content".'
            raise BadRowError(record.where, f"{found}. {fix}")
        if not (text := record.text.strip()):
            continue
        at = read_time(record, day_first)
        thread, speaker = label(record, "thread"), label(record, "speaker")
        moment = at and (at.timestamp() if at.tzinfo else at.isoformat())
        if id := ids.take(record, thread, digest(text, moment, thread, speaker)):
            yield Row(text, at, thread, speaker, id, record.where)


def users_side(records: list[Record]) -> Iterator[Record]:
    user, other = roles("user"), roles("other")
    speakers = [str(record.speaker).strip().lower() for record in records]
    # "Claude" and "Ai" are people, unless the file sets them against a "user".
    machines = other if {"user", "human"} & set(speakers) else roles("never_names")
    for record, speaker in zip(records, speakers, strict=True):
        role = str(record.role).strip().lower()
        if record.role is None:
            role = speaker if speaker in machines else "user"
        if role in user:
            if speaker in ("user", "human", "me"):
                record.speaker = None
            yield record
        elif role not in other and not is_blank(record.text):
            raise BadRowError(
                record.where,
                f"the role {show(record.role)} is not known. Write user or assistant, or name "
                "the field speaker if it holds people's names.",
            )


def label(record: Record, field: str) -> str | None:
    value = getattr(record, field)
    if isinstance(value, dict):
        value = value.get("id", value.get("name", value))
    if isinstance(value, list | dict):
        problem = f"the {field} {show(value)} is neither text nor a number. Write it in quotes."
        raise BadRowError(record.where, problem)
    return None if is_blank(value) else str(value).strip()


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


class Ids:
    """An id depends only on its row and the rows above, so appending to a file changes none."""

    def __init__(self) -> None:
        self.occurrences: Counter[str] = Counter()
        self.taken: dict[tuple[str | None, str], tuple[str, str]] = {}
        self.used: set[str] = set()

    def take(self, record: Record, thread: str | None, content: str) -> str | None:
        """None for a row that repeats an earlier one, id and all."""
        own = label(record, "id")
        if own is None or (own.isdigit() and len(own) < DIGITS_OF_REAL_ID):
            self.occurrences[content] += 1
            return digest(content, self.occurrences[content])
        if (thread, own) in self.taken:
            earlier, where = self.taken[thread, own]
            if earlier == content:
                return None
            problem = f"the id {show(own)} is also on {where}. Give each message its own id."
            raise BadRowError(record.where, problem)
        self.taken[thread, own] = (content, record.where)
        id = f"{thread}/{own}" if own in self.used else own
        self.used.add(id)
        return id

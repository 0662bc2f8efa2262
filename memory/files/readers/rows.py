"""Check a file's records, tell messages from replies, and give each a lasting id."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from memory.files.readers.records import (
    NO_TEXT,
    BadRowError,
    Item,
    Record,
    bad,
    is_blank,
    roles,
    show,
)
from memory.files.readers.times import day_comes_first, read_time
from memory.files.report import Skipped

# A shorter number is a row's place in its file, and other files use it too.
DIGITS_OF_REAL_ID = 10


@dataclass(frozen=True)
class Row:
    """A message or a reply in a file."""

    text: str
    at: datetime | None
    thread: str | None
    speaker: str | None
    id: str
    where: str  # such as "line 12"
    is_reply: bool = False


def rows_of(items: list[Item], day_first: bool | None) -> Iterator[Row | Skipped]:
    records = [item for item in items if isinstance(item, Record)]
    if day_first is None:
        day_first = day_comes_first(records)
    # "Claude" and "Ai" are people, unless the file sets them against a "user".
    has_user = any(str(record.speaker).strip().lower() in ("user", "human") for record in records)
    machines = roles("assistant") + roles("system") if has_user else roles("never_names")
    ids, reply_ids = Ids(), Ids("reply-")
    for item in items:
        if isinstance(item, Skipped):
            yield item
            continue
        role = role_of(item, machines)
        try:
            yield row_of(item, role, day_first, ids if role in roles("user") else reply_ids)
        except BadRowError as error:
            yield bad(error)


def role_of(record: Record, machines: tuple[str, ...]) -> str:
    speaker = str(record.speaker).strip().lower()
    if speaker in ("user", "human", "me"):
        record.speaker = None
    if record.role is None:
        return speaker if speaker in machines else "user"
    return str(record.role).strip().lower()


def row_of(record: Record, role: str, day_first: bool, ids: "Ids") -> Row | Skipped:
    is_reply = role in roles("assistant")
    if role in roles("system"):
        return Skipped(record.where, "a system or tool message")
    if role in roles("user") and not isinstance(record.text, str):
        found = "there is no text" if record.text is None else f"{show(record.text)} is not text"
        fix = 'Put the message, in quotes, in a field named "text" or "content".'
        raise BadRowError(record.where, f"{found}. {fix}")
    if not isinstance(record.text, str) or not (text := record.text.strip()):
        return Skipped(record.where, NO_TEXT)
    if not (is_reply or role in roles("user")):
        raise BadRowError(
            record.where,
            f"the role {show(record.role)} is not known. Write user or assistant, or name "
            "the field speaker if it holds people's names.",
        )
    at = read_time(record, day_first)
    thread, speaker = label(record, "thread"), None if is_reply else label(record, "speaker")
    moment = at and (at.timestamp() if at.tzinfo else at.isoformat())
    content = digest(text, moment, thread if record.is_thread_lasting else None, speaker)
    if id := ids.take(record, thread, content):
        return Row(text, at, thread, speaker, ids.prefix + id, record.where, is_reply)
    return Skipped(record.where, "a repeat of an earlier row")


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

    def __init__(self, prefix: str = "") -> None:
        self.prefix = prefix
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

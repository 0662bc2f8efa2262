"""Check what callers pass in, before anything is stored."""

import re
import uuid
from datetime import UTC, date, datetime, timezone
from difflib import get_close_matches

from memory.errors import InputError
from memory.schema.log import Entry
from memory.schema.spans import DATE, NAMED_TYPES

LONGEST_TEXT = 200_000
LONGEST_LABEL = 200  # a user, thread, speaker, id or name
YEARS = range(1000, 9000)

# Neither database stores these. One character stands for one, so that offsets hold.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def checked_text(text: object, what: str = "A message") -> str:
    if not isinstance(text, str):
        raise InputError(f"{what} must be text, not {type(text).__name__}.")
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"{what} of {len(text):,} characters is over the limit of {LONGEST_TEXT:,}. "
            "Send it in parts."
        )
    return _UNSTORABLE.sub("\ufffd", text)


def checked_label(what: str, value: object) -> str:
    """Labels are compared exactly, so a bad one is refused and never mended."""
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{what} must be non-empty text, not {value!r:.60}.")
    if len(value) > LONGEST_LABEL:
        raise InputError(f"{what} is over the limit of {LONGEST_LABEL} characters. Shorten it.")
    if _UNSTORABLE.search(value):
        raise InputError(f"{what} holds a NUL or a lone surrogate. Remove it.")
    return value


def checked_name(name: object) -> str:
    return " ".join(checked_label("A name", name).split())


def checked_type(type: object) -> str:
    word = checked_label("type", type).strip().lower()
    if word == DATE or not re.fullmatch("[a-z][a-z0-9_]*", word):
        raise InputError(
            f"{word!r} can't be a type here. Use {', '.join(NAMED_TYPES)} or a word of your own."
        )
    near = ["person"] if word == "people" else get_close_matches(word, NAMED_TYPES, 1, 0.9)
    return near[0] if near else word


def checked_count(what: str, value: object) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise InputError(f"{what} must be a whole number, 0 or more, not {value!r:.60}.")
    return value


def checked_time(at: object) -> datetime:
    """An aware time with the same wall clock. None is now."""
    if at is None:
        return datetime.now().astimezone()
    if not isinstance(at, datetime):
        raise InputError(f"at must be a datetime, not {at!r:.60}. Try datetime.fromisoformat.")
    if at.year not in YEARS:
        raise InputError(f"at must lie between the years {YEARS[0]} and {YEARS[-1]}, not {at}.")
    offset = at.utcoffset()
    if offset is None:
        offset = at.astimezone().utcoffset()
    return at.replace(tzinfo=UTC if offset is None else timezone(offset))


def checked_day(day: object, default: date) -> date:
    if not isinstance(day, date | None):
        raise InputError(f"A day must be a date, not {day!r:.60}. Try date.fromisoformat.")
    return day.date() if isinstance(day, datetime) else day or default


def new_entry(
    kind: str,
    text: object,
    at: object = None,
    thread: object = "default",
    speaker: object = None,
    id: object = None,
) -> Entry:
    """An entry that has no position in the log yet."""
    return Entry(
        0,
        uuid.uuid4().hex if id is None else checked_label("id", id),
        kind,
        checked_text(text),
        checked_time(at),
        checked_label("thread", thread),
        None if speaker is None else checked_label("speaker", speaker),
    )

"""A message as a file has it, and the names that its fields go by."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from memory.lang import wordlists


class BadRowError(Exception):
    """Becomes an `InputError` once the file's name is added."""

    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")


@dataclass
class Record:
    """The values are the file's own, not yet checked. None means that there is no such field."""

    where: str
    text: Any = None
    at: Any = None
    thread: Any = None
    speaker: Any = None
    role: Any = None
    id: Any = None


def show(value: object) -> str:
    """A value for an error message: short, and with no control characters."""
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def roles(side: str) -> list[str]:
    return str(wordlists.load("file_fields")["roles"][side]).split()


def plain_name(name: str) -> str:
    """ "Created At (UTC)" is "createdat"."""
    return re.sub(r"\([^()]*\)|[\W_]", "", name.lower())


@lru_cache(maxsize=256)
def names_for(field: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the names that can hold the field, best first."""
    known = wordlists.load("file_fields")["fields"][field].split()
    return tuple(name for wanted in known for name in names if plain_name(name) == wanted)


def field_of(fields: Mapping[str, Any], field: str) -> Any:
    names = names_for(field, tuple(fields))
    return fields[names[0]] if names else None


def record_of(fields: Mapping[str, Any], where: str) -> Record:
    values = {name: field_of(fields, name) for name in ("text", "thread", "speaker", "role", "id")}
    return Record(where, at=time_of(fields, names_for("at", tuple(fields))), **values)


def time_of(fields: Mapping[str, Any], names: Iterable[str]) -> Any:
    given = {plain_name(name): fields[name] for name in names if not is_blank(fields[name])}
    best = next(iter(given), None)
    if best in ("date", "day") and "time" in given and ":" not in str(given[best]):
        return f"{given[best]} {given['time']}"
    value = given[best] if best else None
    in_utc = any("utc" in name.lower() for name in names)
    return f"{value} UTC" if in_utc and re.search(r"^[^+]*:\d\d$", str(value)) else value

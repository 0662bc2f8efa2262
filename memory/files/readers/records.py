"""A message as a file has it, and the names that its fields go by."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from memory.files.report import Skipped
from memory.lang import wordlists


class BadRowError(Exception):
    """A message, or a whole file, that can't be read."""

    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")
        self.where, self.problem = where, problem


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
    is_thread_lasting: bool = True  # not so when it is the name of a file that may be renamed


Item = Record | Skipped
NO_TEXT = "no text"


def bad(error: BadRowError) -> Skipped:
    return Skipped(error.where, error.problem, is_error=True)


def lines_in(text: str) -> Iterator[tuple[str, str]]:
    """Each line, after its place."""
    return ((f"line {number}", line) for number, line in enumerate(text.split("\n"), 1))


def show(value: object) -> str:
    """A value for an error message: short, and with no control characters."""
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


@cache
def roles(side: str) -> tuple[str, ...]:
    return tuple(wordlists.load("file_fields")["roles"][side].split())


@cache
def any_of(table: str, key: str) -> str:
    """A pattern for any of the phrases in a list of file_fields.toml."""
    return "|".join(map(re.escape, wordlists.load("file_fields")[table][key]))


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


def text_of(content: Any) -> Any:
    """The words in a list of parts, without its images, files and tool results."""
    if isinstance(content, dict):
        content = content.get("parts", [content] if "text" in content else content)
    if not isinstance(content, list):
        return content
    texts = [part.get("text") if isinstance(part, dict) else part for part in content]
    texts = [text.get("value") if isinstance(text, dict) else text for text in texts]
    if not all(text is None or isinstance(text, str) for text in texts):
        return content
    return "\n".join(filter(None, texts))

"""What is known about one entity. Fields are JSON values; lists come back as tuples."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Profile:
    id: str
    type: str
    name: str = ""  # the fullest form; empty for a role that was never named
    forms: tuple[str, ...] = ()  # each distinct name form as typed, without its title
    mentions: int = 0
    last_seq: int = 0
    place_kind: str | None = None  # "city", "region" or "country"
    days: tuple[str, str] | None = None  # of a date, in ISO form

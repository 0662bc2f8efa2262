"""What the public API returns."""

import datetime as dt
from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    text: str
    at: datetime
    thread: str
    speaker: str | None
    role: str  # "user" or "assistant"


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    start: int
    end: int
    type: str
    kind: str  # "name", "descriptor", "pronoun" or "date"
    entity_id: str | None
    days: tuple[date, date] | None
    reason: str
    message_id: str
    action: str  # "created", "merged", "review" or "unresolved"
    score: float
    title: str = ""
    time: dt.time | None = None
    ambiguous: bool = False  # a date whose day and month can be read both ways


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    type: str
    name: str
    aliases: tuple[str, ...]
    mention_count: int = 0
    kind: str | None = None  # of a place: "city", "region" or "country"
    days: tuple[date, date] | None = None


@dataclass(frozen=True, slots=True)
class Review:
    id: str
    mention: Mention
    candidates: tuple[Entity, ...]
    score: float
    reason: str


@dataclass(frozen=True, slots=True)
class Fact:
    text: str
    message_id: str
    current: bool
    at: datetime  # when it was said
    until: datetime | None = None  # when a later statement retired it
    days: tuple[date, date] | None = None  # the date it speaks of


@dataclass(frozen=True, slots=True)
class Claim:
    """Something that the memory states: `subject` has `value` as its `attribute`."""

    id: str
    subject: str  # a name, or the words for somebody never named
    subject_id: str | None  # None is the user
    attribute: str
    label: str  # of a role: "sister"
    value: str
    value_id: str | None
    current: bool
    since: datetime | None  # when it was first told as holding
    until: datetime | None  # when it was told to be over
    message_id: str  # of its source: a message, or the user's decision
    author: str  # "reader", "user" or "model"
    confidence: float


@dataclass(frozen=True, slots=True)
class Relation:
    """`subject_id` has `object_id` as its `label`: boss, employer, home. None is the user."""

    subject_id: str | None
    label: str
    object_id: str
    message_id: str
    current: bool


@dataclass(frozen=True, slots=True)
class Context:
    text: str
    message_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    known: bool
    message_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that `doctor` thinks is worth a look."""

    kind: str
    text: str
    entity_id: str | None = None
    message_id: str | None = None

"""Records as table rows, and back."""

import json
from collections.abc import Iterable
from dataclasses import fields
from datetime import date, datetime, time
from functools import cache, lru_cache
from typing import Any, TypeVar

from memory.schema.claims import Assertion, StoredClaim
from memory.schema.links import Link
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.schema.reading import Stretch
from memory.schema.spans import Span
from memory.schema.statements import EventClaim, Statement
from memory.store.database import Row

T = TypeVar("T")

ENTRY_COLUMNS = "g.seq, g.id, g.kind, g.text, g.at, g.thread, g.speaker, g.data"
LINK_COLUMNS = "seq, start_at, end_at, entity_id, action, data"

# Each turn reads much the same rows as the one before, and decoding costs more than fetching.
DECODED_KEPT = 8192

dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _tuples(value: Any) -> Any:
    if type(value) is list:
        return tuple([_tuples(item) if type(item) in (list, dict) else item for item in value])
    if type(value) is dict:
        return {key: _tuples(v) if type(v) in (list, dict) else v for key, v in value.items()}
    return value


@cache
def _defaults(cls: Any) -> dict[str, Any]:
    return {field.name: field.default for field in fields(cls)}


def pack(record: object) -> dict[str, Any]:
    """A flat dataclass's fields, without those that have their default."""
    cls: Any = type(record)
    return {
        name: value
        for name, default in _defaults(cls).items()
        if (value := getattr(record, name)) != default
    }


def unpack(cls: type[T], packed: dict[str, Any]) -> T:
    """Fields that only an older version knew are dropped."""
    record: Any = cls
    known = _defaults(record)
    return cls(**_tuples({name: value for name, value in packed.items() if name in known}))


@lru_cache(DECODED_KEPT)
def load_profile(data: str) -> Profile:
    return unpack(Profile, json.loads(data))


@lru_cache(DECODED_KEPT)
def load_assertion(data: str) -> Assertion:
    return unpack(Assertion, json.loads(data))


@lru_cache(DECODED_KEPT)
def load_claim(data: str) -> StoredClaim:
    return unpack(StoredClaim, json.loads(data))


def stretch_rows(stretches: Iterable[Stretch]) -> list[Row]:
    return [(s.start, s.end, s.kind, s.confidence) for s in stretches]


@lru_cache(DECODED_KEPT)
def load_stretches(data: str) -> tuple[Stretch, ...]:
    return tuple(Stretch(*row) for row in json.loads(data))


def entry_from(row: Row) -> Entry:
    seq, id, kind, text, at, thread, speaker, data = row[:8]
    details = {} if data == "{}" else json.loads(data)
    return Entry(seq, id, kind, text, datetime.fromisoformat(at), thread, speaker, details)


def link_row(link: Link) -> Row:
    span = pack(link.span)
    del span["start"], span["end"]
    if link.span.days:
        span["days"] = [day.isoformat() for day in link.span.days]
    if link.span.time is not None:
        span["time"] = link.span.time.isoformat()
    data = dump([span, link.score, link.reason, link.candidates, dict(link.traits)])
    return link.seq, link.span.start, link.span.end, link.entity_id, link.action, data


@lru_cache(DECODED_KEPT)
def link_from(row: Row) -> Link:
    seq, start, end, entity_id, action, data = row[:6]
    span, score, reason, candidates, traits = json.loads(data)
    if "days" in span:
        span["days"] = tuple(map(date.fromisoformat, span["days"]))
    if "time" in span:
        span["time"] = time.fromisoformat(span["time"])
    found = Span(start, end, **span)
    return Link(seq, found, entity_id, action, score, reason, tuple(candidates), _tuples(traits))


def dump_statements(statements: list[Statement]) -> str:
    return dump([{**pack(s), "claims": [pack(claim) for claim in s.claims]} for s in statements])


@lru_cache(DECODED_KEPT)
def load_statements(data: str) -> tuple[Statement, ...]:
    return tuple(
        unpack(Statement, {**packed, "claims": [unpack(EventClaim, c) for c in packed["claims"]]})
        for packed in json.loads(data)
    )

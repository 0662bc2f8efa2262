"""Check an imported entry's shape, because the log is trusted from then on."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from memory.schema.claims import ATTRIBUTES
from memory.schema.findings import Findings, finding_id
from memory.schema.inputs import LONGEST_TEXT, checked_label, checked_type
from memory.schema.log import FINDING, MESSAGE, REPLY, TOMBSTONE, Entry

NEEDED = {
    MESSAGE: (),
    REPLY: (),
    TOMBSTONE: (),
    "declare": ("type",),
    "rename": ("entity",),
    "retype": ("entity", "type"),
    "dismiss": ("entity",),
    "state": ("attribute",),
    "retract": ("attribute", "since"),
    "merge": ("entity", "other"),
    "split": ("mentions", "new"),
    "confirm": ("mentions", "entity"),
    "reject": ("mentions", "others", "new"),
}


def _is_id(value: Any) -> bool:
    return bool(checked_label("An id", value))


def _is_offset(value: Any) -> bool:
    return type(value) is int and -1 <= value <= LONGEST_TEXT


def _rows_of(*columns: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda rows: (
        isinstance(rows, list)
        and all(check(value) for row in rows for check, value in zip(columns, row, strict=True))
    )


_are_places = _rows_of(_is_id, _is_offset, _is_offset)
SHAPES: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("entity", "other", "new"), _is_id),
    "type": lambda type: checked_type(type) == type,
    "attribute": lambda attribute: attribute in ATTRIBUTES,
    "since": lambda time: datetime.fromisoformat(time).tzinfo is not None,
    "others": lambda ids: isinstance(ids, list) and all(map(_is_id, ids)),
    "mentions": _are_places,
    "pins": _rows_of(_is_offset, _is_offset, lambda id: id is None or _is_id(id)),
    "forgotten": lambda flag: flag is True,
}


def _check_finding(entry: Entry, anchors: Any) -> None:
    try:
        found = Findings.model_validate(entry.data)
    except ValidationError as error:
        where = next(iter(error.errors()[0]["loc"]), "data")
        raise ValueError(f"its {where!r} has the wrong form") from error
    if entry.id != finding_id(found.message) or entry.text or anchors:
        raise ValueError("it is no finding on the message that it names")


def check_entry(entry: Entry, anchors: Any) -> None:
    if entry.kind == FINDING:
        _check_finding(entry, anchors)
        return
    if entry.kind not in NEEDED:
        raise ValueError(f"there is no kind of entry {entry.kind!r}")
    if not isinstance(entry.data, dict) or not _are_places(anchors):
        raise ValueError("its data or anchors have the wrong form")
    for key in (*NEEDED[entry.kind], *entry.data):
        if key not in SHAPES or not SHAPES[key](entry.data[key]):
            raise ValueError(f"its {key!r} has the wrong form")
    if entry.kind in ("declare", "rename", "state", "retract"):
        for name in entry.text.split("\n"):
            checked_label("A name", name)

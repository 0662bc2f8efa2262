"""JSON in its usual shapes: a message a line, lists of messages, and Claude's export."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyjson5

from memory.files.readers.chatgpt import current_branch
from memory.files.readers.records import (
    BadRowError,
    Item,
    Record,
    field_of,
    names_for,
    record_of,
    roles,
    show,
    text_of,
)
from memory.files.readers.sources import Source
from memory.files.report import Skipped

DECODER = json.JSONDecoder(strict=False)  # lets tabs and line breaks stand inside strings
VALUE = re.compile(r"[^\s,]")
GOES_ON = re.compile(r".*[\[{]|\[\s*\{.*[^\]]|\{.*[^}],")  # the first line of a longer value
SHAPE = 'Write each message like {"text": "..."} or {"role": "user", "content": "..."}.'


def json_values(text: str) -> Iterator[tuple[str, Any]]:
    """Each value at the top, with its place. A line that is not JSON comes as `Skipped`."""
    start = end = 0
    line = 1
    while found := VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start, where = found.start(), f"line {line}"
        try:
            value, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            end = text.find("\n", start) % (len(text) + 1)
            first = text[start:end].strip()
            if first in ("{", "[") or (line == 1 and GOES_ON.fullmatch(first)):
                end, where = len(text), f"line {getattr(error, 'lineno', line)}"
            value = by_hand(text[start:end], where, error)
        yield where, value


def by_hand(text: str, where: str, error: Exception) -> Any:
    """JSON5 allows the comments and last commas that people leave in a file."""
    try:
        values = pyjson5.decode(f"[{text}\n]")
    except (pyjson5.Json5Exception, ValueError):
        cause = getattr(error, "msg", "nested too deeply, or a number too long")
        problem = (
            f"this is not valid JSON ({cause.removesuffix(' at').lower()}). Check its quotes, "
            "commas and brackets, and that it is whole. For plain text, use --format text."
        )
        return Skipped(where, problem, is_error=True)
    return (values[0] if len(values) == 1 else values) if values else Skipped(where, "a comment")


def read_json(source: Source) -> Iterator[Item]:
    values = list(json_values(source.text))
    for where, value in values:
        is_whole_file = len(values) == 1 and isinstance(value, list)
        yield from records_in(value, "" if is_whole_file else where)


def read_chatgpt(source: Source) -> Iterator[Item]:
    if '"mapping"' not in source.text:
        raise BadRowError("", "this is not ChatGPT's export. Leave out --format.")
    return read_json(source)


def records_in(value: Any, where: str, depth: int = 0) -> Iterator[Item]:
    if isinstance(value, Skipped):
        yield value
    elif isinstance(value, list) and depth < 5:
        for number, item in enumerate(value, 1):
            yield from records_in(item, f"{where}, item {number}".lstrip(", "), depth + 1)
    elif not isinstance(value, dict):
        yield Skipped(where, f"{show(value)} is not a message. {SHAPE}", is_error=True)
    elif value.get("format") == "entity-memory":
        raise BadRowError(where, "this is an export of a whole memory. Read it with import.")
    elif "mapping" in value:
        yield from current_branch(value, where)
    elif lists := [n for n in names_for("messages", tuple(value)) if is_message_list(value, n)]:
        shared = record_of({**value, lists[0]: None}, where)
        for record in records_in(value[lists[0]], where, depth + 1):
            if isinstance(record, Record):
                record.thread = record.thread or shared.thread or shared.id
                record.at = record.at or shared.at
            yield record
    else:
        yield message(value, where)


def is_message_list(value: dict[str, Any], name: str) -> bool:
    is_message = field_of(value, "text") is not None and name.lower() != "messages"
    return isinstance(value[name], list) and not is_message


def message(fields: dict[str, Any], where: str) -> Record:
    if field_of(fields, "text") is None and isinstance(fields.get("data"), dict):
        fields = {**fields, **fields["data"]}  # LangChain's stored messages
    elif isinstance(fields.get("message"), dict):
        fields = {**fields, **fields["message"]}
    record = record_of(fields, where)
    if isinstance(record.speaker, dict):
        record.role = record.role or record.speaker.get("role")
        record.speaker = record.speaker.get("name")
    if record.role is None and fields.get("type") in (
        "human",
        *roles("assistant"),
        *roles("system"),
    ):
        record.role = fields["type"]
    if fields.get("type") in roles("other_types"):
        record.role = "tool"
    record.text = text_of(record.text)
    return record

"""JSON in its usual shapes: a message a line, lists of messages, and ChatGPT's trees."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memory.files.readers.records import (
    BadRowError,
    Record,
    field_of,
    names_for,
    record_of,
    roles,
    show,
)

DECODER = json.JSONDecoder(strict=False)  # lets tabs and line breaks stand inside strings
BETWEEN = re.compile(r"(?:[\s,\x1e]|(?://|#)[^\n]*)*")
SHAPE = 'Write each message like {"text": "..."} or {"role": "user", "content": "..."}.'


def json_values(text: str) -> Iterator[tuple[str, Any]]:
    """Each value at the top, or in a list at the top, with the line that it starts on."""
    place = counted = item = 0
    line, in_list = 1, False
    while (place := skip_gap(text, place)) < len(text):
        if text[place] == "[]"[in_list]:
            place, in_list = place + 1, not in_list
            continue
        breaks = text.count("\n", counted, place)
        line, counted, item = line + breaks, place, 1 if breaks else item + 1
        where = f"line {line}" if item == 1 else f"line {line}, item {item}"
        value, place = json_value(text, place, line)
        yield where, value
    if in_list:
        where = "line " + str(text.rstrip().count("\n") + 1)
        raise BadRowError(
            where, "the list has no closing ]. If the file is cut short, copy it again."
        )


def skip_gap(text: str, place: int) -> int:
    gap = BETWEEN.match(text, place)
    return gap.end() if gap else place


def json_value(text: str, place: int, line: int) -> tuple[Any, int]:
    try:
        return DECODER.raw_decode(text, place)
    except json.JSONDecodeError as error:
        # A line that is cut short is noticed only on the next one, so blame the line that began it.
        one_a_line = text[place:].partition("\n")[0].strip() not in ("{", "[")
        start = place if one_a_line else text.rfind("\n", 0, error.pos) + 1
        shown = show(text[start : start + 200].partition("\n")[0].strip())
        raise BadRowError(
            f"line {line if one_a_line else error.lineno}",
            f"{shown} is not valid JSON ({error.msg.removesuffix(' at').lower()}). "
            "Check its quotes, commas and brackets, or use --format text if it is plain text.",
        ) from error
    except (ValueError, RecursionError) as error:
        problem = f"this JSON is nested too deeply or has a number too long to read. {SHAPE}"
        raise BadRowError(f"line {line}", problem) from error


def read_json(text: str) -> Iterator[Record]:
    for where, value in json_values(text):
        yield from records_in(value, where)


def read_chatgpt(text: str) -> Iterator[Record]:
    for where, value in json_values(text):
        if not isinstance(value, dict) or "mapping" not in value:
            problem = "this is not a ChatGPT conversation: it has no `mapping`. Leave out --format."
            raise BadRowError(where, problem)
        yield from current_branch(value, where)


def records_in(value: Any, where: str, depth: int = 0) -> Iterator[Record]:
    if isinstance(value, list) and depth < 5:
        for number, item in enumerate(value, 1):
            yield from records_in(item, f"{where}, message {number}", depth + 1)
    elif not isinstance(value, dict):
        raise BadRowError(where, f"{show(value)} is not a message. {SHAPE}")
    elif value.get("format") == "entity-memory":
        raise BadRowError(where, "this is an export of a whole memory. Read it with import.")
    elif "mapping" in value:
        yield from current_branch(value, where)
    elif lists := [n for n in names_for("messages", tuple(value)) if is_message_list(value, n)]:
        shared = record_of({**value, lists[0]: None}, where)
        for record in records_in(value[lists[0]], where, depth + 1):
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
    if record.role is None and fields.get("type") in ("human", *roles("other")):
        record.role = fields["type"]
    if fields.get("type") in roles("other_types"):
        record.role = "tool"
    record.text = text_of(record.text)
    return record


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


def current_branch(conversation: dict[str, Any], where: str) -> Iterator[Record]:
    """The messages on the path that ChatGPT shows, without those that were edited away."""
    thread = conversation.get("conversation_id") or conversation.get("id")
    try:
        records = []
        at = conversation.get("create_time")
        for key, said in branch(conversation["mapping"], conversation.get("current_node")):
            at = said.get("create_time") or at
            content = said.get("content") or {}
            hidden = (said.get("metadata") or {}).get("is_visually_hidden_from_conversation")
            if not hidden:
                role = said["author"]["role"]
                text = text_of(content.get("parts") or content.get("text") or "")
                place, name = f"{where}, message {show(key)}", thread or conversation.get("title")
                records.append(Record(place, text, at, name, role=role, id=said.get("id") or key))
    except (AttributeError, KeyError, TypeError) as error:
        title = show(conversation.get("title") or thread)
        problem = f"the conversation {title} is damaged. Export it from ChatGPT again."
        raise BadRowError(where, problem) from error
    yield from records


def branch(nodes: dict[str, Any], last: str | None) -> list[tuple[str, dict[str, Any]]]:
    if last not in nodes:  # take the branch that was written to last
        parents = {node.get("parent") for node in nodes.values()}
        leaves = [key for key in reversed(nodes) if key not in parents]
        last = max(
            leaves or nodes,
            key=lambda key: (nodes[key].get("message") or {}).get("create_time") or 0,
            default=None,
        )
    path: dict[str, Any] = {}
    while last in nodes and last not in path:
        path[last] = nodes[last].get("message")
        last = nodes[last].get("parent")
    return [(key, said) for key, said in reversed(path.items()) if said]

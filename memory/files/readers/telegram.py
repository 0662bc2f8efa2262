"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator
from typing import Any

from memory.files.readers.documents import json_values
from memory.files.readers.records import NO_TEXT, Item, Record, show
from memory.files.readers.sources import Source
from memory.files.report import Skipped

DAMAGED = "this is not as Telegram writes it. Export the chat again, as JSON."


def read_telegram(source: Source) -> Iterator[Item]:
    for where, export in json_values(source.text):
        if isinstance(export, Skipped):
            yield export
            continue
        try:
            lists = [export[key]["list"] for key in ("chats", "left_chats") if key in export]
            for chat in [chat for chats in lists for chat in chats] if lists else [export]:
                for number, message in enumerate(chat["messages"], 1):
                    place = f"chat {show(chat.get('name') or chat.get('id'))}, message {number}"
                    yield _message(message, place, chat)
        except (AttributeError, KeyError, TypeError):
            yield Skipped(where, DAMAGED, is_error=True)


def _message(message: Any, where: str, chat: dict[str, Any]) -> Item:
    try:
        if message.get("type") == "service":
            return Skipped(where, "a system notice")
        pieces = message.get("text") or ""
        if not isinstance(pieces, str):
            pieces = "".join(one if isinstance(one, str) else one["text"] for one in pieces)
    except (AttributeError, KeyError, TypeError):
        return Skipped(where, DAMAGED, is_error=True)
    if not pieces.strip():
        return Skipped(where, NO_TEXT)
    # Forwarded words are their author's. With no name at all, they would pass for the user's.
    speaker = message.get("forwarded_from", message.get("from")) or "Deleted Account"
    thread = chat.get("id") or chat.get("name")
    return Record(where, pieces, message.get("date"), thread, speaker, role="user")

"""Slack's export: a folder for each channel, with a file for each day."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from memory.files.readers.documents import json_values
from memory.files.readers.records import NO_TEXT, Item, Record, show
from memory.files.readers.sources import Source
from memory.files.report import Skipped

# Any other subtype is a notice, such as channel_join.
SPOKEN = (None, "thread_broadcast", "file_share", "me_message", "reply_broadcast")
REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
USER_ID = re.compile(r"[UW](?=[A-Z]*\d)[A-Z0-9]+|USLACKBOT")


def read_slack(source: Source) -> Iterator[Item]:
    messages = list(_messages(source.text))
    users = source.users()
    names = _names([message for _, message in messages], "user", "user_profile")
    names |= _names([user for _, user in _messages(users or "")], "id", "profile")
    # Outside an export, the folder's name says nothing of the channel.
    thread = (users and source.path.parent.name) or "Slack"
    for where, message in messages:
        if isinstance(message, Skipped):
            yield message
        elif not isinstance(message, dict) or not isinstance(message.get("text") or "", str):
            problem = f"{show(message)} is not a Slack message. Export the channel again."
            yield Skipped(where, problem, is_error=True)
        else:
            yield _message(message, where, thread, names)


def _messages(text: str) -> Iterator[tuple[str, Any]]:
    for where, value in json_values(text):
        value = value.get("messages", value) if isinstance(value, dict) else value
        if isinstance(value, list):
            yield from ((f"message {number}", one) for number, one in enumerate(value, 1))
        else:
            yield where, value


def _names(people: list[Any], id_key: str, profile_key: str) -> dict[str, str]:
    names = {}
    for person in (one for one in people if isinstance(one, dict)):
        profile = person.get(profile_key)
        fields = {**person, **profile} if isinstance(profile, dict) else person
        given = (fields.get(key) for key in ("real_name", "display_name", "name"))
        if name := next((one for one in given if one and isinstance(one, str)), None):
            names[str(person.get(id_key))] = name
    return names


def _message(message: dict[str, Any], where: str, thread: str, names: Mapping[str, str]) -> Item:
    user = str(message.get("user") or "")
    is_bot = message.get("bot_id") and not message.get("client_msg_id")
    if is_bot or message.get("subtype") == "bot_message" or user == "USLACKBOT":
        return Skipped(where, "a bot's message")
    if message.get("subtype") not in SPOKEN:
        return Skipped(where, "a system notice")
    if not (text := _plain(message.get("text") or "", names)).strip():
        return Skipped(where, NO_TEXT)
    if not (speaker := names.get(user) or ("" if USER_ID.fullmatch(user) else user)):
        problem = f"nothing says who {show(user)} is. Name the whole export, with its users.json."
        return Skipped(where, problem, is_error=True)
    at = message.get("ts")
    return Record(where, text, at, thread, speaker, "user", at and f"slack-{user}-{at}")


def _plain(text: str, names: Mapping[str, str]) -> str:
    def words(found: re.Match[str]) -> str:
        mark, target, label = found.groups()
        if mark == "@":
            return names.get(target) or label or "someone"
        if mark:
            return f"#{label or 'channel'}" if mark == "#" else label or f"@{target}"
        return label or target.removeprefix("mailto:")

    # Slack escapes these three and no others.
    text = REFERENCE.sub(words, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

"""The turn that a graph's state and config describe."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig

from memory.errors import InputError
from memory.integrations.reasoning import without_reasoning
from memory.integrations.users import context_of, field_of, is_served
from memory.records import Message
from memory.schema.inputs import LONGEST_LABEL, LONGEST_TEXT, checked_text, checked_time

if TYPE_CHECKING:
    from memory import EntityMemory

_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Said:
    """One of the user's messages, as the app has it."""

    key: str  # the app's id for it, if it has one that can be stored
    text: str
    speaker: str | None


@dataclass(frozen=True, slots=True)
class Turn:
    memory: "EntityMemory"
    thread: str
    at: datetime
    earlier: Sequence[Said]
    latest: Sequence[Said]  # the last unbroken run of the user's messages
    after: Sequence[BaseMessage]  # what has followed those

    @classmethod
    def read(cls, memory: "EntityMemory", state: Any, config: RunnableConfig) -> Self:
        """`memory` is that of the run's user."""
        thread, messages = thread_of(config), _messages(state)
        start, end = _latest_run(messages)

        def said(positions: range) -> list[Said]:
            return [
                _said(messages[position], position, thread, memory.user)
                for position in positions
                if is_from_user(messages[position]) and messages[position].text.strip()
            ]

        earlier, latest = said(range(start)), said(range(start, end))
        return cls(memory, thread, time_of(config), earlier, latest, messages[end:])

    def apply_edits(self) -> None:
        """Replace each stored message whose text the app has since changed."""
        logged = self.memory.messages(self.thread, limit=4 * len(self.earlier))
        known = {message.id: message for message in logged if message.role == "user"}
        pairs = [
            (said, known.get(said.key) or known.get(self._local(said))) for said in self.earlier
        ]
        pairs += [(said, self.place(said)[1]) for said in self.latest]
        for said, stored in pairs:
            if stored and stored.text != said.text:
                self.memory.edit(stored.id, said.text)  # it brings nothing forgotten back

    def recall(self, wait: bool = True) -> str:
        if wait:
            self.memory.flush(self.memory.settings.wait)
        query = "\n".join(said.text for said in self.latest)[-LONGEST_TEXT:]
        return self.memory.context(query, at=self.at, thread=self.thread).text

    def remember(self) -> None:
        for said in self.latest:
            id, stored = self.place(said)
            if stored is None:
                self.memory.submit(said.text, self.at, self.thread, said.speaker, id)

    def log_replies(self, messages: Iterable[BaseMessage]) -> None:
        texts = [without_reasoning(m.text) for m in messages if isinstance(m, AIMessage)]
        if not (self.latest and any(map(str.strip, texts))):
            return
        for said in self.latest:
            id, stored = self.place(said)
            if stored is None or stored.text != said.text:
                return  # a reply would bring back what was forgotten of its message
        for text in filter(str.strip, texts):
            log_reply(self.memory, text, self.at, self.thread, id)

    def place(self, said: Said) -> tuple[str, Message | None]:
        """The id that the message is stored under, and what the log has of it so far."""
        stored = self._stored(said.key)
        if stored is None:
            return said.key, None
        if stored.role == "user" and (stored.thread == self.thread or _UUID.search(said.key)):
            return said.key, stored
        # An app that counts from 1 in each thread means another message.
        return self._local(said), self._stored(self._local(said))

    def _local(self, said: Said) -> str:
        return _digest(self.thread, said.key)

    def _stored(self, id: str) -> Message | None:
        try:
            return self.memory.message(id)
        except InputError:
            return None


def thread_of(config: RunnableConfig) -> str:
    thread = config.get("configurable", {}).get("thread_id")
    return "default" if thread is None else str(thread)


def time_of(config: RunnableConfig) -> datetime:
    """When the run's message was written: `at` in its context or config, or else now."""
    context = context_of(config)
    at = field_of(context, "at")
    # The server carries a thread's config over to its later runs, and copies each run's own
    # config to the context.
    if at is None and not (is_served(config) and isinstance(context, dict)):
        at = config.get("configurable", {}).get("at")
    try:
        at = datetime.fromisoformat(at) if isinstance(at, str) else at
    except ValueError:
        raise InputError(f"at must be a time such as 2026-03-12T09:30, not {at!r:.60}.") from None
    return checked_time(at)


def speaker_of(message: BaseMessage, user: str) -> str | None:
    """The message's `name`, unless that stands for the user."""
    name = (message.name or "").strip()
    return None if name.casefold() in ("", "user", "human", user.casefold()) else name


def log_reply(memory: "EntityMemory", text: str, at: datetime, thread: str, to: str) -> None:
    """Its id is the same each time, so that it is logged once, and never again after a forget."""
    memory.add_reply(text[:LONGEST_TEXT], at, thread, _digest(to, "reply", text))


def _messages(state: Any) -> list[BaseMessage]:
    given = field_of(state, "messages")
    if not isinstance(given, list | tuple):
        raise InputError(
            "The graph's state has no list under `messages`. Add that key, as MessagesState does."
        )
    return convert_to_messages(given)


def is_from_user(message: BaseMessage) -> bool:
    # LangChain passes its own summaries off as human messages, and marks them so.
    return isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs


def _latest_run(messages: Sequence[BaseMessage]) -> tuple[int, int]:
    end = len(messages)
    while end and not is_from_user(messages[end - 1]):
        end -= 1
    start = end
    while start and is_from_user(messages[start - 1]):
        start -= 1
    return start, end


def _said(message: BaseMessage, position: int, thread: str, user: str) -> Said:
    text, key = str(message.text), (message.id or "").strip()
    if not key:  # the same each time that a graph loops or resumes
        key = _digest(thread, position, text)
    elif len(key) > LONGEST_LABEL or not key.isprintable():
        key = _digest(key)
    # An over-long text is refused when it is stored, and not in each later turn.
    text = checked_text(text) if len(text) <= LONGEST_TEXT else text
    return Said(key, text, speaker_of(message, user))


def _digest(*parts: str | int) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]

"""The turn that a graph's state and config describe."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig

from memory.errors import InputError

if TYPE_CHECKING:
    from memory import EntityMemory


def for_run(memory: "EntityMemory", config: RunnableConfig) -> "EntityMemory":
    """The memory of the user that the config names, or else the one given."""
    user = config.get("configurable", {}).get("user_id")
    return memory if user is None else memory.for_user(str(user))


@dataclass(frozen=True, slots=True)
class Turn:
    memory: "EntityMemory"
    thread: str
    said: Mapping[str, str]  # the user's latest messages, by the ids they are remembered under

    @classmethod
    def read(cls, memory: "EntityMemory", state: Any, config: RunnableConfig) -> Self:
        thread_id = config.get("configurable", {}).get("thread_id")
        thread = "default" if thread_id is None else str(thread_id)
        said = {
            _stable_id(thread, message.id or position, message.text): str(message.text)
            for position, message in _latest_from_user(_messages(state))
            if message.text.strip()
        }
        return cls(for_run(memory, config), thread, said)

    def recall(self, wait: bool = True) -> str:
        if wait:
            self.memory.flush(self.memory.settings.wait)
        return self.memory.context("\n".join(self.said.values()), thread=self.thread).text

    def remember(self) -> None:
        for id, text in self.said.items():
            self.memory.submit(text, thread=self.thread, id=id)


def _messages(state: Any) -> list[BaseMessage]:
    given = (
        state.get("messages") if isinstance(state, Mapping) else getattr(state, "messages", None)
    )
    if not isinstance(given, list | tuple):
        raise InputError(
            "The graph's state has no list under `messages`. Add that key, as MessagesState does."
        )
    return convert_to_messages(given)


def _latest_from_user(messages: Sequence[BaseMessage]) -> list[tuple[int, BaseMessage]]:
    """The last unbroken run of the user's messages, with their positions."""
    run: list[tuple[int, BaseMessage]] = []
    for position, message in reversed(list(enumerate(messages))):
        # LangChain passes its own summaries off as human messages, and marks them so.
        if isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs:
            run.append((position, message))
        elif run:
            break
    return run[::-1]


def _stable_id(thread: str, key: str | int, text: str) -> str:
    """The same each time a graph loops or resumes, so that the message is stored once.

    A message's own id is not enough: apps reuse one in another thread, or for an edited text.
    """
    return hashlib.sha256(json.dumps([thread, key, text]).encode()).hexdigest()[:32]

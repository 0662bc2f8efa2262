"""Nodes for a `StateGraph` whose state has a `messages` key.

They are plain functions: LangGraph runs those on a thread when the graph is run with `await`.
"""

from typing import TYPE_CHECKING, Any, Protocol

from langchain_core.runnables import RunnableConfig

from memory.integrations.turn import Turn

if TYPE_CHECKING:
    from memory import EntityMemory


class Node(Protocol):
    def __call__(self, state: Any, config: RunnableConfig) -> dict[str, Any]: ...


def recall_node(memory: "EntityMemory") -> Node:
    """A node that writes the summary for the user's latest words to `memory_context`.

    It first waits up to `settings.wait` seconds for earlier messages to be processed.
    """

    def recall(state: Any, config: RunnableConfig) -> dict[str, Any]:
        return {"memory_context": Turn.read(memory, state, config).recall()}

    return recall


def remember_node(memory: "EntityMemory") -> Node:
    """A node that stores the user's latest words, once, and leaves extraction to the background."""

    def remember(state: Any, config: RunnableConfig) -> dict[str, Any]:
        Turn.read(memory, state, config).remember()
        return {}

    return remember

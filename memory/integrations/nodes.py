"""Nodes for a `StateGraph` whose state has a `messages` key.

They are plain functions: LangGraph runs those on a thread when the graph is run with `await`.
"""

from typing import TYPE_CHECKING, Any, Protocol

from langchain_core.runnables import RunnableConfig

from memory.integrations.turn import Turn
from memory.integrations.users import UserFrom, Users

if TYPE_CHECKING:
    from memory import EntityMemory


class Node(Protocol):
    def __call__(self, state: Any, config: RunnableConfig) -> dict[str, Any]: ...


def recall_node(
    memory: "EntityMemory", *, user_from: UserFrom | None = None, require_user: bool = False
) -> Node:
    """A node that writes the summary for the user's latest words to `memory_context`.

    It first waits up to `settings.wait` seconds for earlier messages to be processed.
    """
    users = Users(user_from, require_user)

    def recall(state: Any, config: RunnableConfig) -> dict[str, Any]:
        turn = Turn.read(users.memory_for(memory, config), state, config)
        turn.apply_edits()  # or the summary would quote what the user has just replaced
        return {"memory_context": turn.recall()}

    return recall


def remember_node(
    memory: "EntityMemory",
    *,
    user_from: UserFrom | None = None,
    require_user: bool = False,
    replies: bool = True,
) -> Node:
    """A node that stores the user's latest words, and any reply to them so far, each once.

    It leaves extraction to the background.
    """
    users = Users(user_from, require_user)

    def remember(state: Any, config: RunnableConfig) -> dict[str, Any]:
        turn = Turn.read(users.memory_for(memory, config), state, config)
        turn.apply_edits()
        turn.remember()
        if replies:
            turn.log_replies(turn.after)
        return {}

    return remember

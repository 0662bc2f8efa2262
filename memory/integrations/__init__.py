"""Memory for other people's LangGraph graphs and LangChain agents."""

from typing import TYPE_CHECKING, Any

from memory.integrations.nodes import recall_node, remember_node
from memory.integrations.tools import memory_tools

if TYPE_CHECKING:
    from memory.integrations.middleware import MemoryMiddleware

__all__ = ["MemoryMiddleware", "memory_tools", "recall_node", "remember_node"]


def __getattr__(name: str) -> Any:
    # `langchain.agents` is slow to import, and the nodes and tools do without it.
    if name == "MemoryMiddleware":
        from memory.integrations.middleware import MemoryMiddleware

        return MemoryMiddleware
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Memory for other people's LangGraph graphs and LangChain agents, and for MCP clients."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memory.integrations.middleware import MemoryMiddleware
    from memory.integrations.nodes import recall_node, remember_node
    from memory.integrations.refiner import ChatRefiner
    from memory.integrations.tools import memory_tools

__all__ = ["ChatRefiner", "MemoryMiddleware", "memory_tools", "recall_node", "remember_node"]

# LangChain is slow to import. The MCP server needs none of it, and only the middleware its agents.
_MODULES = {
    "ChatRefiner": "refiner",
    "MemoryMiddleware": "middleware",
    "memory_tools": "tools",
    "recall_node": "nodes",
    "remember_node": "nodes",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

"""Memory for LangChain's `create_agent`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import HumanMessage, SystemMessage
from langgraph.config import get_config

from memory.integrations.tools import memory_tools
from memory.integrations.turn import Turn

if TYPE_CHECKING:
    from memory import EntityMemory


class MemoryMiddleware(AgentMiddleware[Any, Any]):
    """Adds the summary to the system prompt, remembers the user's words, and offers the tools.

    The summary never enters the agent's state, so no checkpoint holds it.
    Pass `tools=False` for a server that refuses requests with tools.
    """

    def __init__(self, memory: "EntityMemory", *, tools: bool = True) -> None:
        self._memory = memory
        self.tools = memory_tools(memory) if tools else []

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ModelResponse[Any]:
        return handler(self._with_memory(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._with_memory, request))

    def _with_memory(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        turn = Turn.read(self._memory, request.state, get_config())
        # After a tool call, the only message left to wait for would be this turn's own.
        starts_turn = any(isinstance(m, HumanMessage) for m in request.state["messages"][-1:])
        summary = turn.recall(wait=starts_turn)
        turn.remember()
        return request.override(system_message=_extended(request.system_message, summary))


def _extended(system: SystemMessage | None, summary: str) -> SystemMessage:
    if system is None:
        return SystemMessage(summary)
    if isinstance(system.content, str):
        return system.model_copy(update={"content": f"{system.content}\n\n{summary}"})
    blocks = [*system.content, {"type": "text", "text": summary}]
    return system.model_copy(update={"content": blocks})

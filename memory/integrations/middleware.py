"""Memory for LangChain's `create_agent`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.config import get_config

from memory.errors import InputError, ResourceError
from memory.integrations.refiner import ChatRefiner
from memory.integrations.tools import memory_tools
from memory.integrations.turn import Turn
from memory.integrations.users import UserFrom, Users
from memory.runtime.engine import engine_of

if TYPE_CHECKING:
    from memory import EntityMemory

UNAVAILABLE = "Your memory of this user can't be read at present. Say so if it matters."


class MemoryMiddleware(AgentMiddleware[Any, Any]):
    """Adds the summary to the system prompt, remembers what is said, and offers the tools.

    The summary never enters the agent's state, so no checkpoint holds it.
    docs/integrations.md describes the options.
    """

    def __init__(
        self,
        memory: "EntityMemory",
        *,
        tools: bool = True,
        user_from: UserFrom | None = None,
        require_user: bool = False,
        replies: bool = True,
        on_failure: Literal["error", "continue"] = "error",
        refine_model: BaseChatModel | str | None = None,
    ) -> None:
        if on_failure not in ("error", "continue"):
            raise InputError(f'on_failure must be "error" or "continue", not {on_failure!r:.60}.')
        self._memory = memory
        self._users = Users(user_from, require_user)
        self._replies = replies
        self._goes_on = on_failure == "continue"
        offered = memory_tools(memory, user_from=user_from, require_user=require_user)
        self.tools = [self._guarded_tool(tool) for tool in offered] if tools else []
        if refine_model is not None:
            if not memory.settings.refine:
                raise InputError("refine_model needs a memory with Settings(refine=True).")
            named = init_chat_model(refine_model) if isinstance(refine_model, str) else refine_model
            engine_of(memory).resume_refining(memory.user, ChatRefiner(named))

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ModelResponse[Any]:
        request, turn = self._before(request)
        response = handler(request)
        self._after(turn, response)
        return response

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        request, turn = await asyncio.to_thread(self._before, request)
        response = await handler(request)
        await asyncio.to_thread(self._after, turn, response)
        return response

    def _before(self, request: ModelRequest[Any]) -> tuple[ModelRequest[Any], Turn | None]:
        """The request with the summary, and the turn if its message is stored."""
        config = get_config()
        turn = Turn.read(self._users.memory_for(self._memory, config), request.state, config)
        summary, stored = UNAVAILABLE, None
        with self._guard("This message is not remembered"):
            self._lend(request.model)
            turn.apply_edits()
            with self._guard("This turn has no summary"):
                # After a tool call, the only message left to wait for would be this turn's own.
                summary = turn.recall(wait=not turn.after)
            turn.remember()
            stored = turn
        return request.override(system_message=_extended(request.system_message, summary)), stored

    def _lend(self, model: BaseChatModel) -> None:
        """The agent's own model refines, unless another was named."""
        engine = engine_of(self._memory)
        if engine.settings.refine and engine.refiner is None:
            engine.resume_refining(self._memory.user, ChatRefiner(model))

    def _after(self, turn: Turn | None, response: ModelResponse[Any]) -> None:
        if turn and self._replies:
            with self._guard("This reply is not logged"):
                turn.log_replies(response.result)

    def _guarded_tool(self, tool: BaseTool) -> BaseTool:
        assert isinstance(tool, StructuredTool) and tool.func
        look_up = tool.func

        def run(config: RunnableConfig, **arguments: Any) -> Any:
            with self._guard("This look-up failed"):
                return look_up(config, **arguments)
            return UNAVAILABLE

        return tool.model_copy(update={"func": run})

    @contextmanager
    def _guard(self, loss: str) -> Iterator[None]:
        try:
            yield
        except ResourceError as error:
            if not self._goes_on:
                raise
            logging.getLogger("memory").warning("%s: %s", loss, error)


def _extended(system: SystemMessage | None, summary: str) -> SystemMessage:
    if system is None:
        return SystemMessage(summary)
    if isinstance(system.content, str):
        return system.model_copy(update={"content": f"{system.content}\n\n{summary}"})
    blocks = [*system.content, {"type": "text", "text": summary}]
    return system.model_copy(update={"content": blocks})

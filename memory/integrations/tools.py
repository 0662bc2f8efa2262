"""The look-ups as LangChain tools, for what the summary's budget left out."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool

from memory.integrations.lookups import Lookups
from memory.integrations.users import UserFrom, Users

if TYPE_CHECKING:
    from memory import EntityMemory


def memory_tools(
    memory: "EntityMemory", *, user_from: UserFrom | None = None, require_user: bool = False
) -> list[BaseTool]:
    """Tools that look up an entity, list a type, search, and list a range of dates.

    They read the memory of the run's user. The model has no way to name a user.
    """
    users = Users(user_from, require_user)

    def as_tool(method: Callable[..., str]) -> BaseTool:
        def run(config: RunnableConfig, **arguments: Any) -> str:
            own = Lookups(users.memory_for(memory, config))
            return str(getattr(own, method.__name__)(**arguments))

        tool = StructuredTool.from_function(
            method, parse_docstring=True, handle_validation_error=str
        )
        tool.func = run
        return tool

    return [as_tool(method) for method in Lookups(memory).all()]

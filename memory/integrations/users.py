"""Whose memory a run reads and writes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from memory.errors import InputError

if TYPE_CHECKING:
    from memory import EntityMemory

UserFrom: TypeAlias = Callable[[Any, RunnableConfig], object]
"""Given a run's context and config, names its user, or gives None."""

_SERVER_KEYS = ("graph_id", "assistant_id", "langgraph_auth_user_id")


@dataclass(frozen=True, slots=True)
class Users:
    """The rule for finding a run's user."""

    user_from: UserFrom | None = None
    required: bool = False

    def __post_init__(self) -> None:
        if not (self.user_from is None or callable(self.user_from)):
            raise InputError(
                f"user_from must be a function of (context, config), not {self.user_from!r:.60}."
            )

    def memory_for(self, default: "EntityMemory", config: RunnableConfig) -> "EntityMemory":
        user = self.user_from(context_of(config), config) if self.user_from else _agreed(config)
        if user is not None:
            return default.for_user(str(user))
        if self.required:
            fix = "Return one from user_from" if self.user_from else "Set user_id in its context"
            raise InputError(f"This run names no user, and one is required. {fix}.")
        return default


def context_of(config: RunnableConfig) -> Any:
    """What the run was given as `context=`. Unlike `get_runtime`, this works in a checkpointer."""
    values = config.get("configurable", {}).values()
    return next((value.context for value in values if isinstance(value, Runtime)), None)


def field_of(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def is_served(config: RunnableConfig) -> bool:
    """Whether LangGraph's server started this run."""
    return any(key in config.get("configurable", {}) for key in _SERVER_KEYS)


def _agreed(config: RunnableConfig) -> str | None:
    options = config.get("configurable", {})
    configured = options.get("user_id")
    if configured == "" and is_served(config):  # the server's word for nobody
        configured = None
    signed_in = options.get("langgraph_auth_user_id") or field_of(
        options.get("langgraph_auth_user"), "identity"
    )
    sources = {
        "the signed-in user": signed_in or None,
        "the context's user_id": field_of(context_of(config), "user_id"),
        "the config's user_id": configured,
    }
    named = {source: str(user) for source, user in sources.items() if user is not None}
    if len(set(named.values())) > 1:
        # No names: a server sends this line to its client.
        raise InputError(
            f"This run names different users, in {' and '.join(named)}. Name only one."
        )
    return next(iter(named.values()), None)

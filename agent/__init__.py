"""A chat agent on LangGraph that remembers who and what its user talks about."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent.chat import Agent

__all__ = ["Agent"]


def __getattr__(name: str) -> "type[Agent]":
    if name != "Agent":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from agent.chat import Agent

    return Agent

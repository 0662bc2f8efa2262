"""The graph that langgraph.json names, for LangGraph's server and Studio."""

import atexit
import os

from agent.chat import Agent
from agent.home import DEFAULT_USER, default_db

_required = os.environ.get("ENTITY_MEMORY_REQUIRE_USER", "").strip().lower()
_agent = Agent(default_db(), DEFAULT_USER, require_user=_required not in ("", "0", "false", "no"))
atexit.register(_agent.close)

# The server brings a checkpointer of its own, and refuses a graph that has one.
graph = _agent.graph.copy({"checkpointer": None})

"""The graph that langgraph.json names, for LangGraph's server and Studio."""

import atexit

from agent.chat import Agent
from agent.home import DEFAULT_USER, default_db

_agent = Agent(default_db(), DEFAULT_USER)
atexit.register(_agent.close)

# The server brings a checkpointer of its own, and refuses a graph that has one.
graph = _agent.graph.copy({"checkpointer": None})

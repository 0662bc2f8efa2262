import asyncio

import pytest
from langchain.agents import create_agent
from langgraph.graph import START, MessagesState, StateGraph

from memory.integrations import MemoryMiddleware, recall_node, remember_node
from tests.chat_server import ChatServer


@pytest.fixture
def server():
    with ChatServer() as started:
        yield started


@pytest.fixture(params=["sync", "async"])
def say(request):
    """Runs one turn of a graph, with `invoke` and with `ainvoke` in turn."""
    with asyncio.Runner() as runner:

        def turn(graph, text, **configurable):
            given = {"messages": [{"role": "user", "content": text}]}
            config = {"configurable": configurable}
            if request.param == "sync":
                return graph.invoke(given, config)
            return runner.run(graph.ainvoke(given, config))

        yield turn


class State(MessagesState):
    memory_context: str


@pytest.fixture(params=["middleware", "nodes"])
def app(request, memory, server):
    """Builds an app on `memory`, with the middleware and with the nodes in turn."""

    def respond(state):
        prompt = [("system", state["memory_context"]), *state["messages"]]
        return {"messages": server.model().invoke(prompt)}

    def build(checkpointer=None, context_schema=None, replies=True, **options):
        if request.param == "middleware":
            middleware = [MemoryMiddleware(memory, replies=replies, **options)]
            return create_agent(
                server.model(),
                middleware=middleware,
                checkpointer=checkpointer,
                context_schema=context_schema,
            )
        remember = remember_node(memory, replies=replies, **options)
        steps = [recall_node(memory, **options), remember, respond, ("log_reply", remember)]
        graph = StateGraph(State, context_schema=context_schema).add_sequence(steps)
        return graph.add_edge(START, "recall").compile(checkpointer=checkpointer)

    return build

import asyncio

import pytest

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

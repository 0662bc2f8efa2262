"""An app whose own `agent.py` and `prompts.py` hide this project's packages of those names."""

import os
import subprocess
import sys
from pathlib import Path

from tests.chat_server import Reply

PROMPTS = 'SYSTEM = "You are the help desk."\n'
AGENT = """
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph

from memory import EntityMemory
from memory.integrations import MemoryMiddleware, recall_node, remember_node
from prompts import SYSTEM

memory = EntityMemory("app.db", user="nobody")
model = ChatOpenAI(model="gpt-4o-mini")


class State(MessagesState):
    memory_context: str


def respond(state):
    system = ("system", SYSTEM + state["memory_context"])
    return {"messages": model.invoke([system, *state["messages"]])}


steps = [("recall", recall_node(memory)), ("remember", remember_node(memory)), respond]
graph = StateGraph(State).add_sequence(steps).add_edge(START, "recall").compile()
helper = create_agent(model, system_prompt=SYSTEM, middleware=[MemoryMiddleware(memory)])
"""
MAIN = """
import asyncio

from agent import graph, helper, memory

config = {"configurable": {"user_id": "kit"}}


async def later():
    await graph.ainvoke({"messages": ["Where does Oskar work?"]}, config)
    return await helper.ainvoke({"messages": ["Where does Dorrit live?"]}, config)


with memory:
    graph.invoke({"messages": ["Dorrit lives in Ghent."]}, config)
    helper.invoke({"messages": ["Oskar works at Veltrix."]}, config)
    print(asyncio.run(later())["messages"][-1].text)
"""


def test_nodes_tools_and_middleware_work_in_it(tmp_path, server):
    for name, source in {"prompts": PROMPTS, "agent": AGENT, "main": MAIN}.items():
        (tmp_path / f"{name}.py").write_text(source)
    look_up = Reply(tools=[("look_up_entity", {"name": "Dorrit"})])
    server.script("Noted.", "Noted.", "At Veltrix.", look_up, "In Ghent.")
    environment = os.environ | {
        "OPENAI_BASE_URL": server.url,
        "OPENAI_API_KEY": "test-key",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    run = subprocess.run(
        [sys.executable, "main.py"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (run.returncode, run.stdout) == (0, "In Ghent.\n"), run.stderr
    assert all(request.system.startswith("You are the help desk.") for request in server.requests)
    assert "Dorrit lives in Ghent." in server.requests[1].system
    assert "Oskar works at Veltrix." in server.requests[2].system
    role, result = server.requests[4].turns[-1]
    assert role == "tool"
    assert "Ghent" in result

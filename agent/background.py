"""The memory's stages as a LangGraph graph, which the worker runs on each batch of the queue."""

from collections.abc import Callable, Mapping
from typing import TypeAlias, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from memory.runtime.pipeline import Batch


class Work(TypedDict):
    batch: Batch


BackgroundGraph: TypeAlias = CompiledStateGraph[Work]


class _Stage:
    def __init__(self, run: Callable[[Batch], None]) -> None:
        self._run = run

    def __call__(self, state: Work) -> None:
        self._run(state["batch"])


def build_background(stages: Mapping[str, Callable[[Batch], None]]) -> BackgroundGraph:
    graph = StateGraph(Work).add_sequence([(name, _Stage(run)) for name, run in stages.items()])
    graph.add_edge(START, next(iter(stages)))
    # The queue is what makes this durable, even where it runs inside someone's own graph.
    return graph.compile(checkpointer=False, name="background")
